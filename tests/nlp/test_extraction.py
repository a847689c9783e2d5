import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg.core.messages import RicekgError
from ricekg.nlp.extraction import LONGEST_PASSAGE, Extractor, Passage
from ricekg.nlp.folding import fold
from ricekg.nlp.sentences import LONGEST_SENTENCE, sentences

PASSAGES = [Passage("sd1 突变体的株高降低。"), Passage("该基因在根中表达。", "Os01g0883800", ("SD1",))]
PIECES = "SD1 gs3 株高 葉片 对 的抗性 稻瘟病 酶 含量 与 互作 受 盐 诱导 在 表达 不 ， 。 ( ) 、 ； - İ to"
texts = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]) | st.text(max_size=3), max_size=30).map(
    "".join
)


def cached_rows(folder):
    (file,) = folder.glob("*.sqlite")
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT rowid, key FROM entries ORDER BY rowid").fetchall()


def run_script(folder, source):
    (folder / "script.py").write_text(source, encoding="utf-8")
    return subprocess.run(
        [sys.executable, folder / "script.py"], capture_output=True, text=True, check=True
    ).stdout


@given(text=texts)
def test_offsets_point_into_the_text_as_given(extractor, text):
    (reading,) = extractor.read([Passage(text, "Os01g0883800", ("SD1",))])
    end = 0
    for mention in sorted(reading.mentions + reading.doubtful):
        assert end <= mention.start < mention.end
        assert text[mention.start : mention.end] == mention.text
        end = mention.end
    for link in reading.relations:
        assert link.start <= link.object.start <= link.object.end <= link.end


@given(st.text())
def test_folding_moves_no_offset(text):
    assert len(fold(text).lower()) == len(text)


def test_sentences_survive_abbreviations_and_are_cut_when_endless():
    text = "Li et al. Found it in cv. Nipponbare. It grew 1.5 cm. 株高。穗长"
    assert [text[start:end] for start, end in sentences(text)] == [
        "Li et al. Found it in cv. Nipponbare.",
        "It grew 1.5 cm.",
        "株高。",
        "穗长",
    ]
    assert max(end - start for start, end in sentences("株高" * 2000)) == LONGEST_SENTENCE


def test_a_cached_reading_is_the_same_and_a_new_paper_redoes_nothing(graph_names, extractor, tmp_path):
    first = extractor.read(PASSAGES, tmp_path)
    before = cached_rows(tmp_path)
    paper = pl.DataFrame([("A title", "paper:1", "Paper", "name", 1.0)], graph_names.schema, orient="row")
    grown = Extractor(pl.concat([paper, graph_names.reverse()]).with_columns(pl.col("weight") + 0.5))
    assert grown.read([*PASSAGES, Passage("A title")], tmp_path)[:2] == first
    assert cached_rows(tmp_path)[:-1] == before


def test_a_correction_outdates_the_cache(graph_names, extractor, tmp_path):
    extractor.read(PASSAGES, tmp_path)
    (reading,) = Extractor(graph_names, corrections={"株高": (None, None)}).read(PASSAGES[:1], tmp_path)
    assert reading.relations == []


def test_a_fully_cached_call_loads_no_tagger(tmp_path):
    Extractor().read([Passage("株高")], tmp_path)
    source = f"""
import pathlib, sys
from ricekg.nlp.extraction import Extractor, Passage
(reading,) = Extractor().read([Passage("株高")], pathlib.Path({str(tmp_path)!r}))
print(reading.mentions[0].id, "numba" in sys.modules)
"""
    assert run_script(tmp_path, source).split() == ["TO:0000207", "False"]


def test_a_large_job_uses_workers_from_a_script_without_a_main_guard(tmp_path):
    source = """
import json, joblib
from ricekg.nlp.extraction import Extractor, Passage
passages = [Passage(f"OsAB{n} controls plant height." + " " * 100_000) for n in range(9)]
extractor = Extractor()
genes = [reading.relations[0].subject.text for reading in extractor.read(passages)]
print(json.dumps([genes, "_reader" not in vars(extractor), joblib.cpu_count() > 1]))
"""
    genes, used_workers, has_cores = json.loads(run_script(tmp_path, source))
    assert genes == [f"OsAB{n}" for n in range(9)]
    assert used_workers == has_cores


def test_a_damaged_cache_is_started_again(extractor, tmp_path):
    expected = extractor.read(PASSAGES, tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_text("not a database" * 100, encoding="utf-8")
    assert extractor.read(PASSAGES, tmp_path) == extractor.read(PASSAGES, tmp_path) == expected
    content = file.read_bytes()
    at = content.index(b"TO:0000207") + 9
    file.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
    assert extractor.read(PASSAGES, tmp_path) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "default or noun-rule"),
        ({"names": pl.DataFrame({"name": ["SD1"]})}, "lacks id, kind"),
        ({"corrections": {"株高": ("Trait", None)}}, "The types are Gene"),
        ({"corrections": {" ": ("Gene", None)}}, "empty term"),
    ],
)
def test_bad_settings_are_explained(options, message):
    with pytest.raises(RicekgError, match=message):
        Extractor(**options)


def test_an_overlong_text_is_refused(extractor):
    with pytest.raises(RicekgError, match="Split it"):
        extractor.read([Passage("a" * (LONGEST_PASSAGE + 1))])
