"""Walking the graph one step at a time, as the browser does."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ricekg.api.base import PathLike, WorkspaceBase, flatten, frame, texts

if TYPE_CHECKING:
    import polars as pl


class Explore(WorkspaceBase):
    @property
    def build_id(self) -> str | None:
        """Changes whenever another graph is put in use, so answers can be kept under it."""
        if self.build_number is None:
            return None
        snapshot = self._snapshot()
        return f"{snapshot.number}-{snapshot.manifest['content']}"

    def complete(self, text: str, *, limit: int = 8) -> pl.DataFrame:
        """Entities with a name that a half-typed `text` could become."""
        from ricekg.analysis.explore import completions

        return completions(self._graph(), texts([text])[0], limit)

    @staticmethod
    def is_region(text: str) -> bool:
        """Whether a search for `text` means a stretch of a chromosome. A name such as S5 does not."""
        from ricekg.analysis.explore import is_region

        return is_region(text)

    def entities(self, *ids: str | Iterable[str]) -> pl.DataFrame:
        """The name and kind of the entities with exactly these ids. Unknown ids are left out."""
        return self._graph().nodes(texts(ids))

    def chinese_names(self) -> pl.DataFrame:
        """The `name` and `name_zh` of terms, for answers that list them in English."""
        from ricekg.analysis.explore import chinese_names

        return chinese_names(self._graph())

    def neighbours(
        self,
        name: str,
        *,
        kinds: Collection[str] = (),
        tiers: Collection[str] = (),
        sources: Collection[str] = (),
        limit: int = 25,
    ) -> pl.DataFrame:
        """The best links of `neighbourhood` that fit the filters, with the number `left` out."""
        from ricekg.analysis.explore import neighbours

        return neighbours(self._graph(), texts([name])[0], kinds, tiers, sources, limit)

    def card(self, name: str) -> pl.DataFrame:
        """The likeliest entity of that name: one row, with its `descriptions` and `conflicts`."""
        from ricekg.analysis.cards import card

        return card(self._graph(), texts([name])[0])

    def links(self, id: str) -> pl.DataFrame:
        """One row per relationship of an entity: its other end, and the number of `statements`."""
        from ricekg.analysis.cards import link_table

        return link_table(self._graph(), id)

    def papers(self, id: str) -> pl.DataFrame:
        """The papers about an entity, newest first."""
        from ricekg.analysis.cards import papers

        return papers(self._graph(), id)

    def lineage(self, id: str) -> pl.DataFrame:
        """The relationships from a term up to its roots, and from its children to it."""
        from ricekg.analysis.cards import lineage

        return lineage(self._graph(), id)

    def links_out(self, id: str) -> pl.DataFrame:
        """The entity's pages on other sites."""
        from ricekg.analysis.cards import links_out

        return links_out(self._graph(), id)

    def statements(self, subject: str, type: str, object: str) -> pl.DataFrame:
        """The evidence of one relationship, given by ids, with the `mentions` in each sentence."""
        import polars as pl

        from ricekg.analysis.statements import statements, with_mentions

        graph = self._graph()
        return with_mentions(
            graph, statements(graph, subject, type, object), pl.concat_list("subject", "object")
        )

    def sentences(self, id: str) -> pl.DataFrame:
        """Each sentence about an entity once, with the `links` that rest on it and their `ids`."""
        from ricekg.analysis.statements import sentences

        return sentences(self._graph(), id)

    def with_mentions(self, sentences: pl.DataFrame) -> pl.DataFrame:
        """Rows of `sentences`, with `mentions` also where a database gave the sentence."""
        import polars as pl

        from ricekg.analysis.statements import with_mentions

        return with_mentions(self._graph(), sentences, pl.col("ids"))

    def kind_links(self) -> pl.DataFrame:
        """The schema as this graph uses it: the `count` of each relationship type between two kinds."""
        from ricekg.analysis.explore import kind_links

        return kind_links(self._graph())

    @staticmethod
    def documents(*files: PathLike | Iterable[PathLike]) -> pl.DataFrame:
        """The text that `extract` reads in files, to which its `start` and `end` refer."""
        from ricekg.files.documents import read_documents

        found = (document for file in flatten(files) for document in read_documents(Path(file)))
        return frame(found, document=str, title=str, text=str)

    @staticmethod
    def table_cells(table: PathLike) -> pl.DataFrame:
        """A table as the annotators read it, for choosing its columns."""
        from ricekg.annotators.sheet import Sheet

        return Sheet.read(table).cells

    def variety_cells(self) -> pl.DataFrame:
        """The table that the annotators read as `varieties`."""
        from ricekg.analysis.varieties import approvals
        from ricekg.annotators.approvals import approval_sheet
        from ricekg.annotators.settings import Settings

        return approval_sheet("selection", approvals(self._graph()), Settings(label="name"))[0].cells

    def run_model(self, run: str) -> bytes:
        """A run's model as a file for `annotate(using=...)`. It holds the training rows."""
        from ricekg.annotators.runs import MODEL, read_run

        self._folder.require()
        return read_run(self._folder, run).read_bytes(self._folder, MODEL)
