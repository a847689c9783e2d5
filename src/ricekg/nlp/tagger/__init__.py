"""Chinese words and parts of speech, from THULAC's model and our own decoder."""

from ricekg.nlp.tagger.tokens import Token, tag, tag_many

__all__ = ["Token", "tag", "tag_many"]
