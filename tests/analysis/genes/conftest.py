"""A graph small enough to check by eye. The symbols are real; most places and links are made up."""

import pytest
from inputs import table

from ricekg import Workspace

HEIGHT, CULM, DROUGHT, SALT, BLAST, LEAF_BLAST = (
    f"TO:{number:07d}" for number in (207, 576, 276, 6001, 74, 468)
)
# Locus, start, symbol, description, domain and curated traits.
GENES = [
    ("Os01g0100100", 10_000, "", "Hypothetical protein.", "", ()),
    ("Os01g0100200", 20_000, "SD1", "Gibberellin oxidase.", "", (HEIGHT, DROUGHT)),
    ("Os01g0100300", 30_000, "LEA9", "Seed protein.", "Dehydrin (IPR000167)", ()),
    ("Os01g0100400", None, "DRO9", "Root protein.", "", (DROUGHT,)),
    ("Os01g0100450", None, "", "Predicted protein.", "", ()),
    ("Os01g0100500", 50_000, "D61", "Steroid receptor.", "", (CULM, SALT, BLAST)),
    ("Os01g0100600", 60_000, "", "Drought-induced protein.", "", ()),
    ("Os01g0900000", 9_000_000, "OsHKT1;5", "Sodium transporter.", "", (SALT,)),
    ("Os02g0100100", 10_000, "RAB16A", "Storage protein.", "Dehydrin (IPR000167)", (DROUGHT, SALT)),
    ("Os02g0100200", 20_000, "WSI18", "Embryo protein.", "Dehydrin (IPR000167)", (DROUGHT,)),
    ("Os03g0407400", 10_000, "GS3", "Grain regulator.", "", ()),
    ("Os12g0528400", 10_000, "GS3", "Glutathione synthetase.", "", ()),
    ("Os06g0286700", 10_000, "Pi9", "Immune receptor.", "", (LEAF_BLAST,)),
    *((f"Os04g{n:05d}00", n * 1_000, "", "Hypothetical protein.", "", ()) for n in range(1, 61)),
]
TERMS = {
    "TO:0000387": ("plant trait", None),
    "TO:0000357": ("growth and development trait", "TO:0000387"),
    HEIGHT: ("plant height", "TO:0000357"),
    CULM: ("stem length", HEIGHT),
    DROUGHT: ("drought tolerance", "TO:0000387"),
    SALT: ("salt tolerance", "TO:0000387"),
    "TO:0000072": ("awn length", "TO:0000387"),
    BLAST: ("rice blast disease response", "TO:0000387"),
    LEAF_BLAST: ("rice leaf blast disease response", BLAST),
}


def files():
    review = {gene[0]: 12345678 for gene in GENES[-12:]}
    annotation = (
        f"{locus.replace('g', 't')}-01¦{locus}¦{text}¦{symbol}¦{domain}¦{review.get(locus, '')}"
        for locus, _, symbol, text, domain, _ in GENES
    )
    places = (
        f"chr{locus[2:4]}¦irgsp1_locus¦gene¦{start}¦{start + 1_999}¦.¦+¦.¦ID={locus}"
        for locus, start, *_ in GENES
        if start
    )
    curated = [
        f"{number}¦{symbol}¦{int(locus[2:4])}¦{locus}¦"
        + ", ".join(f"{one} - {TERMS[one][0]}" for one in traits)
        for number, (locus, _, symbol, _, _, traits) in enumerate(GENES, 1)
        if traits
    ]
    drought = f"{DROUGHT} - drought tolerance"
    curated += [f"901¦SUB9¦1¦¦{drought}", f"902¦LOST1¦¦¦{drought}", f"903¦FAR1¦9¦¦{drought}"]
    terms = (
        f"[Term]\nid: {term}\nname: {name}\n" + (f"is_a: {parent}\n" if parent else "")
        for term, (name, parent) in TERMS.items()
    )
    return {
        "rapdb/annotation.tsv": table(
            "Transcript_ID¦Locus_ID¦Description¦RAP-DB Gene Symbol Synonym(s)¦InterPro¦Literature PMID",
            *annotation,
        ),
        "rapdb/map.txt": table("Os01g0100200¦LOC_Os01g01020.1"),
        "rapdb/locus.gff": "##gff-version 3\n" + table(*places),
        "oryzabase/genes.txt": table(
            "Trait Gene Id¦CGSNL Gene Symbol¦Chromosome No.¦RAP ID¦Trait Ontology", *curated
        ),
        "funricegenes/geneInfo.table.txt": table("Symbol¦RAPdb¦MSU", "GS3¦Os03g0407400¦None"),
        "funricegenes/reference.table.txt": table(
            "Title¦Abstract¦Gene", "Shorter plants with longer grains¦GS3 affects plant height.¦GS3"
        ),
        "ontology/to.obo": "format-version: 1.2\nontology: to\n\n" + "\n".join(terms),
    }


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    workspace = Workspace(folder / "workspace")
    for name, text in files().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for kind in ("rapdb", "oryzabase", "funricegenes", "ontology"):
        workspace.add(kind, folder / kind)
    workspace.build()
    return workspace
