"""Traits joined by AND, OR and NOT."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TraitTree:
    """`parts` are traits' names or further trees. NOT keeps the genes of the first that no other has."""

    operator: str
    parts: tuple["TraitTree | str", ...]

    def __str__(self) -> str:
        """As one would type it."""
        joint = " AND NOT " if self.operator == "NOT" else f" {self.operator} "
        return joint.join(self._written(place, part) for place, part in enumerate(self.parts))

    def _written(self, place: int, part: "TraitTree | str") -> str:
        if isinstance(part, str) or len(self.parts) == 1:
            return str(part)
        if len(part.parts) == 1:
            return self._written(place, part.parts[0])
        is_bare = (self.operator, place, part.operator) == ("NOT", 0, "AND")
        return str(part) if is_bare else f"({part})"
