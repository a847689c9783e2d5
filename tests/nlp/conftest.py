import polars as pl
import pytest

from ricekg.nlp.extraction import Extractor


@pytest.fixture(scope="session")
def graph_names():
    genes = [
        ("SD1", "Os01g0883800", 5),
        ("GS3", "Os03g0407400", 9),
        ("GS3", "Os12g0528400", 1),
        ("TWIN1", "Os02g0100100", 1),
        ("TWIN1", "Os02g0100200", 1),
        ("Ghd7", "Os07g0261200", 1),
        ("Ehd1", "Os10g0463400", 1),
        ("Hd3a", "Os06g0157700", 1),
        ("OsCKX2", "Os01g0197700", 1),
        ("LAX", "Os01g0831000", 1),
        ("AS", "Os03g0291500", 1),
        ("Ph", "Os04g0624500", 1),
        ("Wang", "Os05g0100100", 1),
        ("GI", "Os01g0182600", 1),
    ]
    rows = [(name, id_, "Gene", "symbol", float(weight)) for name, id_, weight in genes]
    rows += [
        ("LOC_Os01g66100", "Os01g0883800", "Gene", "id", 5.0),
        ("矮秆或半矮秆", "TO:0100207", "Phenotype", "name_zh", 1.0),
        ("盐敏感性", "TO:0000429", "Phenotype", "name_zh", 1.0),
    ]
    return pl.DataFrame(rows, schema=["name", "id", "kind", "field", "weight"], orient="row")


@pytest.fixture(scope="session")
def extractor(graph_names):
    return Extractor(graph_names)
