"""Finding entities in text and linking them to ids."""
