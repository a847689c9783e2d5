import re
from collections import Counter
from importlib.resources import files

import opencc
import pytest

from ricekg.nlp import lexicon
from ricekg.nlp.lexicon import FILES, entries

PREFIXES_OF_KIND = {
    "Phenotype": {"TO"},
    "Anatomy": {"PO"},
    "Stage": {"PO"},
    "Environment": {"PECO", "PSO"},
    "Pathology": {"PSO"},
    "Chemical": set(),
    "Variety": set(),
}
HAN = re.compile(r"[\u4e00-\u9fff]")


def wordings(entry):
    # A few foreign varieties have no Chinese name, so both names are the same.
    return [*{entry.name, entry.name_zh}, *entry.synonyms]


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


@pytest.fixture(scope="module")
def live_names(real_data):
    names = {}
    for prefix in ("TO", "PO", "PECO", "PSO"):
        text = (real_data / "sources" / "ontologies" / f"{prefix.lower()}.obo").read_text(encoding="utf-8")
        for stanza in text.split("\n\n"):
            term = re.match(rf"\s*\[Term\]\nid: ({prefix}:\d+)\nname: (.+)", stanza)
            if term and "\nis_obsolete: true" not in stanza:
                names[term[1]] = term[2].strip()
    return names


@pytest.mark.parametrize("file_name", FILES)
def test_files_are_credited_tables_of_five_columns(file_name):
    lines = files(lexicon).joinpath(file_name).read_text(encoding="utf-8").splitlines()
    comments = [line for line in lines if line.startswith("#")]
    header, *rows = (line.split("\t") for line in lines[len(comments) :])
    assert all(words in " ".join(comments) for words in ("Model-labelled", "Planteome", "CC BY 4.0"))
    assert header == ["id", "kind", "name", "name_zh", "synonyms"]
    assert {len(row) for row in rows} == {5}


def test_every_shipped_file_is_loaded_once():
    assert {path.name for path in files(lexicon).iterdir() if path.name.endswith(".tsv")} == set(FILES)
    assert entries() is entries()


def test_ids_are_unique_and_suit_their_kind():
    assert repeated(entry.id for entry in entries()) == []
    for entry in entries():
        assert re.fullmatch(r"[A-Z]+:\d{7}|ricekg:[a-z0-9]+(-[a-z0-9]+)*", entry.id)
        assert entry.id.split(":")[0] in PREFIXES_OF_KIND[entry.kind] | {"ricekg"}, entry


def test_wordings_are_trimmed_and_never_empty():
    assert [entry.id for entry in entries() if any(not w or w != w.strip() for w in wordings(entry))] == []


def test_no_wording_is_claimed_twice_within_a_kind():
    assert (
        repeated((entry.kind, wording.casefold()) for entry in entries() for wording in wordings(entry)) == []
    )


def test_names_are_in_their_own_language():
    assert [entry.id for entry in entries() if HAN.search(entry.name)] == []
    assert [
        entry.id for entry in entries() if entry.kind != "Variety" and not HAN.search(entry.name_zh)
    ] == []


def test_chinese_is_simplified():
    simplify = opencc.OpenCC("t2s").convert
    assert [
        wording for entry in entries() for wording in wordings(entry) if simplify(wording) != wording
    ] == []


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("叶绿素", {"Chemical": "ricekg:chlorophyll"}),
        ("叶绿素含量", {"Phenotype": "TO:0000495"}),
        ("稻瘟病", {"Pathology": "PSO:0000136"}),
        ("稻瘟病抗性", {"Phenotype": "TO:0000074"}),
        ("干旱", {"Environment": "PECO:0007404"}),
        ("耐旱性", {"Phenotype": "TO:0000276"}),
        ("抽穗期", {"Phenotype": "TO:0000137", "Stage": "PO:0007041"}),
        ("矮秆", {"Phenotype": "TO:0000207"}),
        ("dwarf", {"Phenotype": "TO:0000207"}),
        ("9311", {"Variety": "ricekg:93-11"}),
    ],
)
def test_related_wordings_keep_their_own_kind(wording, expected):
    assert {entry.kind: entry.id for entry in entries() if wording in wordings(entry)} == expected


def test_ontology_ids_are_live_and_carry_the_ontology_name(live_names):
    borrowed = [entry for entry in entries() if not entry.id.startswith("ricekg:")]
    assert [entry.id for entry in borrowed if live_names.get(entry.id) != entry.name] == []


def test_every_live_trait_is_covered(live_names):
    traits = {term for term in live_names if term.startswith("TO:")}
    assert traits == {entry.id for entry in entries() if entry.id.startswith("TO:")}


def test_every_live_term_that_oryzabase_uses_is_covered(real_data, live_names):
    text = (real_data / "sources" / "oryzabase" / "genes.txt").read_text(encoding="utf-8", errors="replace")
    used = set(re.findall(r"\b[A-Z]+:\d{7}", text)) & live_names.keys()
    assert len(used) > 1000
    assert used - {entry.id for entry in entries()} == set()
