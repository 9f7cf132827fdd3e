"""Merging the records of several sources into one record for each paper.

A record affects only those that it is linked to, directly or through others: by an exact key, or
by a blocking key and `resembles`. So merging the records that are linked to a change gives the
same papers as merging everything.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from hashlib import blake2b
from itertools import combinations
from operator import attrgetter

from recommender.identifiers import identifier_of
from recommender.identity import (
    Likeness,
    PaperFinder,
    lookup_keys,
    merged_with,
    name_key,
    overlap,
    pair_authors,
    same_paper,
    title_cores,
    title_key,
    words,
)
from recommender.paper import Paper
from seeds.sources import is_on_preprint_server

SourcePart = tuple[int, str]  # a source's id, and the name of one of its parts
RecordId = tuple[int, str, int]  # a part, and a position in it

_MAX_ALIAS_LENGTH = 400  # PostgreSQL cannot index a long text
_MAX_TITLE_LENGTH = 300
_SHINGLE_WORDS = 3
_MIN_WORD_LENGTH = 5  # shorter words make phrases that unrelated abstracts share
_SHINGLES_KEPT = 6

MAX_BLOCK_SIZE = 20  # a blocking key that more records have is a stock phrase, and is ignored


@dataclass(eq=False)
class Record:
    """A source's record of a paper, with the keys by which other records of it are found.

    The keys are stored. After a change to how they are made, a migration must make them again.
    """

    paper: Paper
    part: SourcePart
    position: int  # in its part; there can be gaps
    paper_id: str | None = None  # of the stored paper that it belongs to

    @property
    def id(self) -> RecordId:
        return (*self.part, self.position)

    @property
    def precedence(self) -> tuple[bool, SourcePart, int]:
        return is_on_preprint_server(self.paper), self.part, self.position

    @cached_property
    def aliases(self) -> list[str]:
        """Its identifiers and, last, its title with its first author."""
        *identifiers, title = lookup_keys(self.paper)
        author = "".join(words(self.paper.authors[0].family)) if self.paper.authors else ""
        return [
            *(key[:_MAX_ALIAS_LENGTH] for key in identifiers),
            f"{title[:_MAX_TITLE_LENGTH]}/{author[:60]}",
        ]

    @cached_property
    def exact_keys(self) -> tuple[int, ...]:
        """Hashes of its identifiers and its title."""
        *identifiers, title_and_author = self.aliases
        return tuple(map(_hash, [*identifiers, title_and_author.rpartition("/")[0]]))

    @cached_property
    def blocking_keys(self) -> tuple[int, ...]:
        """Hashes of which a revised version is likely to share one, and another paper none."""
        paper = self.paper
        # A typo is forgiven only after a word's second letter.
        keys = [" ".join([word[:2] for word in core]) for core in title_cores(paper.own_title)]
        if team := " ".join(_family_names(paper)):
            # Many papers have one Wang as their author, but few at one venue.
            keys.append(f"by:{team}:{paper.venue if len(paper.authors) == 1 else ''}")
            keys.append(f"first:{' '.join(name_key(paper.authors[0]))}")
        return tuple(set(map(_hash, [*keys, *_min_hash_shingles(paper.abstract)])))

    @property
    def keys(self) -> set[int]:
        return {*self.exact_keys, *self.blocking_keys}


def _family_names(paper: Paper) -> list[str]:
    return [name_key(author)[1] for author in paper.authors]


def _min_hash_shingles(text: str) -> list[str]:
    """Sample runs of words, so that two texts tend to pick the same ones of those they share."""
    long_words = [word for word in words(text) if len(word) >= _MIN_WORD_LENGTH]
    runs = zip(*(long_words[start:] for start in range(_SHINGLE_WORDS)), strict=False)
    shingles = dict.fromkeys(map(str.encode, map(" ".join, runs)))
    return [shingle.decode() for shingle in sorted(shingles, key=zlib.crc32)[:_SHINGLES_KEPT]]


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)


@dataclass(eq=False)
class MergedPaper:
    """The records of one paper, by precedence."""

    records: list[Record]

    @property
    def parts(self) -> set[SourcePart]:
        return {record.part for record in self.records}

    @property
    def paper_ids(self) -> list[str]:
        """The stored papers that its records belong to."""
        return [record.paper_id for record in self.records if record.paper_id]

    @cached_property
    def aliases(self) -> list[str]:
        """The keys by which the paper's id is found again after its sources change."""
        return list(dict.fromkeys(alias for record in self.records for alias in record.aliases))

    @cached_property
    def paper(self) -> Paper:
        """The publisher's record, filled from the conference's and then from the preprint."""
        ordered = sorted(
            (record.paper for record in self.records),
            key=lambda paper: (not paper.own_title, is_on_preprint_server(paper), not paper.pages),
        )
        paper = reduce(merged_with, ordered)
        fullest = max(ordered, key=lambda paper: len(paper.abstract))
        if len(fullest.abstract) > 2 * len(paper.abstract):  # a journal's feed gives a teaser
            paper = replace(paper, abstract=fullest.abstract, markup=fullest.markup)
        if not (is_on_preprint_server(paper) or paper.date_added or paper.citation_key):
            return paper
        published = is_on_preprint_server(paper) and paper.container
        venue = "" if published else paper.venue
        return replace(paper, date_added="", citation_key="", venue=venue)


