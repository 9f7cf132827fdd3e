"""Comparing two lists of authors, more strictly than ranking needs to."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from recommender.identity import words
from recommender.paper import Author, Paper

_MOST_COMPARED = 100  # each with each; a collaboration has thousands
_UMLAUT = re.compile(r"(?<=[aou])e")  # Müller, Mueller and Muller


class _Name(NamedTuple):
    family: tuple[str, ...]
    given: tuple[str, ...]
    parts: frozenset[str]  # the words of both, and each of the two as one word


def named_authors(paper: Paper) -> tuple[Author, ...]:
    """Empty for "Anonymous", as under review. Some sources give the whole list twice."""
    authors, half = paper.authors, len(paper.authors) // 2
    if authors and "anonym" in authors[0].name.lower():
        return ()
    return authors[:half] if half and authors[:half] == authors[half:] else authors


def shares_of_authors(first: Paper, second: Paper) -> tuple[float, float]:
    """The people in common, as a share of the shorter list and of the longer one."""
    left, right = (list(map(_name, named_authors(one)[:_MOST_COMPARED])) for one in (first, second))
    fewer, more = sorted((len(left), len(right)))
    shared = _remove_pairs(left, right, _same_person)
    if shared:  # next to a co-author, an initial is enough: Durk and Diederik Kingma
        shared += _remove_pairs(left, right, _same_family_and_initial)
    return (shared / fewer, shared / more) if fewer else (0, 0)


def _remove_pairs(
    left: list[_Name], right: list[_Name], same: Callable[[_Name, _Name], bool]
) -> int:
    before = len(left)
    for name in list(left):
        for other in right:
            if not name.parts.isdisjoint(other.parts) and same(name, other):
                left.remove(name)
                right.remove(other)
                break
    return before - len(left)


def _same_person(left: _Name, right: _Name) -> bool:
    """Allows initials, middle names, double family names and the parts in another order."""
    is_reordered = sorted(left.given + left.family) == sorted(right.given + right.family)
    return is_reordered or (_same_family(left, right) and _same_given(left.given, right.given))


def _same_family_and_initial(left: _Name, right: _Name) -> bool:
    return _same_family(left, right) and "".join(left.given)[:1] == "".join(right.given)[:1]


def _same_family(left: _Name, right: _Name) -> bool:
    """A source that gives names in reading order may take part of a family name for a given one."""
    return bool(left.family and right.family) and (
        "".join(left.family) == "".join(right.family)
        or left.family[-1] in right.given[1:] + right.family
        or right.family[-1] in left.given[1:] + left.family
    )


def _same_given(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    if not left or not right:
        return True
    if left[0][0] == right[0][0] and (_is_initials(left[0]) or _is_initials(right[0])):
        return True
    # Alex and Alexander, Yuanzhi and Yuan-Zhi, or a person who goes by a middle name.
    shorter, longer = sorted(("".join(left), "".join(right)), key=len)
    return longer.startswith(shorter[:3]) or any(len(name) > 1 and name in right for name in left)


def _is_initials(name: str) -> bool:
    """Such as "j" or "jp", but not "yi"."""
    return len(name) <= 3 and not any(letter in "aeiouy" for letter in name[1:])


@lru_cache(maxsize=20_000)
def _name(author: Author) -> _Name:
    family, given = (
        tuple(words(_UMLAUT.sub("", anyascii(part).lower())))
        for part in (author.family, author.given)
    )
    return _Name(family, given, frozenset((*family, *given, "".join(family))))
