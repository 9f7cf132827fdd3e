"""Finding a person's papers by a name as people type it."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from recommender.paper import Author

Words = tuple[str, ...]
Rows = NDArray[np.int64]

# The first half of "Yu-Xiang" keeps its hyphen, so that it differs from the name "Yu".
_NAME_WORD = re.compile(r"[a-z\d]{2,}-(?=[a-z])|[a-z\d]+")
_SUFFIXES = {"jr", "sr", "ii", "iii"}


class _Person(NamedTuple):
    given: Words
    family: Words
    rows: Rows


def name_keys(author: Author) -> Iterator[tuple[str, str]]:
    """The kinds and keys that the search index files an author's papers under."""
    if family := _bare(_plain_words(author.family)):
        given = _plain_words(author.given)
        yield f"family {family[-1]}", f"{' '.join(given)},{' '.join(family)}"
        if given:
            yield f"given {given[0]}", ""


class People:
    def __init__(
        self, keys: Callable[[str, Callable[[str], bool]], Iterator[tuple[str, Rows]]]
    ) -> None:
        """`keys` gives those of `name_keys` that are of a kind and pass a test, with their rows."""
        self._keys = keys

    def rows_of(self, name: str) -> Rows:
        """Given names may be initials or left out.

        "Yang Liu" and "Liu Yang" are two people, so the family name is taken to come first only
        before a comma, or if nobody has the name as it is written.
        """
        typed = _typed_words(name)
        found = list(self._named(typed))
        as_written = [author for author in found if author.family[-1] == typed[-1]]
        return np.concatenate(
            [np.zeros(0, np.int64), *(author.rows for author in as_written or found)]
        )

    def is_name(self, text: str) -> bool:
        """Whether a text of several words is somebody's name and nothing more."""
        typed = _typed_words(text)
        spelt_out = {word for word in _bare(typed) if len(word) > 1}
        return bool(spelt_out and len(typed) > 1) and any(
            spelt_out <= {*_bare(author.given), _joined(author.given), *author.family}
            or _joined(typed) == _joined(author.given + author.family)
            for author in self._named(typed)
        )

    def could_be_name(self, text: str) -> bool:
        """Whether it is somebody's first name and then somebody's family name."""
        typed = _typed_words(text)
        return (
            len(typed) == len(text.split()) == 2
            and self._has(f"given {typed[0]}")
            and self._has(f"family {typed[1]}")
        )

    def _has(self, kind: str) -> bool:
        return any(self._keys(kind, lambda _: True))

    def _named(self, typed: Words) -> Iterator[_Person]:
        bare, initials = _bare(typed), {word[0] for word in typed}

        def fits(key: str) -> bool:
            # Thousands share a family name, and the first letter rules out most of them.
            could_fit = key[0] in initials or all(word in key for word in bare)
            return could_fit and _is_person(typed, *_name_of(key))

        for word in set(bare):
            for key, rows in self._keys(f"family {word}", fits):
                yield _Person(*_name_of(key), rows)


def _name_of(key: str) -> tuple[Words, Words]:
    given, _, family = key.partition(",")
    return tuple(given.split()), tuple(family.split())


@lru_cache(maxsize=4096)
def _plain_words(name: str) -> Words:
    """As typed on a keyboard without ø or ł, which dropping accents does not reach."""
    found = _NAME_WORD.findall(anyascii(name).lower())
    return tuple(word for word in found if word not in _SUFFIXES)


def _bare(name: Words) -> Words:
    return tuple(word.rstrip("-") for word in name)


def _joined(name: Words) -> str:
    return "".join(_bare(name))


def _typed_words(name: str) -> Words:
    family, _, given = name.partition(",")
    return _plain_words(f"{given} {family}")


def _is_person(typed: Words, given: Words, family: Words) -> bool:
    """Middle names count only where both have them."""
    rest = typed
    for word in family:  # its last occurrence, for "Yu-Feng Yu"
        places = [place for place, bare in enumerate(_bare(rest)) if bare == word]
        if places:
            rest = rest[: places[-1]] + rest[places[-1] + 1 :]
    if rest and not given:
        return False
    return _joined(rest) == _joined(given) or all(
        word == name or (word[0] == name[0] and min(len(word), len(name)) == 1)
        for word, name in zip(rest, given, strict=False)
    )
