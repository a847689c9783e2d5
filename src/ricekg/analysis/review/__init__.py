"""Users' verdicts on terms and links."""
