"""How two entities connect."""
