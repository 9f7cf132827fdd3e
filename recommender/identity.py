"""Deciding whether two records are one paper, and two names one person.

`same_paper` and `same_person` are the only places that decide. A caller passes the least likeness
that it accepts, by what a mistake would cost it. The keys here only find the pairs to compare.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property, lru_cache

from anyascii import anyascii

from recommender.paper import Author, Paper
from recommender.preprints import is_preprint_doi, is_published
from recommender.text.cleaning import fold


class Likeness(IntEnum):
    """How alike two records are, weakest first."""

    DIFFERENT = 0
    RELATED = 1  # an author and some text in common: enough beside, say, the same address
    SIMILAR = 2  # most authors and much text in common: a person must check
    LIKELY = 3  # the same id or long title, but the rest disagrees: enough to leave a paper out
    VERSION = 4  # a revised abstract, or the same title on one side of a colon: enough to merge
    REVISED = 5  # the same authors, and a title or abstract that hardly changed: enough to cite
    SAME = 6  # the same id or title, and nothing that disagrees


class NameLikeness(IntEnum):
    """How alike two names are, weakest first. Each line has an example."""

    DIFFERENT = 0
    FAMILY = 1  # Tove Ash, Ola Ash
    INITIAL = 2  # Durk Kingma, Diederik Kingma
    VARIANT = 3  # Alex Ash, Alexander Ash; Xinyu Li, Li Xinyu
    COMPATIBLE = 4  # T. Ash, Tove Ash; Ash, Tove Ash
    FULL = 5  # Tove Ash, Tove B. Ash; Yuanzhi Li, Yuan-Zhi Li


_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(
    ord(chr(code).lower()) if chr(code).isalnum() else 32 for code in range(128)
).ljust(256)
# "C" and "C++" are different subjects; other punctuation is a matter of style.
_NOT_IN_KEY = re.compile(r"[^\w+#]+|_")
_ASCII_NOT_IN_KEY = bytes(code for code in range(128) if _NOT_IN_KEY.match(chr(code)))
_STOP_WORDS = frozenset("a an the of for in on to and via with using by towards toward".split())
_NUMBERING = re.compile(r"v?\d+|[ivx]{1,4}|part")

_COMPARED_PER_KEY = 20  # avoids quadratic time when thousands of entries share a title
_COMPARED_AUTHORS = 100  # each with each; a collaboration has thousands
_GENERIC_TITLE_WORDS, _MIN_TITLE_WORDS, _DISTINCT_TITLE_WORDS = 2, 3, 6
_MIN_ABSTRACT_WORDS, _LONG_ABSTRACT_WORDS = 30, 60
_TYPO_SIMILARITY, _TYPO_SIMILARITY_WITH_AUTHORS = 0.95, 0.88
# Word overlaps. Unrelated abstracts on one topic share up to a quarter, and one team's a third.
_COPIED_ABSTRACT, _REVISED_ABSTRACT, _SIMILAR_ABSTRACT, _REWRITTEN_ABSTRACT = 0.8, 0.6, 0.4, 0.25
_SIMILAR_TITLE, _RELATED_TITLE = 0.5, 0.25

# The first half of "Yu-Xiang" keeps its hyphen, so that it differs from the name "Yu".
_NAME_WORD = re.compile(r"[a-z\d]{2,}-(?=[a-z])|[a-z\d]+")
_UMLAUT = re.compile(r"(?<=[aou])(?<![xy]u)e(?=[a-z]{2})")  # Mueller, but not Xuefeng
_JOINED_INITIALS = re.compile(r"\b([A-Z])([A-Z])\b")
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})

_OUTLET_FIELDS = (
    "kind year published url pdf_url doi container issn editors publisher series volume issue "
    "pages venue"
).split()
_NOT_IN_OUTLET_NAME = re.compile(r"proc(?:eedings)?|the|of|on|in|and|\d+(?:st|nd|rd|th)?")

Words = tuple[str, ...]


# Text


def words(text: str) -> list[str]:
    """The words of a text, without case or accents."""
    if text.isascii():  # several times faster
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(fold(text))


def overlap(first: Iterable[str], second: Iterable[str]) -> float:
    """The Jaccard index of two sets of words."""
    left, right = frozenset(first), frozenset(second)
    shared = len(left & right)
    return shared / (len(left) + len(right) - shared) if shared else 0.0


# People


def same_person(
    first: Author, second: Author, at_least: NameLikeness = NameLikeness.COMPATIBLE
) -> bool:
    return _name_likeness(*_name_parts(first), *_name_parts(second)) >= at_least


def name_key(author: Author) -> tuple[str, str]:
    """The first given name, which may be an initial or empty, and the family name's last word.

    Compatible names have the same second part, and first parts that start with the same letter.
    """
    given, family = _name_parts(author)
    return given[0].rstrip("-") if given else "", family[-1] if family else ""


def named_authors(paper: Paper) -> tuple[Author, ...]:
    """Empty for "Anonymous", as under review. Some sources give the whole list twice."""
    authors, half = paper.authors, len(paper.authors) // 2
    if authors and "anonym" in authors[0].name.lower():
        return ()
    return authors[:half] if half and authors[:half] == authors[half:] else authors


def pair_authors(
    first: Sequence[Author], second: Sequence[Author], at_least: NameLikeness = NameLikeness.VARIANT
) -> dict[int, int]:
    """The people that two lists share, as positions in `first` to positions in `second`."""
    left, right = (list(map(_name_parts, one[:_COMPARED_AUTHORS])) for one in (first, second))
    alike = [
        (likeness, one, other)
        for one, name in enumerate(left)
        for other, other_name in enumerate(right)
        if (likeness := _name_likeness(*name, *other_name))
    ]
    pairs: dict[int, int] = {}
    for likeness, one, other in sorted(alike, key=lambda item: -item[0]):
        # Next to a shared co-author, an initial is enough.
        needed = min(at_least, NameLikeness.INITIAL) if pairs else at_least
        if likeness >= needed and one not in pairs and other not in pairs.values():
            pairs[one] = other
    return pairs


def _name_parts(author: Author) -> tuple[Words, Words]:
    given, family = _given_words(author.given), _family_words(author.family)
    if not family:  # some sources take "Jr." for the family name
        return given[:-1], given[-1:]
    return given, family


@lru_cache(maxsize=50_000)
def _given_words(name: str) -> Words:
    return _name_words(_JOINED_INITIALS.sub(r"\1 \2", name))


@lru_cache(maxsize=50_000)
def _family_words(name: str) -> Words:
    return tuple(word.rstrip("-") for word in _name_words(name))


def _name_words(name: str) -> Words:
    """As typed on a keyboard without ø or ł, which dropping accents does not reach."""
    plain = _UMLAUT.sub("", anyascii(name).lower())
    return tuple(word for word in _NAME_WORD.findall(plain) if word not in _SUFFIXES)


def _name_likeness(
    given: Words, family: Words, other_given: Words, other_family: Words
) -> NameLikeness:
    if not (family and other_family):
        return NameLikeness.DIFFERENT
    if not _same_family(given, family, other_given, other_family):
        orders = _joined(family + given), _joined(given + family)
        is_reordered = _joined(other_given + other_family) in orders
        return NameLikeness.VARIANT if is_reordered else NameLikeness.DIFFERENT
    # A source that gives names in reading order may take part of a family name for a given one.
    given = given[:1] + tuple(word for word in given[1:] if word not in other_family)
    other_given = other_given[:1] + tuple(word for word in other_given[1:] if word not in family)
    return _given_likeness(given, other_given)


def _same_family(given: Words, family: Words, other_given: Words, other_family: Words) -> bool:
    return (
        family[-1] in other_given[1:] + other_family
        or other_family[-1] in given[1:] + family
        or "".join(family) == "".join(other_family)
    )


def _given_likeness(left: Words, right: Words) -> NameLikeness:
    if not left or not right:
        return NameLikeness.COMPATIBLE
    shorter, longer = sorted((_joined(left), _joined(right)), key=len)
    pairs = zip(left, right, strict=False)  # middle names count only where both have them
    if shorter == longer or all(one == other or _abbreviates(one, other) for one, other in pairs):
        is_spelt_out = len(left[0]) > 1 and len(right[0]) > 1
        return NameLikeness.FULL if is_spelt_out else NameLikeness.COMPATIBLE
    same_initial = shorter[0] == longer[0]
    goes_by_middle_name = any(len(word) > 1 and word in right for word in left)
    has_initials = same_initial and (_is_initials(left[0]) or _is_initials(right[0]))
    if longer.startswith(shorter[:3]) or goes_by_middle_name or has_initials:
        return NameLikeness.VARIANT
    return NameLikeness.INITIAL if same_initial else NameLikeness.FAMILY


def _abbreviates(one: str, other: str) -> bool:
    return one[0] == other[0] and min(len(one), len(other)) == 1


def _is_initials(word: str) -> bool:
    """Such as "j" or "jp", but not "yi"."""
    return len(word) <= 3 and not any(letter in "aeiouy" for letter in word[1:])


def _joined(name: Words) -> str:
    return "".join(name).replace("-", "")


# Papers


def same_paper(first: Paper, second: Paper, at_least: Likeness = Likeness.SAME) -> bool:
    return likeness(first, second, at_least) >= at_least


def likeness(first: Paper, second: Paper, at_least: Likeness = Likeness.RELATED) -> Likeness:
    """How alike two records are. Anything below `at_least` is `DIFFERENT`."""
    pair = _Pair(first, second)
    passed = (level for level, test in _TESTS.items() if level >= at_least and test(pair))
    return next(passed, Likeness.DIFFERENT)


def title_key(paper: Paper) -> str:
    """The title, or else the abstract, without case, accents, spaces or punctuation."""
    text = paper.own_title or paper.abstract or paper.title
    if text.isascii():  # several times faster
        return text.lower().encode().translate(None, _ASCII_NOT_IN_KEY).decode() or text
    return _NOT_IN_KEY.sub("", fold(text)) or text


def lookup_keys(paper: Paper) -> list[str]:
    """Keys of which records that are `SAME` or `LIKELY` share one. The title's is last."""
    doi = [f"doi:{paper.doi.lower()}"] if paper.doi else []
    return [*paper.identifiers, *doi, f"title:{title_key(paper)}"]


