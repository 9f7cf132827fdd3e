"""Finding the published version of each preprint. A wrong match is worse than a miss."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from recommender.identifiers import identifier_of
from recommender.identity import (
    lookup_keys,
    nearly_same_title,
    overlap,
    title_cores,
    title_key,
    words,
)
from recommender.index.arrays import Integers, Mask, hash_codes
from recommender.index.corpus import Corpus
from recommender.index.segment import match_keys
from recommender.paper import Paper
from recommender.ranking.index import Index
from recommender.ranking.owned import close_pairs
from recommender.writing.authors import named_authors, shares_of_authors
from recommender.writing.preprints import (
    arxiv_id,
    is_preprint,
    is_preprint_doi,
    is_published,
    year_posted,
)

_ENTRIES_AT_ONCE = 1000  # bounds the memory
_MOST_CANDIDATES = 50  # for one entry, in case that a stock title has thousands
# The shares of an entry's term weights that a paper must have to be compared with it.
_TEXT_COVERED, _TITLE_COVERED = 0.4, 0.6
_MIN_ABSTRACT_WORDS = 30
# Word overlaps. One team's abstracts on one topic share up to about a third.
_SAME_ABSTRACT, _REVISED_ABSTRACT, _SIMILAR_ABSTRACT, _RELATED_ABSTRACT = 0.8, 0.6, 0.4, 0.25
_SIMILAR_TITLE, _RELATED_TITLE = 0.5, 0.2
_SHORT_TITLE_WORDS = 3
_YEARS_BEFORE = 1  # a paper of December is often posted in January
_YEARS_AFTER_SHORT_TITLE = 3


@dataclass(frozen=True)
class Match:
    position: int  # of the entry, among those that were given
    entry: Paper
    paper: Paper  # the published version
    doubt: str = ""  # why it is not applied unless the user accepts it

    @property
    def venue(self) -> str:
        return self.paper.venue or self.paper.container

    @property
    def venue_and_year(self) -> str:
        year = str(self.paper.year or "")
        return self.venue if year in self.venue else f"{self.venue}, {year}"

    @property
    def is_retitled(self) -> bool:
        """A typo or a plural does not count: the slip is as often the source's as the user's."""
        own, other = ([word[:3] for word in words(one.title)] for one in (self.entry, self.paper))
        is_slip = own == other and _differs_in_spelling(self.entry, self.paper)
        return title_key(self.entry) != title_key(self.paper) and not is_slip


@dataclass(frozen=True)
class Matches:
    """In the library's order. An entry has at most one."""

    preprints: int  # how many entries are preprints
    sure: list[Match]
    doubtful: list[Match]


class _Evidence(IntEnum):
    """What links an entry to a paper, weakest first."""

    NONE = 0
    SIMILAR = 1
    ABSTRACT = 2
    TITLE = 3
    IDENTIFIER = 4


def find_published(index: Index, entries: Sequence[Paper]) -> Matches:
    """Only the papers that share a key or rare terms with a preprint are loaded."""
    positions = [position for position, entry in enumerate(entries) if is_preprint(entry)]
    found = []
    for start in range(0, len(positions), _ENTRIES_AT_ONCE):
        part = positions[start : start + _ENTRIES_AT_ONCE]
        preprints = [_with_id(entries[position]) for position in part]
        for number, rows in sorted(_candidates(index.corpus, preprints).items()):
            papers = [index.papers[row] for row in list(rows)[:_MOST_CANDIDATES]]
            if best := _best(preprints[number], papers):
                found.append(Match(part[number], entries[part[number]], *best))
    sure = [match for match in found if not match.doubt]
    return Matches(len(positions), sure, [match for match in found if match.doubt])


def _candidates(corpus: Corpus, entries: list[Paper]) -> dict[int, dict[int, None]]:
    """For each entry's number, rows of the catalogue, those with the same key first."""

    def every(_: Integers, rows: Integers) -> Mask:
        return np.ones(len(rows), bool)

    keys = [(n, key) for n, entry in enumerate(entries) for key in match_keys(entry)]
    by_key = corpus.papers.with_keys(hash_codes(key for _, key in keys))
    terms = corpus.vectorizer.transform(entries)
    having = np.flatnonzero([bool(entry.abstract) for entry in entries])
    by_text = close_pairs(corpus, terms.full[having], _TEXT_COVERED, every)
    rows: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for number, row in (
        *((keys[position][0], row) for position, row in sorted(by_key)),
        *((int(having[number]), row) for number, row in by_text),
        *close_pairs(corpus, terms.titles, _TITLE_COVERED, every),
    ):
        rows[number][row] = None
    return rows


def _with_id(entry: Paper) -> Paper:
    number = arxiv_id(entry)
    return replace(entry, identifiers=(f"arxiv:{number}", *entry.identifiers)) if number else entry


