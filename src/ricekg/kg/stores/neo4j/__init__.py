"""A team's graph on a Neo4j server."""
