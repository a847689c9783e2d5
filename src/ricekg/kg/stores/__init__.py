"""Where Cypher runs: the embedded store, or Neo4j."""