def _best(entry: Paper, papers: list[Paper]) -> tuple[Paper, str] | None:
    """The likeliest published version, and the doubt about it if there is one."""
    linked = ((_evidence(entry, paper), paper) for paper in papers if is_published(paper))
    judged = [(link, _doubt(entry, paper, link), paper) for link, paper in linked if link]
    if not judged:
        return None
    judged.sort(key=lambda item: (bool(item[1]), -item[0], -_title_overlap(entry, item[2])))
    (evidence, doubt, paper), *others = judged
    for other_evidence, other_doubt, other in others:
        # An entry that was copied from another may still have that one's id.
        if not (doubt or other_doubt) and other_evidence >= min(evidence, _Evidence.TITLE):
            doubt = f"“{other.title}” ({other.venue or other.container}) fits as well."
    return paper, doubt


def _evidence(entry: Paper, paper: Paper) -> _Evidence:
    shared_keys = set(lookup_keys(entry)).intersection(lookup_keys(paper))
    if shared_keys:
        is_title = all(key.startswith("title:") for key in shared_keys)
        return _Evidence.TITLE if is_title else _Evidence.IDENTIFIER
    titles, abstracts = _title_overlap(entry, paper), _abstract_overlap(entry, paper)
    is_nearly_same = nearly_same_title(entry, paper)
    if not (is_nearly_same or titles >= _SIMILAR_TITLE or abstracts >= _SIMILAR_ABSTRACT):
        return _Evidence.NONE
    of_shorter, of_longer = shares_of_authors(entry, paper)
    if of_shorter <= 0.5:
        return _Evidence.NONE
    if is_nearly_same and _differs_in_spelling(entry, paper):
        return _Evidence.TITLE
    # Under a quite new title, much of an abstract can introduce a different paper.
    needed = _REVISED_ABSTRACT if titles >= _SIMILAR_TITLE else _SAME_ABSTRACT
    if abstracts >= needed and of_longer > 0.5:
        return _Evidence.ABSTRACT
    is_similar = not 0 < abstracts < _RELATED_ABSTRACT and (is_nearly_same or of_longer > 0.5)
    return _Evidence.SIMILAR if is_similar else _Evidence.NONE


def _differs_in_spelling(entry: Paper, paper: Paper) -> bool:
    """Whether titles that are nearly the same are so as wholes, and not on one side of a colon."""
    wholes = [replace(one, title=one.own_title.replace(":", " ")) for one in (entry, paper)]
    return nearly_same_title(*wholes)


def _doubt(entry: Paper, paper: Paper, evidence: _Evidence) -> str:
    if doubt := _doubt_about_authors(entry, paper):
        return doubt
    if evidence == _Evidence.IDENTIFIER:
        is_related = (
            title_key(entry) == title_key(paper)
            or _title_overlap(entry, paper) >= _RELATED_TITLE
            or _abstract_overlap(entry, paper) >= _RELATED_ABSTRACT
        )
        return "" if is_related else "The id is the same, but the title is quite different."
    if evidence == _Evidence.SIMILAR:
        return "The title differs."
    ids = arxiv_id(entry), identifier_of("arxiv", paper.identifiers)
    if all(ids):
        return f"It has another preprint, arXiv:{ids[1]}."
    if entry.doi and paper.doi and not (is_preprint_doi(entry.doi) or is_preprint_doi(paper.doi)):
        return "The entry has another DOI."
    return _doubt_about_years(entry, paper, evidence)


def _doubt_about_authors(entry: Paper, paper: Paper) -> str:
    if not (named_authors(entry) and named_authors(paper)):
        return "One of the two names no authors."
    of_shorter, _ = shares_of_authors(entry, paper)
    if not of_shorter:
        return "They have no author in common."
    return "" if of_shorter > 0.5 else "They share no more than half of their authors."


def _doubt_about_years(entry: Paper, paper: Paper, evidence: _Evidence) -> str:
    if not ((posted := year_posted(entry)) and paper.year):
        return ""
    if paper.year < posted - (_YEARS_BEFORE if evidence == _Evidence.TITLE else 0):
        return "It is older than the preprint, which may be a longer version."
    is_short = len(words(entry.title)) < _SHORT_TITLE_WORDS
    if is_short and paper.year > posted + _YEARS_AFTER_SHORT_TITLE:
        return "The title is short, and the years are far apart."
    return ""


def _title_overlap(first: Paper, second: Paper) -> float:
    left, right = (title_cores(one.own_title) or (words(one.own_title),) for one in (first, second))
    return overlap(left[0], right[0])


def _abstract_overlap(first: Paper, second: Paper) -> float:
    """Zero unless both have an abstract."""
    left, right = words(first.abstract), words(second.abstract)
    return overlap(left, right) if min(len(left), len(right)) >= _MIN_ABSTRACT_WORDS else 0
