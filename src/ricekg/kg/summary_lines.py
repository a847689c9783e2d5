"""What a gene's summary is made of. A layer adds lines to it by naming a function in `Layer.summary`."""

from typing import NamedTuple

from ricekg.core.messages import Message


class Claim(NamedTuple):
    """One statement and what it rests on: a `paper`'s id, or else a `source` and its `address`.

    `about` is the id of the entity that it names, for a page to link to.
    """

    text: Message
    source: str | None = None
    address: str | None = None
    paper: str | None = None
    about: str | None = None


class Line(NamedTuple):
    """`topic` is a code that stays English. A line with no claims is left out."""

    topic: str
    label: Message
    claims: list[Claim]
