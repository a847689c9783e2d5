"""What to read about a gene or a trait, and a report of a trait's known genes."""