@lru_cache(maxsize=4096)
def title_cores(title: str) -> tuple[Words, ...]:
    """The content words of a title, then of each side of its colon. Short lists are left out."""
    halves = [
        tuple(word.rstrip("s") for word in words(half) if word not in _STOP_WORDS)
        for half in title.lower().replace("z", "s").split(":", 1)
    ]
    cores = [halves[0] + halves[1], *halves] if len(halves) == 2 else halves
    return tuple(core for core in cores if len(core) >= _MIN_TITLE_WORDS)


class PaperFinder:
    """Finds a record that is `SAME` among many, by their `lookup_keys`."""

    def __init__(self, papers: Iterable[Paper] = ()) -> None:
        self._by_key: defaultdict[str, list[int]] = defaultdict(list)
        self._records: dict[int, Paper] = {}
        for number, paper in enumerate(papers):
            self.add(number, paper)

    def add(self, number: int, paper: Paper) -> None:
        """Several records of one paper may be added under one number."""
        # A record with no authors agrees with everyone, so one that has authors replaces it.
        if number not in self._records or not self._records[number].authors:
            self._records[number] = paper
        for key in lookup_keys(paper):
            self._by_key[key].append(number)

    def find(self, paper: Paper) -> int | None:
        """The number under which this paper was added."""
        found = (
            number
            for key in lookup_keys(paper)
            for number in self._by_key.get(key, [])[-_COMPARED_PER_KEY:]
            if _Pair(self._records[number], paper).is_same_under(key)
        )
        return next(found, None)

    def __contains__(self, paper: Paper) -> bool:
        return self.find(paper) is not None