class _Grouping:
    """Records grouped into papers, which can be joined."""

    def __init__(self, papers: Iterable[MergedPaper]) -> None:
        self.paper_of = {record: merged for merged in papers for record in merged.records}

    @property
    def papers(self) -> list[MergedPaper]:
        return list(dict.fromkeys(self.paper_of.values()))

    def join(self, first: Record, second: Record) -> None:
        records = {*self.paper_of[first].records, *self.paper_of[second].records}
        joined = MergedPaper(sorted(records, key=attrgetter("precedence")))
        self.paper_of.update(dict.fromkeys(records, joined))


def merge(lists: Iterable[list[Paper]]) -> list[MergedPaper]:
    """Group the papers of several lists."""
    return merge_records(
        Record(paper, (number, ""), position)
        for number, papers in enumerate(lists)
        for position, paper in enumerate(papers)
    )


def merge_records(
    records: Iterable[Record], ignored_keys: Container[int] = ()
) -> list[MergedPaper]:
    """Make exact matches first, so that a fuzzy match cannot take a paper that has one."""
    ordered = sorted(records, key=attrgetter("precedence"))
    grouping = _Grouping(_exact_matches(ordered))
    for pair in _declared_versions(ordered):
        grouping.join(*pair)
    for first, second in _similar_pairs(grouping, ignored_keys):
        if _is_version(grouping.paper_of[first], grouping.paper_of[second]):
            grouping.join(first, second)
    return grouping.papers


def resembles(first: Record, second: Record) -> bool:
    """Whether two records may be versions of one paper, though title and identifiers differ."""
    if first.part == second.part and first.paper.own_title and second.paper.own_title:
        return False  # two entries of one source are two papers
    first, second = sorted((first, second), key=attrgetter("precedence"))
    return _are_alike(first.paper, second.paper)


def shared_aliases(papers: Iterable[MergedPaper]) -> set[str]:
    """Return the aliases that several papers have, such as a book's DOI. They identify none."""
    claims = Counter(alias for merged in papers for alias in merged.aliases)
    return {alias for alias, count in claims.items() if count > 1}


def rejoin(papers: list[MergedPaper], id_by_alias: Mapping[str, str]) -> list[MergedPaper]:
    """Join the papers that were once one paper, unless one part lists both.

    A preprint can be rewritten until nothing but its history links it to the published paper.
    """
    shared = shared_aliases(papers)
    grouping = _Grouping(papers)
    first_with_id: dict[str, Record] = {}
    for merged in papers:
        record = merged.records[0]
        aliased = (id_by_alias.get(alias) for alias in merged.aliases if alias not in shared)
        for paper_id in filter(None, [*merged.paper_ids, *aliased]):
            first = first_with_id.setdefault(paper_id, record)
            if not grouping.paper_of[first].parts & grouping.paper_of[record].parts:
                grouping.join(first, record)
    return grouping.papers


def _exact_matches(records: list[Record]) -> list[MergedPaper]:
    finder = PaperFinder()
    papers: list[MergedPaper] = []
    for record in records:
        number = finder.find(record.paper)
        if number is None:
            number = len(papers)
            papers.append(MergedPaper([]))
        papers[number].records.append(record)
        finder.add(number, record.paper)
    return papers


def _declared_versions(records: list[Record]) -> Iterator[tuple[Record, Record]]:
    """Pair each record with the one whose DOI it names, whatever their titles and authors."""
    by_doi = {f"doi:{record.paper.doi.lower()}": record for record in records if record.paper.doi}
    for record in records:
        for identifier in record.paper.identifiers:
            if identifier in by_doi and identifier != f"doi:{record.paper.doi.lower()}":
                yield record, by_doi[identifier]


