"""What the search page shows before a search: examples, the graph's contents, and where to start."""

from ricekg import Workspace
from ricekg.core.messages import _
from ricekg.ui.markup import chips, figures, heading, kind_badge, link, offer, put, tag
from ricekg.ui.pages import genes, region
from ricekg.ui.session import ask
from ricekg.ui.vocabulary import word


def show() -> None:
    examples = (
        "sd1",
        "LOC_Os05g26890",
        _("plant height"),
        _("blast"),
        "TPS*",
        region.EXAMPLE["region"],
        _("Which genes affect grain length?"),
    )
    offer(_("Try"), (link("", text, style="chip", q=text) for text in examples))
    status = ask(Workspace.status)
    kinds, tiers = (
        dict(status.filter(group=group).select("item", "count").iter_rows())
        for group in ("nodes", "relationships by tier")
    )
    main = ("Gene", "Phenotype", "Variety", "Paper")
    counts = [
        *((word(kind), kinds.pop(kind, 0)) for kind in main),
        (word("relationships"), sum(tiers.values())),
    ]
    others = (tag("span.quiet.count", kind_badge(kind), f" {count:,}") for kind, count in kinds.items())
    heading(_("In this graph"))
    put(figures(counts), chips(others))
    heading(_("What you can do"))
    put(tag("div.cards.wide", *_cards()))


def _card(name: str, text: str, page: str, /, **question: str) -> object:
    return link(page, tag("h3", name), tag("p.quiet", text), style="card", **question)


def _cards() -> list[object]:
    return [
        _card(
            _("Read up on a gene"),
            _("Names, position, traits and papers of D1, with the sentences behind them."),
            "entity",
            id="Os05g0333200",
        ),
        _card(
            _("See the genes of a trait"),
            _("Plant height, drawn on the 12 chromosomes."),
            "entity",
            id="TO:0000207",
        ),
        _card(
            _("Rank the genes under a peak"),
            _("Candidates in a QTL or GWAS region, each with its reason."),
            "region",
            **region.EXAMPLE,
        ),
        _card(
            _("Shortlist a GWAS"),
            _("Upload the results, and get the best genes of each peak."),
            "region",
            **{"from": "gwas"},
        ),
        _card(
            _("Annotate a gene list"),
            _("Convert ids, and find enriched traits and functions."),
            "genes",
            genes=genes.EXAMPLE,
        ),
        _card(
            _("Choose parents"),
            _("The least related lines that meet your conditions."),
            "varieties",
            tab="crosses",
        ),
        _card(
            _("Predict from a table"),
            _("Learn from your lines or samples, and see how well it works."),
            "annotators",
        ),
        _card(
            _("Walk the graph"),
            _("Start from Ghd7, expand what interests you, and click a line for its evidence."),
            "graph",
            id="Os07g0261200",
        ),
        _card(_("Read a paper"), _("Paste an abstract, and see its genes, traits and links."), "text"),
    ]
