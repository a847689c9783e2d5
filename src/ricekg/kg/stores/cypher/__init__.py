"""Reads a query as Neo4j would, and writes one on which the embedded engine gives Neo4j's answer.

tokens -> parser -> tree -> translation, which leaves MATCH to planning and matching, WITH and RETURN to
projection, and expressions to evaluation. The engine gets only constructs that it is known to get right.
"""
