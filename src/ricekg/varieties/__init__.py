"""Reading approval notices and parentage strings, and the mathematics of pedigrees."""
