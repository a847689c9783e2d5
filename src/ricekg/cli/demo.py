"""The command for a first look at the sample."""

import os
import shlex
import subprocess
import sys

import click

from ricekg import Workspace
from ricekg.cli.screens import emit
from ricekg.cli.usage import Command
from ricekg.core.messages import _, phrase
from ricekg.core.notes import note
from ricekg.workspace import SAMPLE_WORKSPACE

_QUESTIONS = {
    phrase("Which genes affect plant height (株高)?"): """
        MATCH (t:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g:Gene)
        RETURN g.name AS gene, g.id AS id, r.tier AS tier, size(r.evidence) AS statements
        ORDER BY tier, id""",
    phrase("Which blast resistance genes (稻瘟病抗性) were found in which varieties?"): """
        MATCH (t:Phenotype {id: 'TO:0000074'})<-[:AFFECTS]-(g:Gene)-[:HAS_DONOR]->(v:Variety)
        RETURN g.name AS gene, g.chromosome AS chromosome, v.name AS donor
        ORDER BY chromosome, gene, donor""",
    phrase("Which traits does D1 (RGA1) affect, and on what evidence?"): """
        MATCH (g:Gene {id: 'Os05g0333200'})-[r:AFFECTS]->(t:Phenotype)
        UNWIND r.evidence AS evidence
        RETURN t.name AS trait, evidence ORDER BY trait, evidence""",
}


def demo_command() -> Command:
    summary = _("Crawl the bundled sample site, build its graph and answer three questions.")
    return Command("demo", callback=_demo, help=summary)


def _demo() -> None:
    path = click.get_current_context().find_root().params["workspace"]
    named = Workspace(path, store="embedded")
    is_free = path and (named.is_sample or not named.exists)
    if path and not is_free:
        note(
            "demo_elsewhere",
            "{path} holds real data, so the sample goes to ./{other}.",
            path=named.path,
            other=SAMPLE_WORKSPACE,
        )
    workspace = Workspace.sample(named.path if is_free else SAMPLE_WORKSPACE)
    print(_("This is a sample of about 60 well-known genes, written by a model. Do not cite it."))
    for question, cypher in _QUESTIONS.items():
        print(f"\n{question}")
        emit(workspace.query(cypher))
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    browse = join([sys.argv[0], "--workspace", str(workspace.path), "browse"])
    print("\n" + _("Open it in a browser:  {command}", command=browse))
    print(_("Build the real graph:  {command}", command=join([sys.argv[0], "update"])))
