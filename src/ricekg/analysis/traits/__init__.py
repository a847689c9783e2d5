"""The genes of a trait."""
