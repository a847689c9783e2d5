"""Exports of libraries and reference managers, and the papers that they become."""

import io
import json
import zipfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.files.bibliography import archives
from ricekg.files.bibliography.reading import read_documents, read_references

TITLE, ABSTRACT, DOI = "水稻半矮秆基因 SD1 的克隆与功能分析", "SD1 affects grain length.", "10.1000/a.1"
JATS = f"""<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd"><article article-type="research-article">
<front><journal-meta><journal-title>Rice</journal-title></journal-meta><article-meta>
<article-id pub-id-type="doi">{DOI}</article-id>
<title-group><article-title>{TITLE}</article-title></title-group>
<contrib><name><surname>Li</surname><given-names>N</given-names></name><email>li@example.org</email></contrib>
<pub-date><year>2020</year></pub-date><abstract><p>{ABSTRACT}</p></abstract></article-meta></front>
<body/><back><ref-list><ref><p>Another paper's claim.</p></ref></ref-list></back></article>"""
PUBMED = f"""<?xml version="1.0"?><PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>77</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></JournalIssue>
<Title>Rice</Title>
</Journal><ArticleTitle>{TITLE}</ArticleTitle><Abstract><AbstractText><i>SD1</i>{ABSTRACT[3:]}</AbstractText>
</Abstract><AuthorList><Author><LastName>Li</LastName><Initials>N</Initials></Author></AuthorList></Article>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">{DOI}</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle></PubmedArticleSet>"""
EXPORTS = {
    "jats.xml": JATS,
    "pubmed.xml": PUBMED,
    "endnote.xml": "<xml><records><record>"
    "<contributors><authors><author>Li N</author></authors></contributors>"
    f"<titles><title><style>{TITLE}</style></title><secondary-title>Rice</secondary-title></titles><dates>"
    f"<year>2020</year></dates><abstract>{ABSTRACT}</abstract><electronic-resource-num>{DOI}"
    "</electronic-resource-num></record></records></xml>",
    "a.ris": f"TY  - JOUR\nAU  - Li N\nTI  - {TITLE}\nJO  - Rice\nPY  - 2020/01//\n"
    f"AB  - SD1 affects\ngrain length.\nDO  - https://doi.org/{DOI}\nER  - \n",
    "a.enw": f"%0 Journal Article\n%A Li N\n%T {TITLE}\n%J Rice\n%D 2020\n%X {ABSTRACT}\n%R {DOI}\n",
    "a.nbib": f"PMID- 77\nDP  - 2020 Jan\nTI  - {TITLE}\nLID - {DOI} [doi]\n"
    "AB  - SD1 affects\n      grain length.\nAU  - Li N\nTA  - Rice\n",
    "cnki.net": f"{{Reference Type}}: Journal Article\n{{Title}}: {TITLE}\n{{Author}}: Li N;\n"
    f"{{Journal}}: Rice\n{{Year}}: 2020\n{{Abstract}}: Abstract(#br){ABSTRACT}\n{{DOI}}: {DOI}\n",
    "refworks.txt": f"RT Journal Article\nSR 1\nA1 Li N\nT1 {TITLE}\nJF Rice\nYR 2020\n"
    f"AB {ABSTRACT}\nDO {DOI}\n",
    "cnki.txt": f"SrcDatabase-来源库: 期刊\nTitle-题名: {TITLE}\nAuthor-作者: Li N;\n"
    f"Source-文献来源: Rice\nSummary-摘要: {ABSTRACT}\n"
    f"PubTime-发表时间: 2020-01-15\nDOI-DOI: {DOI}\n",
}
TAGGED = [name for name in EXPORTS if not name.endswith(".xml")]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_paper(tmp_path, name):
    [paper] = read_references(saved(tmp_path, name, EXPORTS[name]))
    assert paper.document == (name, TITLE, f"{TITLE}\n{ABSTRACT}")
    assert (paper.authors, paper.journal, paper.year, paper.doi) == ("Li N", "Rice", 2020, DOI)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("name", TAGGED)
def test_records_are_told_apart_however_the_file_is_saved(tmp_path, name, encoding):
    text = f"{EXPORTS[name]}\n{EXPORTS[name].replace('SD1', 'GS3')}".replace("\n", "\r\n")
    titles = [one.title for one in read_documents(saved(tmp_path, name, text.encode(encoding)))]
    assert titles == [TITLE, TITLE.replace("SD1", "GS3")]


