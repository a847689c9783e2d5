"""From records to a snapshot: identity, names, evidence and checks."""
