"""A recommended paper, and the reasons for recommending it."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from recommender.paper import Paper

Strength = Literal["strong", "fair", "weak"]


@dataclass(frozen=True, slots=True)
class Reasons:
    phrases: tuple[str, ...] = ()  # shared with the library, in the paper's own words
    similar_to: tuple[str, ...] = ()  # titles of the closest entries of the library
    authors: tuple[str, ...] = ()  # the paper's authors who are also in the library

    def sentences(self) -> list[str]:
        quoted = [f"“{title}”" for title in self.similar_to]
        found = [
            f"{lead}: {separator.join(items)}."
            for lead, separator, items in (
                ("Shared phrases", ", ", self.phrases),
                ("Closest in your library", "; ", quoted),
                ("Authors in your library", ", ", self.authors),
            )
            if items
        ]
        return found or ["It has no phrase in common with your library."]

    def to_record(self) -> dict[str, list[str]]:
        return {name: list(items) for name, items in asdict(self).items()}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(**{name: tuple(items) for name, items in record.items()})


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    rank: int  # from 1
    score: float
    paper: Paper
    reasons: Reasons
    strength: Strength
    interest: str  # the name of the interest that brought the paper

    def sentences(self) -> list[str]:
        """The match strength and the reasons, as sentences for the user."""
        match = f"A {self.strength} match for “{self.interest}”." if self.interest else ""
        return [*filter(None, [match]), *self.reasons.sentences()]

    def as_json(self) -> dict[str, Any]:
        """The JSON object that the command line and the API print."""
        return {
            "rank": self.rank,
            "score": round(self.score, 6),
            "strength": self.strength,
            "interest": self.interest or None,
            **self.paper.as_json(),
            "reasons": self.reasons.to_record(),
        }
