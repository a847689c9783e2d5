"""Finding what a sentence says about a gene."""
