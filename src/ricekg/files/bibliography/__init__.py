"""Papers as libraries and reference managers export them."""
