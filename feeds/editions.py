"""What an edition holds."""

from dataclasses import dataclass

from recommender.hit import Hit
from recommender.ranking.ranking import Ranking

FIRST_EDITION_SIZE = 20


@dataclass(frozen=True)
class Notice:
    """Sent in place of papers, so that a feed is never quiet without a reason."""

    title: str
    text: str


RAN_DRY = Notice(
    "bibscout has no more papers that fit your library",
    "What is left matches only weakly, so this feed pauses here. It resumes by itself when "
    "your library changes or the catalogue gains papers that fit.",
)


def choose_edition(ranking: Ranking, sent: set[str], size: int) -> list[Hit]:
    """The best papers that are neither weak matches nor sent. The first edition is larger."""
    return ranking.best_fitting(sent, size if sent else FIRST_EDITION_SIZE)