class _Pair:
    """Two records. What they have in common is worked out when a test first asks for it."""

    def __init__(self, first: Paper, second: Paper) -> None:
        self.first, self.second = first, second
        self.authors = named_authors(first), named_authors(second)
        self.have_authors = all(self.authors)
        self.kinds = {first.kind, second.kind}

    def is_same(self) -> bool:
        return any(map(self.is_same_under, self.shared_keys))

    def is_same_under(self, key: str) -> bool:
        first, second = self.first, self.second
        if key.startswith("title:"):
            # One author can write an "Editorial" every year, and a book has volumes.
            is_generic = 0 < len(first.own_title.split()) <= _GENERIC_TITLE_WORDS
            years_apart = abs(first.year - second.year) if first.year and second.year else 0
            are_volumes = self.kinds == {"book"} and len({first.volume, second.volume} - {""}) > 1
            return not (is_generic and years_apart > 1) and not are_volumes and self.teams_agree()
        if not key.startswith(("doi:", "arxiv:")):
            return True
        # Chapters carry the DOI of their book, and people paste both kinds into the wrong entry.
        if not self.kinds.isdisjoint({"book", "chapter", "proceedings"}):
            return title_key(first) == title_key(second)
        titles = overlap(words(first.title), words(second.title))
        return titles >= _SIMILAR_TITLE or self.first_authors_agree()

    def is_revised(self) -> bool:
        if self.differ_in_spelling and not self.is_rewritten():
            return self.author_shares[0] > 0.5
        if self.abstract_overlap < _REVISED_ABSTRACT:
            return False
        # Under a quite new title, much of an abstract can introduce a different paper.
        is_close = self.abstract_overlap >= _COPIED_ABSTRACT or self.title_overlap >= _SIMILAR_TITLE
        return is_close and self.author_shares[1] > 0.5

    def is_version(self) -> bool:
        is_copied = self.abstract_overlap >= _COPIED_ABSTRACT
        if is_copied and len(set(words(self.first.abstract))) >= _LONG_ABSTRACT_WORDS:
            return True
        if self.abstract_overlap >= _REVISED_ABSTRACT:
            return self.share_an_author()
        return not self.is_rewritten() and self.have_one_title()

    def is_likely(self) -> bool:
        if any(not key.startswith("title:") for key in self.shared_keys):
            return True
        is_distinct = len(self.second.title.split()) >= _DISTINCT_TITLE_WORDS
        return bool(self.shared_keys) and (is_distinct or self.share_an_author())

    def is_similar(self) -> bool:
        if self.is_rewritten():
            return False
        is_close = (
            self.title_overlap >= _SIMILAR_TITLE or self.abstract_overlap >= _SIMILAR_ABSTRACT
        )
        return is_close and self.author_shares[1] > 0.5

    def is_related(self) -> bool:
        is_close = (
            self.title_overlap >= _RELATED_TITLE or self.abstract_overlap >= _SIMILAR_ABSTRACT
        )
        return is_close and self.share_an_author()

    def is_rewritten(self) -> bool:
        return 0 < self.abstract_overlap < _REWRITTEN_ABSTRACT

    def have_one_title(self) -> bool:
        """Whether the titles differ only in spelling, or on one side of a colon."""
        if self.differ_in_spelling:
            return self.share_an_author()
        left, right = title_cores(self.first.own_title), title_cores(self.second.own_title)
        # "LoRA 2: Low-Rank Adaptation" is a sequel, and by other authors it is another paper.
        return (
            bool(left and right and self.have_authors)
            and (left[0] in right or right[0] in left or left[-1] == right[-1])
            and not any(map(_NUMBERING.fullmatch, set(left[0]) ^ set(right[0])))
            and self.teams_agree()
        )

    def share_an_author(self) -> bool:
        """True also if one names nobody, like the next two."""
        return not self.have_authors or bool(pair_authors(*self.authors, NameLikeness.FAMILY))

    def first_authors_agree(self) -> bool:
        left, right = self.authors
        return not self.have_authors or same_person(left[0], right[0], NameLikeness.FAMILY)

    def teams_agree(self) -> bool:
        """The first author, or most authors: different works can share a title and a co-author."""
        if self.first_authors_agree():
            return True
        fewer = min(*map(len, self.authors), _COMPARED_AUTHORS)
        return 2 * len(pair_authors(*self.authors, NameLikeness.FAMILY)) > fewer

    @cached_property
    def shared_keys(self) -> set[str]:
        return set(lookup_keys(self.first)).intersection(lookup_keys(self.second))

    @cached_property
    def author_shares(self) -> tuple[float, float]:
        return author_shares(self.first, self.second)

    @cached_property
    def differ_in_spelling(self) -> bool:
        """Whether the titles differ at most in stop words, plurals and typos.

        One changed word makes another paper: "... for Images" and "... for Graphs", "Part II".
        """
        left, right = title_cores(self.first.own_title), title_cores(self.second.own_title)
        if not (left and right) or len(left[0]) != len(right[0]):
            return False
        least = _TYPO_SIMILARITY_WITH_AUTHORS if self.have_authors else _TYPO_SIMILARITY
        return all(_same_word(*pair, least) for pair in zip(left[0], right[0], strict=True))

    @cached_property
    def title_overlap(self) -> float:
        titles = self.first.own_title, self.second.own_title
        left, right = (title_cores(title) or (words(title),) for title in titles)
        return overlap(left[0], right[0])

    @cached_property
    def abstract_overlap(self) -> float:
        """Zero unless both have an abstract. Two that share no word count as sharing one."""
        left, right = words(self.first.abstract), words(self.second.abstract)
        if min(len(left), len(right)) < _MIN_ABSTRACT_WORDS:
            return 0
        return overlap(left, right) or 1 / (len(left) + len(right))


