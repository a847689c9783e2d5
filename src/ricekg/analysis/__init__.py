"""Questions answered from a snapshot."""
