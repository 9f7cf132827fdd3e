"""The constants that `make bench` cross-validates. docs/ranking.md has the results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Constants:
    rarity_power: float = 0.75
    generality_power: float = 0.3
    author_boost: float = 2.0
    semantic_weight: float = 4.0
    semantic_author_boost: float = 1.0
    like_weight: float = 2.0
