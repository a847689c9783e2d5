"""Annotators: a table and an estimator in, statements out."""
