"""Genes: their loci, names, domains and families, and what the gene databases state of them."""

from ricekg.core.messages import phrase
from ricekg.kg.layer import ANY_TERM, GENE, Kind, Layer, Property, Relationship

# fmt: off
LAYER = Layer(
    "genome",
    order=10,
    kinds=(
        Kind("Gene", phrase("Gene"), phrase("a locus, or a classical gene that has none"),
             "Gene", "#1f7a4d", has_position=True),
        Kind("Domain", phrase("Protein domain"), phrase("an InterPro domain or protein family"),
             "ProteinDomain", "#5867b8", is_term=True),
        Kind("GeneFamily", phrase("Gene family"), phrase("a gene family"),
             "GeneFamily", "#74b892", is_term=True),
    ),
    relationships=(
        Relationship("AFFECTS", GENE, ("Phenotype",), phrase("the gene affects the trait"),
                     phrase("affects"), phrase("affected by"), biolink="affects", route_cost=0, ranks=True),
        Relationship("RESISTS", GENE, ("Pathology",), phrase("the gene takes part in resistance to it"),
                     phrase("resists"), phrase("resisted by"), biolink="associated_with", route_cost=0,
                     ranks=True),
        Relationship("RESPONDS_TO", GENE, ("Environment", "Chemical"), phrase("the gene responds to it"),
                     phrase("responds to"), phrase("draws a response from"), biolink="affected_by",
                     route_cost=0, ranks=True),
        Relationship("EXPRESSED_IN", GENE, ("Anatomy",), phrase("the gene is expressed there"),
                     phrase("expressed in"), phrase("expresses"), biolink="expressed_in", route_cost=1.0,
                     ranks=True),
        Relationship("REGULATES", GENE, GENE, phrase("the first gene regulates the second"),
                     phrase("regulates"), phrase("regulated by"), biolink="regulates", route_cost=0,
                     ranks=True),
        Relationship("INTERACTS_WITH", GENE, GENE,
                     phrase("their products interact; match it in either direction"),
                     phrase("interacts with"), biolink="interacts_with", is_symmetric=True, route_cost=0,
                     ranks=True),
        Relationship("HAS_FUNCTION", GENE, ("Function",), phrase("a Gene Ontology annotation"),
                     phrase("has function"), phrase("function of"), biolink="associated_with", route_cost=0,
                     ranks=True),
        Relationship("ASSOCIATED_WITH", GENE, (ANY_TERM,),
                     phrase("a source links them without saying how, or in passing"),
                     phrase("associated with"), biolink="associated_with", route_cost=1.5, ranks=True),
        Relationship("MEMBER_OF", GENE, ("GeneFamily",), phrase("the gene belongs to the family"),
                     phrase("member of"), phrase("has member"), biolink="member_of", route_cost=0,
                     ranks=True),
        Relationship("HAS_DOMAIN", GENE, ("Domain",), phrase("the gene's protein has the domain"),
                     phrase("has domain"), phrase("domain of"), biolink="has_part", route_cost=0,
                     ranks=True),
    ),
    node_properties={
        "symbol": Property("text", "genes: usual symbol"),
        "msu": Property("list", "genes: MSU loci"),
        "cloned": Property("boolean", "genes: whether ricedata.cn or funRiceGenes lists it as cloned"),
    },
)
