"""Whether the evidence bears out a claim about a gene."""
