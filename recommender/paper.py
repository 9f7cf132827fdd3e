"""The record of a work, which readers produce and exports write."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from itertools import starmap
from typing import Any, Literal, Self

Kind = Literal["conference", "article", "book", "chapter", "proceedings", "other"]

# The marks are part of the title, so no page, feed or export can forget to show them.
INVENTED_MARK = "[Invented sample] "
UNTITLED_MARK = "[Untitled abstract] "


@dataclass(frozen=True, slots=True)
class Author:
    """A person, or an organisation (whose whole name is `family`)."""

    family: str
    given: str = ""
    suffix: str = ""

    @property
    def name(self) -> str:
        return " ".join(part for part in (self.given, self.family, self.suffix) if part)


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """Where and when a paper is presented. It has both times or neither."""

    venue: str  # a merged paper may be presented at two conferences
    kind: Literal["poster", "oral"]
    session: str = ""
    room: str = ""
    board: str = ""
    start: datetime | None = None
    end: datetime | None = None

    def without_board(self) -> Self:
        """What all the posters of a session and room have in common."""
        return replace(self, board="")

    def to_record(self) -> dict[str, Any]:
        record = {name: getattr(self, name) for name in self.__slots__}
        return record | {name: record[name].isoformat() for name in _TIMES if record[name]}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        times = {name: datetime.fromisoformat(record[name]) for name in _TIMES if record[name]}
        values: dict[str, Any] = record | times
        return cls(**values)


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    """A work in a library or in the catalogue. All text but `markup` is plain Unicode."""

    title: str
    authors: tuple[Author, ...] = ()
    abstract: str = ""
    markup: str = ""  # the abstract with its Markdown and TeX, if a source gave it any
    year: int | None = None
    published: str = ""  # ISO 8601 day, where a journal or a feed gives one
    kind: Kind = "other"
    url: str = ""
    pdf_url: str = ""
    code_url: str = ""
    doi: str = ""
    # Other ids of the work, as "scheme:value": arxiv, openreview, or a source's own.
    identifiers: tuple[str, ...] = ()

    container: str = ""  # the journal, proceedings or book
    issn: str = ""  # the container's, as "1234-567X"
    editors: tuple[Author, ...] = ()
    publisher: str = ""
    series: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""

    venue: str = ""  # short, such as "ICML 2026"
    topic: str = ""  # a conference's area, or an arXiv category
    distinctions: tuple[str, ...] = ()  # "oral", "spotlight"
    slots: tuple[Slot, ...] = ()
    # Where else it appeared, such as a workshop. These have only the fields that say where.
    other_versions: tuple["Paper", ...] = ()

    keywords: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    date_added: str = ""  # ISO 8601 day

    citation_key: str = ""
    id: str = ""  # given by the file or the store that the record came from

    @property
    def own_title(self) -> str:
        """The title as its authors wrote it: without a mark, and empty if it is only a label."""
        if self.title.startswith(UNTITLED_MARK):
            return ""
        return self.title.removeprefix(INVENTED_MARK)

    @property
    def date(self) -> str:
        """The day of publication, or else the year. A merged record may have its preprint's day."""
        year = str(self.year or "")
        return self.published if self.published[:4] == year else year

    def filled_from(self, other: "Paper") -> "Paper":
        """This record, with what it lacks taken from another record of the same work."""
        changes: dict[str, Any] = {
            name: getattr(other, name) for name in _FIELD_NAMES if not getattr(self, name)
        }
        for name in (
            "identifiers",
            "distinctions",
            "slots",
            "other_versions",
            "keywords",
            "groups",
        ):
            changes[name] = tuple(dict.fromkeys(getattr(self, name) + getattr(other, name)))
        if self.abstract and self.abstract != other.abstract:
            changes.pop("markup", None)  # the other record's markup is of a different abstract
        if self.date_added and other.date_added:
            changes["date_added"] = min(self.date_added, other.date_added)
        return replace(self, **changes)

    def as_json(self) -> dict[str, Any]:
        """The JSON object that the command line and the API print."""
        return {
            "title": self.title,
            "authors": [author.name for author in self.authors],
            "abstract": self.abstract,
            "year": self.year,
            "venue": self.venue or self.container,
            "url": self.url,
            "pdf_url": self.pdf_url,
        }

    def to_record(self) -> dict[str, Any]:
        """The fields that are set, as JSON values. This is the stored format."""
        record = {name: value for name in _FIELD_NAMES if (value := getattr(self, name))}
        for role in record.keys() & _PEOPLE:
            record[role] = [[name.family, name.given, name.suffix] for name in record[role]]
        for name in record.keys() & {"slots", "other_versions"}:
            record[name] = [item.to_record() for item in record[name]]
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        values = dict(record)
        for name, value in record.items():
            if name in _PEOPLE:
                values[name] = tuple(starmap(Author, value))
            elif name == "slots":
                values[name] = tuple(map(Slot.from_record, value))
            elif name == "other_versions":
                values[name] = tuple(cls.from_record({"title": "", **item}) for item in value)
            elif isinstance(value, list):
                values[name] = tuple(value)
        return cls(**values)


_FIELD_NAMES = tuple(field.name for field in fields(Paper))
_TIMES = ("start", "end")
_PEOPLE = {"authors", "editors"}
