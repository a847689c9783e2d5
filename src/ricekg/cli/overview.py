"""The list of commands in `ricekg --help`."""

from typing import Any

from typer.core import TyperGroup

SECTIONS = {
    "Start here": "demo update browse",
    "Ask the graph": "ask find search show path query schema",
    "Genes and regions": "genes trait candidates enrich",
    "Varieties": "varieties pedigree kinship founders crosses donor-descendants",
    "Read text": "extract classify review",
    "Learn from your tables": "evaluate annotate predictions train",
    "Build the graph": "fetch crawl add remove sources build status changes skipped conflicts",
    "Share the graph": "export neo4j",
}


class Overview(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(200))
                        for name in names.split()
                    ]
                )
