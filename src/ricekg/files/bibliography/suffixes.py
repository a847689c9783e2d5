"""The kinds of file that hold documents. Light to import."""

XML = (".xml", ".nxml")
TAGGED = (".ris", ".enw", ".nbib", ".net", ".eln")
ARCHIVES = (".zip", ".tar", ".tgz")
SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".jsonl", ".pdf", ".docx", *XML, *TAGGED, *ARCHIVES)
