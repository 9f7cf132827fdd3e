"""A list's next papers, kept so that an edition need not rank while nothing has changed."""

import json
import zlib
from collections.abc import Collection, Container
from dataclasses import dataclass
from itertools import islice
from typing import Any

from recommender.hit import Hit, Reasons
from recommender.index.papers import PaperTable
from recommender.ranking.ranking import Ranking
from server.instance import Instance
from server.runtime.catalog_cache import Snapshot
from server.store import feeds
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList

PAPERS_AHEAD = 50  # ten editions of the default size
_FORMAT = "shortlist"  # it is stored beside the feed's written copies


@dataclass(frozen=True)
class Shortlist:
    """Stands in for a `Ranking`, for editions that it `covers` and that have no new papers."""

    papers: PaperTable
    length: int
    little_fits: bool
    left_out: list[str]  # the ids that were excluded when it was made
    hits: dict[str, dict[str, Any]]  # by paper id, best first
    is_complete: bool  # whether no other paper fits

    def __len__(self) -> int:
        return self.length

    def covers(self, excluded: set[str], size: int) -> bool:
        return excluded.issuperset(self.left_out) and (
            self.is_complete or len(self.hits.keys() - excluded) >= size
        )

    def best_fitting(
        self, except_ids: Container[str], limit: int, new_ids: Collection[str] = ()
    ) -> list[Hit]:
        unsent = (paper_id for paper_id in self.hits if paper_id not in except_ids)
        return list(map(self._hit, islice(unsent, limit)))

    def _hit(self, paper_id: str) -> Hit:
        fields = dict(self.hits[paper_id])
        reasons = Reasons.from_record(fields.pop("reasons"))
        return Hit(paper=self.papers[self.papers.row_of[paper_id]], reasons=reasons, **fields)


def get_shortlist(
    instance: Instance,
    snapshot: Snapshot,
    library: StoredLibrary,
    paper_list: PaperList,
    excluded: set[str],
    size: int,
) -> Shortlist:
    """The stored shortlist if it covers this edition. Otherwise ranks, and stores a new one."""
    options = paper_list.options.with_default_sources(library.source_ids)
    papers, stamp = snapshot.index.papers, instance.rankings.stamp(snapshot, library, options)
    with instance.database.read_once() as db:
        body = feeds.find_copy(db, paper_list.id, _FORMAT, stamp)
    if body:
        stored = Shortlist(papers, **json.loads(zlib.decompress(body)))
        if stored.covers(excluded, size):
            return stored
    ranking = instance.rankings.get(snapshot, library, options, in_background=True).ranking
    record = _record(ranking, excluded, size + PAPERS_AHEAD)
    if instance.rankings.stamp(snapshot, library, options) == stamp:  # no mark came meanwhile
        body = zlib.compress(json.dumps(record).encode())
        with instance.database.write(library.id) as db:
            feeds.save_copy(db, paper_list.id, _FORMAT, stamp, body)
    return Shortlist(papers, **record)


def _record(ranking: Ranking, excluded: set[str], limit: int) -> dict[str, Any]:
    hits = {
        hit.paper.id: {
            "rank": hit.rank,
            "score": hit.score,
            "strength": hit.strength,
            "interest": hit.interest,
            "reasons": hit.reasons.to_record(),
        }
        for hit in ranking.best_fitting(excluded, limit)
    }
    return {
        "length": len(ranking),
        "little_fits": ranking.little_fits,
        "left_out": list(excluded),
        "hits": hits,
        "is_complete": len(hits) < limit,
    }