_TESTS: dict[Likeness, Callable[[_Pair], bool]] = {
    Likeness.SAME: _Pair.is_same,
    Likeness.REVISED: _Pair.is_revised,
    Likeness.VERSION: _Pair.is_version,
    Likeness.LIKELY: _Pair.is_likely,
    Likeness.SIMILAR: _Pair.is_similar,
    Likeness.RELATED: _Pair.is_related,
}


def author_shares(first: Paper, second: Paper) -> tuple[float, float]:
    """The people in common, as a share of the shorter list of authors and of the longer one."""
    left, right = (named_authors(paper)[:_COMPARED_AUTHORS] for paper in (first, second))
    fewer, more = sorted((len(left), len(right)))
    shared = len(pair_authors(left, right))
    return (shared / fewer, shared / more) if fewer else (0, 0)


def _same_word(left: str, right: str, min_similarity: float) -> bool:
    """Allows for a typo, but not for a prefix: supervised, unsupervised."""
    return left == right or (
        left[:2] == right[:2]
        and (left + right).isalpha()
        and SequenceMatcher(None, left, right).ratio() >= min_similarity
    )


# Versions


def merged_with(first: Paper, second: Paper) -> Paper:
    """The first record of a paper, with what it lacks from the second.

    If they are of two venues, one's pages and DOI must not be cited with the other's name. The
    second is then kept among `other_versions`.
    """
    merged = first.filled_from(second)
    if not (is_published(first) and is_published(second)) or same_outlet(first, second):
        return merged
    others = merged.other_versions
    if not any(same_outlet(second, other) for other in others):
        others = (*others, _with_outlet(Paper(title=""), second))
    return replace(_with_outlet(merged, first), other_versions=others)


