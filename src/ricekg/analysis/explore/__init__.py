"""Walking the graph one step at a time."""
