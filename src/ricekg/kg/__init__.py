"""The graph: its schema, identity rules, snapshots and Cypher store."""
