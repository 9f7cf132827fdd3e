"""A list's filters. Its form, its page, the API, the store and `rank` all follow this table."""

# ruff: noqa: RUF009  (`_declare` returns a dataclass field)

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from recommender.errors import BibscoutError
from recommender.search.grammar import Query, parse_exclusions, parse_names, parse_query

Lines = tuple[str, ...]  # a filter's value, as typed

DISTINCTIONS = ("oral", "spotlight")

_KNOWN_AUTHORS = ("ignore", "hide")
_YEARS = re.compile(r"(\d{4})?( ?(?:[-\u2013]|\.\.|to) ?)?(\d{4})?")
_LAST_YEAR = 9999


@dataclass(frozen=True, kw_only=True)
class Filter:
    label: str
    hint: str
    metavar: str
    parse: Callable[[str], Sequence[Any]]  # a text's items; raises BibscoutError if it is invalid
    describe: Callable[[str], str]  # tells the user how the text was understood
    # Given the parsed items, whether a value of the facet with this filter's name passes.
    accepts: Callable[[Sequence[Any], str], bool] | None = None
    choices: tuple[str, ...] = ()
    multiline: bool = False
    narrows: bool = True  # False if it only changes the order

    def check(self, lines: Iterable[str]) -> None:
        for line in lines:
            if not self.parse(line):
                raise BibscoutError(
                    f"“{line}” has nothing to look for", "give a word or a name, or leave it out"
                )


def _parse_required(text: str) -> Query:
    """Line by line, so that an operator at the end of one does not reach into the next."""
    return Query(tuple(part for line in text.splitlines() for part in parse_query(line).parts))


def _parse_excluded(text: str) -> Query:
    return Query(tuple(part for line in text.splitlines() for part in parse_exclusions(line).parts))


def _parse_followed(text: str) -> list[str]:
    names = parse_names(text)
    if negated := next((name for name in names if name.startswith(("-", "NOT "))), None):
        raise BibscoutError(
            f"“{negated}” would leave an author out, which a list cannot do",
            "name only authors to follow",
        )
    return names


def _parse_distinctions(text: str) -> list[str]:
    if not set(text.splitlines()) <= set(DISTINCTIONS):
        raise BibscoutError(f"“{text}” is no distinction", f"choose {' or '.join(DISTINCTIONS)}")
    return text.splitlines()


def _parse_known_authors(text: str) -> list[str]:
    if not set(text.splitlines()) <= set(_KNOWN_AUTHORS):
        raise BibscoutError(
            f"“{text}” is no choice for known authors", f"choose {' or '.join(_KNOWN_AUTHORS)}"
        )
    return text.splitlines()


def _parse_years(text: str) -> list[range]:
    spans = []
    years = _parse_required(re.sub(r"(?<!\S)[-\u2013](?=\d)", "..", text))
    if years.unwanted:
        raise BibscoutError(f"“{text}” would leave a year out", "name the years to keep")
    for term in years.wanted_terms:
        match = _YEARS.fullmatch(term)
        first, dash, last = match.groups() if match else (None, None, None)
        span = range(int(first or 0), int(last or (_LAST_YEAR if dash else first or -1)) + 1)
        if not span or (last and not dash):
            raise BibscoutError(
                f"“{term}” is not a year or a range of years", "write 2026, 2024-2026 or 2024-"
            )
        spans.append(span)
    return spans


def _describe_years(span: range) -> str:
    if span[-1] == _LAST_YEAR:
        return f"in {span[0]} or later"
    if not span[0]:
        return f"in {span[-1]} or earlier"
    return f"in {span[0]}" if len(span) == 1 else f"from {span[0]} to {span[-1]}"


def _declare(declaration: Filter) -> Lines:
    return field(default=(), metadata={"filter": declaration})


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A field's name is that of the form's field, the API's field and the command's option."""

    require: Lines = _declare(
        Filter(
            label="Must mention",
            hint="Words or phrases with commas between; a paper needs them all. "
            'For either of two, write: diffusion OR "flow matching".',
            metavar="WORDS",
            parse=lambda text: _parse_required(text).parts,
            describe=lambda text: _parse_required(text).describe(),
            multiline=True,
        )
    )
    exclude: Lines = _declare(
        Filter(
            label="Must not mention",
            hint="Words or phrases, any of which rules a paper out.",
            metavar="WORDS",
            parse=lambda text: _parse_excluded(text).parts,
            describe=lambda text: _parse_excluded(text).describe(),
            multiline=True,
        )
    )
    follow: Lines = _declare(
        Filter(
            label="Authors to follow",
            hint="Names. Their papers come first, however well they match.",
            metavar="AUTHOR",
            parse=_parse_followed,
            describe=lambda text: f"Following {'; '.join(parse_names(text))}.",
            multiline=True,
            narrows=False,
        )
    )
    known_authors: Lines = _declare(
        Filter(
            label="Authors in your library",
            hint="Their papers usually rank higher. Ignore them to rank by subject alone, "
            "or hide them to see only people who are new to you.",
            metavar="|".join(_KNOWN_AUTHORS),
            parse=_parse_known_authors,
            describe=lambda text: (
                "Only by people who are new to you."
                if "hide" in text
                else "Ranked by subject alone, whoever the authors are."
            ),
            choices=_KNOWN_AUTHORS,
        )
    )
    distinction: Lines = _declare(
        Filter(
            label="Limit to",
            hint="Only papers that their conference chose for one of these.",
            metavar="|".join(DISTINCTIONS),
            parse=_parse_distinctions,
            describe=lambda text: f"Only {'s and '.join(text.splitlines())}s.",
            accepts=lambda kinds, kind: kind in kinds,
            choices=DISTINCTIONS,
        )
    )
    year: Lines = _declare(
        Filter(
            label="Year",
            hint="Such as 2026, 2024-2026, or 2024- for that year and later.",
            metavar="YEARS",
            parse=_parse_years,
            describe=lambda text: (
                f"Published {', or '.join(map(_describe_years, _parse_years(text)))}."
            ),
            accepts=lambda spans, year: any(int(year) in span for span in spans),
        )
    )

    @property
    def words(self) -> Query:
        required = _parse_required("\n".join(self.require))
        return Query(required.parts + _parse_excluded("\n".join(self.exclude)).parts)

    @property
    def followed(self) -> list[str]:
        return parse_names("\n".join(self.follow))

    @property
    def uses_authors(self) -> bool:
        return not self.known_authors

    @property
    def hides_known_authors(self) -> bool:
        return "hide" in self.known_authors

    @property
    def narrows(self) -> bool:
        """Whether any filter that leaves papers out is set."""
        return any(declared.narrows for declared, _ in self.in_use())

    def in_use(self) -> list[tuple[Filter, str]]:
        """The filters that are set, each with its text."""
        texts = ((declared, "\n".join(getattr(self, name))) for name, declared in FILTERS.items())
        return [(declared, text) for declared, text in texts if text]

    def describe(self) -> str:
        return " ".join(declared.describe(text) for declared, text in self.in_use())


FILTERS: dict[str, Filter] = {entry.name: entry.metadata["filter"] for entry in fields(Filters)}
