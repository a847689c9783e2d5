"""A Chinese and English knowledge graph of rice."""
