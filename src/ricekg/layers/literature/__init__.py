"""Papers and users' documents, and the links that their text states."""

from ricekg.core.messages import phrase
from ricekg.files.bibliography.suffixes import SUFFIXES
from ricekg.kg.inputs.source import Part, Source
from ricekg.kg.layer import ANY_TERM, GENE, Kind, Layer, Property, Relationship

# fmt: off
LAYER = Layer(
    "literature",
    order=30,
    sources=(
        Source("documents", phrase("Your documents"), "That of each document", "Your own documents", (
            Part("document", "literature.documents:read", many=True, suffixes=SUFFIXES),
        ), is_own=True, is_prose=True),
        Source("europepmc", phrase("Europe PMC"), "Abstracts belong to their publishers",
               "Europe PMC, https://europepmc.org",
               (Part("abstracts", "literature.europepmc_records:read", '"resultList"', many=True),)),
    ),
    side_tables={"abstracts": phrase("abstracts that curators filed under genes")},
    resolver="literature.paper_identity:resolve_papers",
    kinds=(
        Kind("Paper", phrase("Paper"), phrase("a paper, or a document of yours"), "Publication", "#8a949c"),
    ),
    relationships=(
        Relationship("DESCRIBED_IN", GENE, ("Paper",), phrase("a database cites the paper for the gene"),
                     phrase("described in"), phrase("describes"), biolink="mentioned_by", route_cost=1.5,
                     ranks=True, is_default=True),
        Relationship("MENTIONS", ("Paper",), ("Gene", ANY_TERM), phrase("your document names it"),
                     phrase("mentions"), phrase("mentioned in"), biolink="mentions", route_cost=1.5),
    ),
    edge_properties={
        "papers_positive": Property("integer", "papers and pages that give the sign `+`"),
        "papers_negative": Property("integer", "papers and pages that give the sign `-`"),
        "experiment": Property("text", "what its findings rest on, such as `mutant, overexpression`"),
    },
    node_properties={
        "authors": Property("text", "papers"),
        "journal": Property("text", "papers"),
        "year": Property("integer", "papers and approvals"),
        "pmid": Property("text", "papers"),
        "doi": Property("text", "papers"),
        "review": Property("boolean", "papers: true where a source calls it a review"),
        "retracted": Property("boolean", "papers: true where a source says so; its statements give no link"),
    },
)