@given(st.sampled_from(list(EXPORTS)), st.integers(0, 700))
def test_a_cut_export_is_read_or_refused(tmp_path_factory, name, length):
    try:
        papers = read_references(saved(tmp_path_factory.getbasetemp(), name, EXPORTS[name][:length]))
    except RicekgError as error:
        assert name in str(error)
    else:
        assert len(papers) == 1


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<italic>OsWRKY4</italic><xref ref-type="bibr">5</xref> binds', "OsWRKY4 [5] binds"),
        ("OsWRKY4<sup><xref>5</xref>,<xref>6</xref></sup>.", "OsWRKY4 [5,6]."),
        ("OsWRKY4 [<xref>5</xref>] &alpha;", "OsWRKY4 [5] α"),
        ("OsWRKY4<sup>5</sup>", "OsWRKY4⁵"),
    ],
)
def test_a_citation_does_not_fuse_with_a_symbol(tmp_path, markup, text):
    file = saved(tmp_path, "a.xml", JATS.replace("<body/>", f"<body><p>{markup}</p></body>"))
    assert read_documents(file)[0].text.splitlines()[-1] == text


def test_entities_are_not_expanded(tmp_path):
    secret = saved(tmp_path, "secret.txt", "private")
    doctype = f'"JATS.dtd" [<!ENTITY own "private"><!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    file = saved(tmp_path, "a.xml", JATS.replace('"JATS.dtd">', doctype).replace(ABSTRACT, "&own; &file;"))
    assert "private" not in read_documents(file)[0].text


def test_a_zip_is_read_within_its_limits(tmp_path, monkeypatch):
    files = {
        "a/论文.ris": EXPORTS["a.ris"],
        "../b.txt": "Text.",
        "c.png": "",
        "d.zip": "",
        "__MACOSX/._b.txt": "x",
    }
    file = saved(tmp_path, "papers.zip", zipped(files))
    assert [one.id for one in read_documents(file)] == ["a/论文.ris", "../b.txt"]
    with pytest.raises(RicekgError, match="damaged"):
        read_documents(saved(tmp_path, "cut.zip", zipped(files)[:-30]))
    for limit in ("MOST_FILES", "MAX_BYTES"):
        with monkeypatch.context() as patch, pytest.raises(RicekgError, match="limit"):
            patch.setattr(archives, limit, 4)
            read_documents(file)


def test_a_paper_is_one_node_and_a_retracted_one_states_nothing(small_copy, tmp_path):
    review = "<PublicationType>Review</PublicationType></Article>"
    notice = "PMID- 78\nTI  - A notice\nPT  - Retraction of Publication\nROF - Rice. 2020. PMID: 77\n"
    known = {"id": "1", "title": "A mutant alpha-gene for shorter stems in rice", "text": "SD1 is short."}
    notes = [
        {"id": n, "title": "Notes of the weekly meeting of our group", "text": f"Week {n}."} for n in (2, 3)
    ]
    files = EXPORTS | {
        "pubmed.xml": PUBMED.replace("</Article>", review),
        "notice.nbib": notice,
        "texts.jsonl": "\n".join(map(json.dumps, [known, *notes])),
    }
    before = small_copy._snapshot().scan("nodes").filter(kind="Paper").collect()
    small_copy.add("documents", saved(tmp_path, "library.zip", zipped(files)))
    small_copy.build()
    papers = small_copy._snapshot().scan("nodes").filter(kind="Paper").collect()
    new = papers.join(before, on="id", how="anti")
    assert len(new) == 4 and "documents" in papers.filter(id="PMID:11961544")["sources"].item()
    assert new.filter(id="PMID:77")["year", "doi", "review", "retracted"].row(0) == (2020, DOI, True, True)
    evidence = small_copy._snapshot().scan("evidence").collect()
    assert set(evidence.filter(paper="PMID:77")["type"]) == {"MENTIONS"}
    assert small_copy.skipped().filter(pl.col("reason").str.contains("retracted")).height
    assert set(evidence.filter(type="MENTIONS")["source"]) == {"documents"}


def test_real_exports_are_read_whole(real_data):
    full_texts = read_references(real_data / "literature/jats_rice_ccby.tar.gz")
    assert len(full_texts) == 81 and all(one.doi and one.year and one.document.title for one in full_texts)
    records = read_references(real_data / "literature/cnki_noteexpress_not_rice.net")
    assert len(records) == 15 and all(one.document.title for one in records)
