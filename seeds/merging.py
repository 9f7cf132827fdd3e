"""Records from several sources to one record for each paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from recommender.identity import WorkFinder, lookup_keys, nearly_same, overlap, words
from recommender.paper import Paper

_RARE_WORDS = 12
_CANDIDATES = 5
_RETITLED = 0.3  # the share of title words left, where the venue and all the authors agree


@dataclass
class Work:
    """The records of one paper."""

    records: list[Paper] = field(default_factory=list)
    lists: set[int] = field(default_factory=set)  # which of the merged lists gave them

    @property
    def paper(self) -> Paper:
        """The publisher's record if there is one, filled from the others."""
        ordered = sorted(self.records, key=lambda record: (not record.own_title, not record.pages))
        return reduce(Paper.filled_from, ordered)

    @property
    def aliases(self) -> list[str]:
        """The names under which the paper is known again after its sources change."""
        return list(dict.fromkeys(alias for record in self.records for alias in _aliases(record)))


def _aliases(record: Paper) -> list[str]:
    *identifiers, title = lookup_keys(record)
    author = "".join(words(record.authors[0].family)) if record.authors else ""
    return [*identifiers, f"{title[:300]}/{author[:60]}"]


def merge(lists: Iterable[list[Paper]]) -> list[Work]:
    """Exact matches are made first, so that a loose match cannot take a paper that has one."""
    works: list[Work] = []
    for number, papers in enumerate(lists):
        known = len(works)
        finder = WorkFinder()
        for known_place, work in enumerate(works):
            for record in work.records:
                finder.add(known_place, record)
        for paper in papers:
            place = finder.find(paper)
            if place is None:
                place = len(works)
                works.append(Work())
            works[place].records.append(paper)
            works[place].lists.add(number)
            finder.add(place, paper)
        if known or not all(paper.own_title for paper in papers):
            works = _with_revisions_joined(works, known)
    return works


def _with_revisions_joined(works: list[Work], known: int) -> list[Work]:
    """Join each work from `known` on to an earlier one of which it is a version."""
    if len(works) == known:
        return works
    kept: list[Work] = []
    places_with: defaultdict[str, list[int]] = defaultdict(list)
    for place, work in enumerate(works):
        vocabulary = _vocabulary(work)
        candidates = _candidates(vocabulary, places_with) if place >= known else []
        if earlier := next((kept[one] for one in candidates if _is_version(kept[one], work)), None):
            earlier.records += work.records
            earlier.lists |= work.lists
            continue
        for word in vocabulary:
            places_with[word].append(len(kept))
        kept.append(work)
    return kept


def _vocabulary(work: Work) -> set[str]:
    return {
        word
        for record in work.records
        for text in (record.own_title, record.abstract, *(one.name for one in record.authors))
        for word in words(text)
    }


def _candidates(vocabulary: set[str], places_with: dict[str, list[int]]) -> list[int]:
    shared = sorted((len(places_with[word]), word) for word in vocabulary if word in places_with)
    votes = Counter(place for _, word in shared[:_RARE_WORDS] for place in places_with[word])
    return [place for place, _ in votes.most_common(_CANDIDATES)]


def _is_version(earlier: Work, later: Work) -> bool:
    first, second = earlier.paper, later.paper
    if first.own_title and second.own_title and earlier.lists & later.lists:
        return False  # a source that lists both knows them to be two
    return nearly_same(first, second) or _is_retitled(first, second)


def _is_retitled(first: Paper, second: Paper) -> bool:
    def families(paper: Paper) -> list[list[str]]:
        return [words(author.family)[-1:] for author in paper.authors]

    return (
        bool(first.venue and first.authors)
        and first.venue == second.venue
        and families(first) == families(second)
        and overlap(words(first.title), words(second.title)) >= _RETITLED
    )
