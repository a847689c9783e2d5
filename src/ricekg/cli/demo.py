"""The command for a first look at the sample."""

import os
import shlex
import subprocess
import sys

import typer

from ricekg import Workspace
from ricekg.api.workspace import SAMPLE_WORKSPACE
from ricekg.cli.options import emit
from ricekg.progress import say

app = typer.Typer()

_QUESTIONS = {
    "Which genes affect plant height (株高)?": """
        MATCH (t:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g:Gene)
        RETURN g.name AS gene, g.id AS id, r.tier AS tier, size(r.evidence) AS statements
        ORDER BY tier, id""",
    "Which blast resistance genes (稻瘟病抗性) were found in which varieties?": """
        MATCH (t:Phenotype {id: 'TO:0000074'})<-[:AFFECTS]-(g:Gene)-[:HAS_DONOR]->(v:Variety)
        RETURN g.name AS gene, g.chromosome AS chromosome, v.name AS donor
        ORDER BY chromosome, gene, donor""",
    "Which traits does D1 (RGA1) affect, and on what evidence?": """
        MATCH (g:Gene {id: 'Os05g0333200'})-[r:AFFECTS]->(t:Phenotype)
        UNWIND r.evidence AS evidence
        RETURN t.name AS trait, evidence ORDER BY trait, evidence""",
}


@app.command()
def demo(context: typer.Context) -> None:
    """Crawl the bundled sample site, build its graph and answer three questions."""
    named = Workspace(context.obj, store="embedded")
    is_free = context.obj and (named.is_sample or not named.exists)
    if context.obj and not is_free:
        say(f"{named.path} holds real data, so the sample goes to ./{SAMPLE_WORKSPACE}.")
    workspace = Workspace.sample(named.path if is_free else SAMPLE_WORKSPACE)
    print("This is a sample of about 60 well-known genes, written by a model. Do not cite it.")
    for question, cypher in _QUESTIONS.items():
        print(f"\n{question}")
        emit(workspace.query(cypher), None, None)
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    print(f"\nOpen it in a browser:  {join([sys.argv[0], '--workspace', str(workspace.path), 'browse'])}")
    print(f"Build the real graph:  {join([sys.argv[0], 'update'])}")
