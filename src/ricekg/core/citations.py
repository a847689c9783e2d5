"""What sources say of papers, in the spellings that they use."""

import re

# The look-behind keeps a long word from being tried at each of its letters.
_EMAIL = re.compile(
    r"(?:(?:Electronic address|E-?mail(?: address)?)\s?:\s?)?(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    re.ASCII | re.IGNORECASE,
)
DOI = re.compile(r"\b10\.\d{4,9}/[!#-+\--~]+")
# As journals mark a title. A notice of retraction repeats the paper's title, and so its claim.
RETRACTED_TITLE = re.compile(
    r"\s*(?:\[retracted\]|[【\[]撤稿[】\]]"
    r"|(?:retracted(?: article)?|retraction(?: note| notice)?(?: to| for)?|withdrawn) ?:)\s*",
    re.IGNORECASE,
)


def find_doi(text: str) -> str | None:
    """The first DOI in `text`, in lower case, as DOIs ignore case."""
    if not (found := DOI.search(text)):
        return None
    doi = found[0].rstrip(".;").lower()
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


def parse_pmid(text: str) -> str | None:
    found = re.fullmatch(r"\s*(?:PMID:? *)?([1-9]\d{0,8})\s*", text, re.ASCII | re.IGNORECASE)
    return found[1] if found else None


def find_year(text: str) -> int | None:
    found = re.search(r"(?<!\d)(?:18|19|20)\d\d", text, re.ASCII)
    return int(found[0]) if found else None


def without_emails(text: str) -> str:
    return _EMAIL.sub("", text) if "@" in text else text
