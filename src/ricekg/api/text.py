"""Reading text, typing terms, and correcting both."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ricekg.api.base import PathLike, WorkspaceBase, flatten, frame, texts
from ricekg.corrections import Correction, read_corrections, write_corrections
from ricekg.errors import RicekgError
from ricekg.files.atomic import replacing

if TYPE_CHECKING:
    import polars as pl

    from ricekg.nlp.term_types import Typer

_TERM_HEADERS = ("term", "术语", "词", "实体", "name", "名称", "text")
_LABEL_HEADERS = ("type", "label", "类型", "类别", "标签", "class")
_CHARACTERS_WORTH_CACHING = 20_000  # less is read sooner than the cache is opened


class Text(WorkspaceBase):
    def extract(
        self,
        *files: PathLike | Iterable[PathLike],
        text: str | None = None,
        links: bool = False,
        method: Literal["default", "noun-rule"] = "default",
        scheduler: str | None = None,
    ) -> pl.DataFrame:
        """Mentions, or with `links` relations, in files or in `text`. It needs no graph.

        `scheduler` is the address of a Dask cluster that reads them.
        """
        from ricekg.build.reading import extractor_for, names_for_reading
        from ricekg.files.documents import Document, read_documents
        from ricekg.nlp.cluster import check_cluster
        from ricekg.nlp.reading import Passage
        from ricekg.nlp.reading_tables import mention_table, relation_table

        if scheduler:
            check_cluster(scheduler)
        documents = [document for file in flatten(files) for document in read_documents(Path(file))]
        documents += [] if text is None else [Document("text", "", text)]
        names = None
        if self.build_number:
            snapshot = self._snapshot()
            donors = snapshot.scan("evidence").filter(type="HAS_DONOR").collect()
            names = names_for_reading(snapshot.scan("names").collect(), donors)
        extractor = extractor_for(names, self._typer(), read_corrections(self._folder), method)
        extractor.on_cluster(scheduler)
        is_long = sum(len(document.text) for document in documents) >= _CHARACTERS_WORTH_CACHING
        cache = self._folder.cache / "extract" if names is not None and is_long else None
        readings = extractor.read([Passage(document.text) for document in documents], cache)
        return (relation_table if links else mention_table)(documents, readings)

    def classify(self, *terms: str | Iterable[str], model: PathLike | None = None) -> pl.DataFrame:
        """The type of each term. `model` is a file from `train_typing`."""
        from ricekg.nlp.term_types import load_typer

        typer = load_typer(Path(model)) if model else self._typer()
        verdicts = {item.term: item.type or "Other" for item in read_corrections(self._folder) if item.term}
        rows = (
            (typed.term, verdicts[typed.term], 1.0) if typed.term in verdicts and not model else typed
            for typed in typer.classify(texts(terms))
        )
        return frame(rows, term=str, type=str, probability=float)

    def train_typing(
        self,
        table: PathLike | None = None,
        save_to: PathLike | None = None,
        *,
        model: str = "default",
        grid_search: bool = False,
    ) -> pl.DataFrame:
        """Train on a table of `term` and `type`, or on the shipped terms.

        With no `save_to`, the workspace uses the model from then on, until `remove("typing")`.
        """
        from ricekg.nlp.term_types import LABELS, train_typer
        from ricekg.nlp.term_types.examples import checked_examples, written_terms

        examples = checked_examples(*_labelled(Path(table))) if table else written_terms()
        counts = Counter(examples.values())
        if not save_to:
            if foreign := sorted(counts.keys() - LABELS):
                raise RicekgError(
                    f"A graph knows only the types {', '.join(LABELS)}, not {', '.join(foreign[:5])}. "
                    "Save a model with your own labels to a file with --save."
                )
            self._folder.prepare(sample=self.is_sample)
        typer = train_typer(list(examples), list(examples.values()), model, grid_search)
        if not save_to and self._folder.typer.exists():
            self._folder.removed.mkdir(exist_ok=True)
            with replacing(self._folder.removed / self._folder.typer.name) as copy:
                copy.write_bytes(self._folder.typer.read_bytes())
        typer.save(Path(save_to or self._folder.typer))
        return frame(sorted(counts.items()), type=str, terms=int)

    @staticmethod
    def evaluate_typing(
        table: PathLike | None = None,
        *,
        models: Sequence[str] = ("default", "published"),
        split: str = "cv",
        folds: int = 5,
        grid_search: bool = False,
        plots: PathLike | None = None,
    ) -> pl.DataFrame:
        """Both stacks and their base learners on the same folds of a table, or of the shipped terms."""
        from ricekg.nlp.term_types import evaluate_typing

        terms, labels = _labelled(Path(table)) if table else (None, None)
        folder = Path(plots) if plots else None
        return evaluate_typing(
            terms, labels, models=models, split=split, folds=folds, grid_search=grid_search, plots=folder
        )

    def review_terms(self) -> pl.DataFrame:
        """New terms with no verdict: the doubtful ones, most useful first, then those in the graph."""
        from ricekg.analysis.review import doubtful_terms

        return doubtful_terms(self._graph(), read_corrections(self._folder))

    def review_links(self) -> pl.DataFrame:
        """Extracted links that no curator and no verdict has confirmed, weakest first."""
        from ricekg.analysis.review import unconfirmed_links

        return unconfirmed_links(self._graph(), read_corrections(self._folder))

    def correct(self, action: str, about: str | Sequence[str], to: str | None = None) -> pl.DataFrame:
        """Accept, retype, merge or reject a term, or a link given as (subject, type, object).

        `to` is the new type for `retype`, and the entity for `merge`. The next build applies it.
        """
        from ricekg.analysis.review import link_verdict, term_verdict

        words = _term_or_link(about)
        graph = self._graph()
        verdict = (
            term_verdict(graph, action, words[0], to)
            if len(words) == 1
            else link_verdict(graph, action, words, to)
        )
        if problem := verdict.problem():
            raise RicekgError(f"The correction was not saved: {problem}.")
        with self._folder.lock("review"):
            others = [item for item in read_corrections(self._folder) if item.about != verdict.about]
            write_corrections(self._folder, [*others, verdict])
        return _table([verdict])

    def corrections(self) -> pl.DataFrame:
        self._folder.require()
        return _table(read_corrections(self._folder))

    def undo(self, about: str | Sequence[str] | None = None) -> pl.DataFrame:
        """Take back the correction of a term or link, or the latest one."""
        from ricekg.analysis.review import is_about

        self._folder.require()
        with self._folder.lock("review"):
            held = read_corrections(self._folder)
            undone = (
                [item for item in held if is_about(self._graph(), item, _term_or_link(about))]
                if about
                else held[-1:]
            )
            if not undone:
                raise RicekgError("There is no such correction to undo. `ricekg review list` shows them all.")
            write_corrections(self._folder, [item for item in held if item not in undone])
        return _table(undone)

    def _typer(self) -> Typer:
        from ricekg.build.pipeline import TYPER_FILE
        from ricekg.nlp.term_types import default_typer, load_typer

        if self._folder.typer.exists():
            return load_typer(self._folder.typer)
        return load_typer(self._snapshot().path / TYPER_FILE) if self.build_number else default_typer()


def _term_or_link(about: str | Sequence[str]) -> list[str]:
    words = [word.strip() for word in texts([about])]
    if len(words) not in (1, 3):
        raise RicekgError("Give one term (in quotes if it has spaces), or a link as SUBJECT TYPE OBJECT.")
    return words


def _labelled(path: Path) -> tuple[list[str], list[str]]:
    from ricekg.files.tables import read_table

    table = read_table(path, {"term": _TERM_HEADERS, "type": _LABEL_HEADERS})
    return table["term"].to_list(), table["type"].to_list()


def _table(corrections: list[Correction]) -> pl.DataFrame:
    return frame(corrections, **dict.fromkeys(Correction._fields, str))
