"""Choosing an edition: the papers that a list or a digest sends next, or why it has none."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from recommender.hit import Hit
from recommender.ranking import Ranking

FIRST_EDITION_SIZE = 20
JUST_ARRIVED = timedelta(days=7)  # for this long, a paper comes before the backlog


@dataclass(frozen=True)
class Notice:
    """An item that says why a feed has few papers or none, or that announces something."""

    title: str
    text: str
    is_announcement: bool = False  # that preprints of the library have been published


ALL_SENT = "bibscout has no more papers that fit this list"
LITTLE_FITS = Notice(
    "Little in bibscout's sources fits this list",
    "Even the best matches are mostly weak, and weak ones are not sent. Add a source from your "
    "own field or, if the list has filters, ask for less.",
)
NOTHING_PASSES = Notice(
    "No paper passes this list's filters",
    "Edit the list to ask for less. It resumes by itself when a paper passes.",
)
INTEREST_GONE = Notice(
    "This list's interest has left your library",
    "None of its entries is there any more. Edit the list to choose another interest.",
)


def good_matches(ranking: Ranking) -> dict[str, int]:
    """The position of each paper that may be sent, by its id, best first."""
    rows = ranking.order[: ranking.cutoff].tolist()
    return {ranking.index.ids[row]: position for position, row in enumerate(rows)}


def choose_edition(
    ranking: Ranking,
    size: int,
    is_sent: Callable[[int], bool],
    is_arrival: Callable[[int], bool] = lambda _: False,
) -> list[Hit]:
    """The good matches that were not sent: those that have just arrived, and then the backlog.

    Both functions are given a paper's row in the index.
    """
    rows = ranking.order[: ranking.cutoff].tolist()
    in_turn = sorted(range(len(rows)), key=lambda position: not is_arrival(rows[position]))
    unsent = (position for position in in_turn if not is_sent(rows[position]))
    return ranking.hits_at(list(islice(unsent, size)))


def why_none(ranking: Ranking | None) -> Notice:
    """Why there is nothing to send. `ranking` is None if the list's interest is gone."""
    if ranking is None:
        return INTEREST_GONE
    if not ranking:
        return NOTHING_PASSES
    if ranking.little_fits:
        return LITTLE_FITS

    count = ranking.good
    sent = f"All {count:,} good matches have" if count > 1 else "Every good match has"
    return Notice(
        ALL_SENT,
        f"{sent} been sent, and the rest match only weakly. More come when your library or your "
        "interests change, or a source brings papers that fit.",
    )
