"""Ranked search of what is written about genes, in Chinese and English."""
