"""Users' gene lists."""
