"""New: the papers that a list has sent and its owner has not dealt with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby

import numpy as np

from feeds.editions import Notice, good_matches
from server.cache import Recommendations
from server.instance import Instance
from server.services.editions import feed_status, is_dealt_with
from server.services.paging import Card, Page, Paging, cards_of, page_of
from server.services.schedules import EditionSettings
from server.store import catalog, editions
from server.store.editions import SentPaper
from server.store.lists import PaperList


@dataclass(frozen=True)
class Day:
    date: date
    cards: list[Card]


@dataclass(frozen=True)
class Inbox:
    page: Page
    days: list[Day]  # the page's papers, under the day that they came
    today: date
    sent_at: dict[str, datetime]  # of every paper, on all pages
    arrivals: set[str]  # those that had just come from their source
    last_cleared: list[str]  # the ids for undoing the latest Done
    next_at: datetime
    waiting: int  # how many good matches are still to send
    notice: Notice | None  # why there are none

    @property
    def paper_ids(self) -> list[str]:
        return list(self.sent_at)


def get_inbox(
    instance: Instance,
    ranked: Recommendations,
    paper_list: PaperList,
    paging: Paging,
    as_of: datetime | None = None,
) -> Inbox:
    """Newest edition first. Papers marked after `as_of` stay, so that no page skips any."""
    sent = _shown_papers(instance, paper_list)
    new = _new(sent, ranked, as_of)
    zone = EditionSettings.of(paper_list.options, instance.settings).zone
    sent_at = {paper.paper_id: paper.shown_at.astimezone(zone) for paper in new if paper.shown_at}
    ids = list(sent_at)

    page = page_of(
        len(ids), paging, lambda start, stop: _cards(instance, ranked, paper_list, ids[start:stop])
    )
    by_day = groupby(page.cards, lambda card: sent_at[card.paper.id].date())
    status = feed_status(instance, paper_list, ranked)
    return Inbox(
        page=page,
        days=[Day(day, list(cards)) for day, cards in by_day],
        today=instance.now().astimezone(zone).date(),
        sent_at=sent_at,
        arrivals={paper.paper_id for paper in new if paper.is_arrival},
        last_cleared=_last_cleared(sent, ranked),
        next_at=paper_list.next_due_at.astimezone(zone),
        waiting=status.waiting,
        notice=status.quiet,
    )


def count_new(instance: Instance, ranked: Recommendations, paper_list: PaperList) -> int:
    return len(_new(_shown_papers(instance, paper_list), ranked))


def new_counts(instance: Instance, library_id: str) -> dict[str, int]:
    """By list id. It ranks nothing, so it also counts papers that have joined the library."""
    with instance.database.read() as db:
        return editions.count_new(db, library_id)


def _shown_papers(instance: Instance, paper_list: PaperList) -> list[SentPaper]:
    with instance.database.read() as db:
        sent = editions.sent_papers(db, paper_list.id)
    return [paper for paper in sent.values() if paper.shown_at]


def _new(
    sent: list[SentPaper], ranked: Recommendations, as_of: datetime | None = None
) -> list[SentPaper]:
    uncleared = (paper for paper in sent if not paper.cleared_at)
    return [paper for paper in uncleared if not is_dealt_with(ranked, paper.paper_id, as_of)]


def _last_cleared(sent: list[SentPaper], ranked: Recommendations) -> list[str]:
    times = {
        paper.paper_id: paper.cleared_at
        for paper in sent
        if paper.cleared_at and not is_dealt_with(ranked, paper.paper_id)
    }
    latest = max(times.values(), default=None)
    return [paper_id for paper_id, time in times.items() if time == latest]


def _cards(
    instance: Instance, ranked: Recommendations, paper_list: PaperList, ids: list[str]
) -> list[Card]:
    """A good match has today's reasons, as in All. Any other has those that it was sent with."""
    good = good_matches(ranked.ranking)
    positions = [good[paper_id] for paper_id in ids if paper_id in good]
    cards = {card.paper.id: card for card in cards_of(ranked, ranked.ranking.hits_at(positions))}

    others = [paper_id for paper_id in ids if paper_id not in cards]
    with instance.database.read() as db:
        papers = catalog.papers_by_id(db, others)
        hits = editions.hits_as_sent(db, paper_list.id, others)
    for paper_id in others:
        hit = replace(hits[paper_id], paper=papers[paper_id])
        cards[paper_id] = Card(hit.paper, ranked.marks.get(paper_id), hit)
    return [cards[paper_id] for paper_id in ids]


def clear(instance: Instance, paper_list: PaperList, paper_ids: Iterable[str]) -> list[str]:
    """Take papers out of New without marking them. Returns the ids of those that were there."""
    return _set_cleared(instance, paper_list, paper_ids, instance.now())


def restore(instance: Instance, paper_list: PaperList, paper_ids: Iterable[str]) -> list[str]:
    """Undo `clear`. Returns the ids of the papers that had been cleared."""
    return _set_cleared(instance, paper_list, paper_ids, None)


def _set_cleared(
    instance: Instance, paper_list: PaperList, paper_ids: Iterable[str], at: datetime | None
) -> list[str]:
    wanted = set(paper_ids)
    with instance.database.write(paper_list.library_id) as db:
        changed = [
            paper.paper_id
            for paper in editions.sent_papers(db, paper_list.id).values()
            if bool(paper.cleared_at) != bool(at)
            and not wanted.isdisjoint((paper.paper_id, paper.sent_as))
        ]
        editions.set_cleared(db, paper_list.id, changed, at)
    return changed


def seen_ids(instance: Instance, paper_list: PaperList) -> set[str]:
    """The papers that were cleared from New."""
    with instance.database.read() as db:
        sent = editions.sent_papers(db, paper_list.id)
    return {paper_id for paper_id, paper in sent.items() if paper.cleared_at}


def by_arrival(ranked: Recommendations, paging: Paging) -> Page:
    """The good matches and then the rest, each with the latest arrivals first."""
    ranking, origins = ranked.ranking, ranked.catalog.origins
    ids = ranked.catalog.index.ids
    times = [origins[ids[row]].first_seen_at.timestamp() for row in ranking.order.tolist()]
    is_weak = np.ones(len(times), bool)
    is_weak[list(good_matches(ranking).values())] = False
    positions = np.lexsort((np.negative(times), is_weak))

    def cards(start: int, stop: int) -> list[Card]:
        return cards_of(ranked, ranking.hits_at(positions[start:stop].tolist()))

    return replace(page_of(len(times), paging, cards), cutoff=int((~is_weak).sum()))
