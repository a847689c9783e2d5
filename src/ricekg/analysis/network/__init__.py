"""Who regulates whom: the network around genes or of a trait, its figure, and what is new in it."""