def _similar_pairs(
    grouping: _Grouping, ignored_keys: Container[int]
) -> list[tuple[Record, Record]]:
    """Return the records of different papers that share a blocking key and resemble each other."""
    paper_of = grouping.paper_of
    if len({record.part for record in paper_of}) == 1 and all(r.paper.own_title for r in paper_of):
        return []  # spares making the keys
    sizes = Counter(key for record in paper_of for key in record.blocking_keys)
    blocks = defaultdict(list)
    for record in sorted(paper_of, key=attrgetter("precedence")):
        for key in record.blocking_keys:
            if 1 < sizes[key] <= MAX_BLOCK_SIZE and key not in ignored_keys:
                blocks[key].append(record)
    candidates = {
        (first, second)
        for block in blocks.values()
        for first, second in combinations(block, 2)
        if paper_of[first] is not paper_of[second]
    }
    return sorted((pair for pair in candidates if resembles(*pair)), key=_most_similar_first)


def _most_similar_first(pair: tuple[Record, Record]) -> tuple[object, ...]:
    texts = (words(f"{record.paper.own_title} {record.paper.abstract}") for record in pair)
    return -overlap(*texts), *(record.precedence for record in pair)


def _is_version(first: MergedPaper, second: MergedPaper) -> bool:
    """Compare two papers by all that their records say."""
    if first.paper.own_title and second.paper.own_title and first.parts & second.parts:
        return False
    return first is not second and _are_alike(first.paper, second.paper)


def _are_alike(first: Paper, second: Paper) -> bool:
    if all(identifier_of("arxiv", paper.identifiers) for paper in (first, second)):
        return False  # equal ids would have been an exact match
    if is_on_preprint_server(first) and first.venue == second.venue:
        return False  # likewise for any other preprint server
    return same_paper(first, second, Likeness.VERSION) or _is_retitled(first, second)


def _is_retitled(first: Paper, second: Paper) -> bool:
    return (
        bool(first.venue and first.authors)
        and first.venue == second.venue
        and _family_names(first) == _family_names(second)
        and same_paper(first, second, Likeness.RELATED)
    )


def find_title_changes(before: Collection[Paper], after: Collection[Paper]) -> dict[Paper, Paper]:
    """Map each retitled record in `after` to its version in `before`."""
    old_titles = set(map(title_key, set(before) - set(after)))
    new_titles = set(map(title_key, set(after) - set(before)))
    changes: dict[Paper, Paper] = {}
    for field in ("url", "citation_key"):
        old_by_value, new_by_value = _by_unique_value(before, field), _by_unique_value(after, field)
        pairs = [
            (old, new)
            for value, old in old_by_value.items()
            if (new := new_by_value.get(value)) and new.title != old.title
        ]
        replaced = [
            (old, new)
            for old, new in pairs
            if title_key(old) not in new_titles and title_key(new) not in old_titles
        ]
        # A value that passed from one listed paper to another shows that the file was renumbered.
        is_stable = all(title_key(old) == title_key(new) for old, new in set(pairs) - set(replaced))
        for old, new in replaced:
            # Some formats have no keys, and neither have records stored by version 0.1.0.
            same_entry = field == "url" and is_stable and old.citation_key in ("", new.citation_key)
            if _is_same_entry(old, new, has_same_address=same_entry):
                changes.setdefault(new, old)
    return changes


def _by_unique_value(records: Collection[Paper], field: str) -> dict[str, Paper]:
    value_of = attrgetter(field)
    counts = Counter(filter(None, map(value_of, records)))
    return {value_of(record): record for record in records if counts[value_of(record)] == 1}


def _is_same_entry(old: Paper, new: Paper, *, has_same_address: bool) -> bool:
    """Where both records have identifiers, those decide."""
    if all(record.doi or record.identifiers for record in (old, new)):
        return False
    if not has_same_address:
        return same_paper(old, new, Likeness.RELATED)
    return not (old.authors and new.authors) or bool(pair_authors(old.authors, new.authors))


def left_out(before: Collection[Paper], after: Collection[Paper]) -> list[Paper]:
    """Return the records in `before` of which `after` has no version, not even a revised one."""
    revised = set(find_title_changes(before, after).values())
    gone, came = set(before) - set(after) - revised, set(after) - set(before)
    if not gone:
        return []
    titles = set(map(title_key, after))
    gone_in_order = [paper for paper in before if paper in gone and title_key(paper) not in titles]
    return [
        record.paper
        for merged in merge([gone_in_order, [paper for paper in after if paper in came]])
        if merged.parts == {(0, "")}
        for record in merged.records
    ]
