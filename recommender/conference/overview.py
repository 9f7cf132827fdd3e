"""A ranking's papers within a conference, and the groups that an overview shows."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Integers, Mask
from recommender.ranking import Ranking
from recommender.search.filters import DISTINCTIONS


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    positions: Integers  # in the ranking, best first


class Matches:
    """Works with rows and positions, so that only the papers that are shown are loaded."""

    def __init__(self, ranking: Ranking, among: Mask) -> None:
        self._ranking, self._order = ranking, ranking.order
        self._among = among
        rows = self._order[among[self._order]]
        self.good: Mask = np.zeros_like(among)
        self.strong: Mask = np.zeros_like(among)
        self.good[rows] = ranking.is_good[rows]
        self.strong[rows] = ranking.is_strong[rows]

    def group(self, name: str, members: Mask) -> Group:
        return Group(name, np.flatnonzero((members & self._among)[self._order]))

    def are_good(self, group: Group) -> Mask:
        return self.good[self._order[group.positions]]

    def by_interest(self) -> list[Group]:
        """Each good match is in its nearest interest. The one with the best paper comes first."""
        groups = [
            self.group(interest.name, self.good & (self._ranking.nearest == position))
            for position, interest in enumerate(self._ranking.interests)
            if interest.name and interest.level != "off"
        ]
        return sorted(groups, key=lambda group: group.positions.min(initial=len(self._order)))

    def distinguished(self) -> Group | None:
        """The good orals and spotlights, or None if no paper here is one."""
        chosen = self._ranking.index.search.where("distinction", DISTINCTIONS.__contains__)
        if not (chosen & self._among).any():
            return None
        return self.group("Your orals and spotlights", chosen & self.good)

    def by_known_authors(self) -> Group:
        known = self._ranking.by_known_authors
        return self.group("By authors you read", known)
