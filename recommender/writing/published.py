"""Finding the published version of each preprint. A wrong match is worse than a miss."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from recommender.identifiers import identifier_of
from recommender.identity import (
    Likeness,
    author_shares,
    is_workshop,
    likeness,
    lookup_keys,
    named_authors,
    same_outlet,
    same_paper,
    title_key,
    versions_of,
    words,
)
from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.preprints import (
    arxiv_id,
    is_preprint,
    is_preprint_doi,
    is_published,
    outside_id,
    preprint_doi,
    year_posted,
)

_ENTRIES_AT_ONCE = 1000  # bounds the memory
_MOST_CANDIDATES = 50  # for one entry, in case that a stock title has thousands
_CLOSEST_TITLES = 3
_SHORT_TITLE_WORDS = 3
_YEARS_BEFORE = 1  # a paper of December is often posted in January
_YEARS_AFTER_SHORT_TITLE = 3


@dataclass(frozen=True)
class Match:
    position: int  # of the entry, among those that were given
    entry: Paper
    paper: Paper  # the published version
    doubt: str = ""  # why it is not applied unless the user accepts it
    others: tuple[Paper, ...] = ()  # versions that fit as well

    @property
    def venue(self) -> str:
        return self.paper.venue or self.paper.container

    @property
    def venue_and_year(self) -> str:
        return venue_and_year(self.paper)

    @property
    def is_retitled(self) -> bool:
        """A typo or a plural does not count: the slip is as often the source's as the user's."""
        own, other = ([word[:3] for word in words(one.title)] for one in (self.entry, self.paper))
        is_slip = own == other and _title_likeness(self.entry, self.paper) >= Likeness.REVISED
        return title_key(self.entry) != title_key(self.paper) and not is_slip

    @property
    def choices(self) -> dict[str, Paper]:
        """Each version, by the value that accepts it: "KEY", or "KEY=VENUE" if it has others."""
        key = self.entry.citation_key
        if not self.others:
            return {key: self.paper}
        return {f"{key}={venue_and_year(one)}": one for one in (self.paper, *self.others)}

    def accepted(self, values: Collection[str]) -> "Match | None":
        """This match as the user accepted it. Part of a venue is enough; none means the first."""
        for value in values:
            key, _, venue = value.partition("=")
            versions = [self.paper, *self.others] if key == self.entry.citation_key else []
            named = [one for one in versions if venue.lower() in venue_and_year(one).lower()]
            exact = [one for one in named if venue == venue_and_year(one)]
            if paper := next(iter(exact + named), None):
                others = tuple(one for one in versions if one is not paper)
                return replace(self, paper=paper, doubt="", others=others)
        return None


@dataclass(frozen=True)
class Matches:
    """In the library's order. A preprint is in exactly one of the lists."""

    sure: list[Match]
    doubtful: list[Match]
    unmatched: dict[int, Paper]  # by position

    @property
    def preprints(self) -> int:
        return len(self.sure) + len(self.doubtful) + len(self.unmatched)

    @property
    def can_be_looked_up(self) -> bool:
        return any(map(outside_id, self.unmatched.values()))


def venue_and_year(paper: Paper) -> str:
    venue, year = paper.venue or paper.container, str(paper.year or "")
    return venue if year in venue else f"{venue}, {year}"


def find_published(index: CatalogIndex, entries: Sequence[Paper]) -> Matches:
    """Only the papers that share a key or rare terms with a preprint are loaded."""
    positions = [position for position, entry in enumerate(entries) if is_preprint(entry)]
    matches = Matches([], [], {})
    for start in range(0, len(positions), _ENTRIES_AT_ONCE):
        part = positions[start : start + _ENTRIES_AT_ONCE]
        candidates = _candidates(index, [_with_id(entries[position]) for position in part])
        for number, position in enumerate(part):
            rows = list(candidates.get(number, ()))[:_MOST_CANDIDATES]
            match = _best(position, entries[position], [index.papers[row] for row in rows])
            if match:
                (matches.doubtful if match.doubt else matches.sure).append(match)
            else:
                matches.unmatched[position] = entries[position]
    return matches


