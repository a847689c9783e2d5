"""Parsers of approval notices and of parentage."""
