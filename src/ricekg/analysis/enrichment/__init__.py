"""Terms that are over-represented in a gene list."""
