"""One adapter per kind of input; each yields records with their provenance."""