def with_looked_up(matches: Matches, records: Mapping[str, Paper]) -> Matches:
    """Also match the publishers' `records`, which are by `outside_id`. The same rules decide."""
    found, unmatched = [*matches.sure, *matches.doubtful], {}
    for position, entry in matches.unmatched.items():
        if (paper := records.get(outside_id(entry))) and is_published(paper):
            doubt = "The look-up links the two, but they have little in common."
            found.append(_best(position, entry, [paper]) or Match(position, entry, paper, doubt))
        else:
            unmatched[position] = entry
    found.sort(key=lambda match: match.position)
    sure = [match for match in found if not match.doubt]
    return Matches(sure, [match for match in found if match.doubt], unmatched)


def _candidates(index: CatalogIndex, entries: list[Paper]) -> dict[int, dict[int, None]]:
    """For each entry's number, rows of the catalogue, those with the same key first."""
    titles = index.vectorize([Paper(title=entry.own_title) for entry in entries])
    numbers, by_title = index.neighbours(titles, _CLOSEST_TITLES).nonzero()
    rows: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for number, row in (
        *index.candidates(entries),
        *zip(numbers.tolist(), by_title.tolist(), strict=True),
    ):
        rows[number][row] = None
    return rows


def _with_id(entry: Paper) -> Paper:
    number = arxiv_id(entry)
    return replace(entry, identifiers=(f"arxiv:{number}", *entry.identifiers)) if number else entry


def _best(position: int, entry: Paper, papers: list[Paper]) -> Match | None:
    """The likeliest published version, and the doubt about it if there is one."""
    preprint = _with_id(entry)
    versions = (one for paper in papers for one in versions_of(paper) if is_published(one))
    judged = [
        (_doubt(preprint, paper, level), level, paper)
        for paper in versions
        if (level := likeness(preprint, paper, Likeness.SIMILAR))
        or title_key(preprint) == title_key(paper)  # a source's authors may be wrong
    ]
    if not judged:
        return None
    judged.sort(key=lambda item: (bool(item[0]), -item[1], is_workshop(item[2])))
    (doubt, level, paper), *rest = judged
    # An entry that was copied from another may still have that one's id, so an id wins no tie.
    others = tuple(
        other
        for other_doubt, other_level, other in rest
        if (other_doubt, other_level) == (doubt, level)
        or (not other_doubt and _title_likeness(entry, other) >= Likeness.REVISED)
        if not (same_outlet(paper, other) and title_key(paper) == title_key(other))
    )
    if others and not doubt:
        doubt = f"“{others[0].title}” ({venue_and_year(others[0])}) fits as well."
    return Match(position, entry, paper, doubt, others)


def _doubt(entry: Paper, paper: Paper, level: Likeness) -> str:
    if doubt := _doubt_about_authors(entry, paper):
        return doubt
    if not set(lookup_keys(entry)[:-1]).isdisjoint(lookup_keys(paper)):  # an id
        own, other = (replace(one, doi="", identifiers=()) for one in (entry, paper))
        is_related = same_paper(own, other, Likeness.RELATED)
        return "" if is_related else "The id is the same, but the title is quite different."
    if level < Likeness.REVISED and title_key(entry) != title_key(paper):
        return "The title differs."
    ids = arxiv_id(entry), identifier_of("arxiv", paper.identifiers)
    if all(ids):
        return f"It has another preprint, arXiv:{ids[1]}."
    if entry.doi and paper.doi and not (preprint_doi(entry) or is_preprint_doi(paper.doi)):
        return "The entry has another DOI."
    return _doubt_about_years(entry, paper)


def _title_likeness(first: Paper, second: Paper) -> Likeness:
    """Of the titles alone."""
    own, other = (Paper(title=one.title, authors=first.authors) for one in (first, second))
    return likeness(own, other)


def _doubt_about_authors(entry: Paper, paper: Paper) -> str:
    if not (named_authors(entry) and named_authors(paper)):
        return "One of the two names no authors."
    of_shorter, _ = author_shares(entry, paper)
    if not of_shorter:
        return "They have no author in common."
    return "" if of_shorter > 0.5 else "They share no more than half of their authors."


def _doubt_about_years(entry: Paper, paper: Paper) -> str:
    if not ((posted := year_posted(entry)) and paper.year):
        return ""
    has_same_title = _title_likeness(entry, paper) >= Likeness.REVISED
    if paper.year < posted - (_YEARS_BEFORE if has_same_title else 0):
        return "It is older than the preprint, which may be a longer version."
    is_short = len(words(entry.title)) < _SHORT_TITLE_WORDS
    if is_short and paper.year > posted + _YEARS_AFTER_SHORT_TITLE:
        return "The title is short, and the years are far apart."
    return ""