def versions_of(paper: Paper) -> list[Paper]:
    """A whole record for each venue of a merged paper."""
    return [paper, *(_with_outlet(paper, other) for other in paper.other_versions)]


def same_outlet(first: Paper, second: Paper) -> bool:
    """Whether two published records of a paper are of one venue, however it is abbreviated."""
    dois = [one.doi.lower() for one in (first, second) if one.doi and not is_preprint_doi(one.doi)]
    if len(dois) == 2:
        return dois[0] == dois[1]
    if (first.venue and first.venue == second.venue) or (first.issn and first.issn == second.issn):
        return True
    years = {first.year, second.year} - {None}
    if is_workshop(first) != is_workshop(second) or (
        len(years) > 1 and first.kind == second.kind == "conference"
    ):
        return False
    return any(
        _is_short_for(one, other) or _is_short_for(other, one)
        for one in _outlet_names(first)
        for other in _outlet_names(second)
    )


def is_workshop(paper: Paper) -> bool:
    return "workshop" in f"{paper.venue} {paper.container}".lower()


def _with_outlet(paper: Paper, source: Paper) -> Paper:
    return replace(paper, **{name: getattr(source, name) for name in _OUTLET_FIELDS})


def _outlet_names(paper: Paper) -> list[list[str]]:
    names = (words(name[:300]) for name in (paper.venue, paper.container) if name)
    return [[word for word in name if not _NOT_IN_OUTLET_NAME.fullmatch(word)] for name in names]


def _is_short_for(short: list[str], long: list[str]) -> bool:
    """Whether it is made of the starts of the long name's words: "NeurIPS", "J Mach Learn Res"."""
    letters, reached = "".join(short), {0}
    for word in long:
        starts = [word[:length] for length in range(1, len(word) + 1)]
        reached |= {at + len(s) for at in reached for s in starts if letters.startswith(s, at)}
    return len(letters) in reached
