"""One library's order of the catalogue. Reasons are made only for the papers that are shown."""

from collections.abc import Container, Iterator, Sequence
from itertools import islice

import numpy as np

from recommender.hit import Hit
from recommender.ranking.arrays import Mask, best_first
from recommender.ranking.fit import FAIR, STRONG, strength_of
from recommender.ranking.interests import Interest
from recommender.ranking.reasons import reasons_for
from recommender.ranking.scoring import Scored
from recommender.ranking.sharing import with_shares

LITTLE_FITS = (
    "Little here fits your library: even the best matches are mostly weak. "
    "A catalogue from your own field would serve you better."
)
LITTLE_FITS_SELECTION = "Little fits this selection: even the best matches are mostly weak."

_FIRST_SCREEN = 20


class Ranking:
    def __init__(self, scored: Scored, shown: Mask, first: Mask, owned: int = 0) -> None:
        """Of the papers that are `shown`, those that are `first` lead however they fit."""
        self.scored = scored
        self.owned = owned
        order = best_first(scored.scores)
        leading = order[(shown & first)[order]]
        rest = with_shares(order[(shown & ~first)[order]], scored)
        self._order = np.concatenate([leading, rest])
        self._leading = len(leading)
        # A paper that was brought forward takes the score of its place, so scores never rise.
        self._scores = np.maximum.accumulate(scored.scores[self._order][::-1])[::-1]
        self._fit_values = scored.fit_values[self._order]

    def __len__(self) -> int:
        return len(self._order)

    @property
    def interests(self) -> list[Interest]:
        return self.scored.taste.interests

    @property
    def chosen(self) -> Interest | None:
        return self.scored.chosen

    @property
    def little_fits(self) -> bool:
        """Whether the top of the list is nearly all weak."""
        first_screen = self._fit_values[self._leading :][:_FIRST_SCREEN]
        return bool((first_screen >= FAIR).sum() < len(first_screen) / 4)

    def hits(self, start: int, stop: int | None) -> list[Hit]:
        return self._hits(range(len(self))[start:stop])

    def best_fitting(
        self, except_ids: Container[str], most: int, new_ids: Container[str] = ()
    ) -> list[Hit]:
        """The best papers that lead or are no weak match. Strong matches that are new go ahead."""
        papers = self.scored.scorers.papers
        fits = self._fit_values >= FAIR
        fits[: self._leading] = True
        if self.little_fits:  # what turns up far down the list is of some stray entries' making
            fits[self._leading + _FIRST_SCREEN :] = False
        fits_well = fits & (self._fit_values >= STRONG)
        fits_well[: self._leading] = True

        def unsent(among: Mask) -> Iterator[tuple[int, str]]:
            found = ((one, papers[self._order[one]].id) for one in np.flatnonzero(among).tolist())
            return (pair for pair in found if pair[1] not in except_ids)

        chosen = [place for place, paper_id in unsent(fits_well) if paper_id in new_ids][:most]
        backlog = (place for place, _ in unsent(fits) if place not in chosen)
        return self._hits(sorted([*chosen, *islice(backlog, most - len(chosen))]))

    def _hits(self, places: Sequence[int]) -> list[Hit]:
        scored, rows = self.scored, self._order[list(places)]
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
