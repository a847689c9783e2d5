"""What English text finds of genes: the traits they affect, and the genes they regulate or bind."""
