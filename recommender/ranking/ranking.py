"""One library's order of the catalogue. Reasons are made only for the papers that are shown."""

from collections.abc import Sequence

import numpy as np

from recommender.hit import Hit
from recommender.ranking.arrays import best_first
from recommender.ranking.fit import FAIR, strength_of
from recommender.ranking.interests import Interest
from recommender.ranking.reasons import reasons_for
from recommender.ranking.scoring import Scored
from recommender.ranking.sharing import with_shares

LITTLE_FITS = (
    "Little here fits your library: even the best matches are mostly weak. "
    "A catalogue from your own field would serve you better."
)

_FIRST_SCREEN = 20


class Ranking:
    def __init__(self, scored: Scored, owned: set[int], marked: set[int]) -> None:
        self._scored = scored
        self.owned = len(owned)
        order = best_first(scored.scores)
        self._order = with_shares(order[~np.isin(order, list(owned | marked))], scored)
        # A paper that was brought forward takes the score of its place, so scores never rise.
        self._scores = np.maximum.accumulate(scored.scores[self._order][::-1])[::-1]
        self._fits = scored.fit_values[self._order] >= FAIR

    def __len__(self) -> int:
        return len(self._order)

    @property
    def interests(self) -> list[Interest]:
        return self._scored.taste.interests

    @property
    def chosen(self) -> Interest | None:
        return self._scored.chosen

    @property
    def little_fits(self) -> bool:
        """Whether the top of the list is nearly all weak."""
        first_screen = self._fits[:_FIRST_SCREEN]
        return bool(first_screen.sum() < len(first_screen) / 4)

    def hits(self, start: int, stop: int | None) -> list[Hit]:
        return self._hits(range(len(self))[start:stop])

    def best_fitting(self, except_ids: set[str], most: int) -> list[Hit]:
        """The best papers that are no weak match, and have none of these ids."""
        papers = self._scored.scorers.papers
        # Where little fits, what turns up far down the list is of some stray entries' making.
        places = np.flatnonzero(
            self._fits[:_FIRST_SCREEN] if self.little_fits else self._fits
        ).tolist()
        return self._hits(
            [one for one in places if papers[self._order[one]].id not in except_ids][:most]
        )

    def _hits(self, places: Sequence[int]) -> list[Hit]:
        scored, rows = self._scored, self._order[list(places)]
        return [
            Hit(
                rank=place + 1,
                score=float(self._scores[place]),
                paper=scored.scorers.papers[row],
                reasons=reasons,
                strength=strength_of(scored.fit_values[row]),
                interest=scored.interests[scored.fit.nearest[row]].name if reasons.phrases else "",
            )
            for place, row, reasons in zip(places, rows, reasons_for(rows, scored), strict=True)
        ]
