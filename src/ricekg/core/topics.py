"""The headings under which operations are listed. A layer may bring its own."""

from ricekg.core.messages import phrase

STARTING = phrase("Start here")
ASKING = phrase("Ask the graph")
GENES = phrase("Genes and regions")
VARIETIES = phrase("Varieties")
TEXT = phrase("Read text")
LEARNING = phrase("Learn from your tables")
BUILDING = phrase("Build the graph")
SHARING = phrase("Share the graph")
TOPICS = (STARTING, ASKING, GENES, VARIETIES, TEXT, LEARNING, BUILDING, SHARING)
