"""From a name or words to entities."""
