"""What a reader collects from one file."""

from dataclasses import dataclass, field, replace

from recommender.errors import TooLargeError
from recommender.paper import Paper
from recommender.reading.files import MAX_ABSTRACT_LENGTH, MAX_ENTRIES, MAX_TITLE_LENGTH


@dataclass(frozen=True, slots=True)
class Note:
    """Why the entry that starts on a line was merged, repaired or skipped."""

    line: int
    reason: str
    file: str = ""


@dataclass(frozen=True, slots=True)
class Reference:
    """A link or an id, which stands for papers that must be looked up."""

    line: int
    identifier: str  # as `find_references` gives it
    stand_in: Paper | None = None  # what the text or the PDF says itself
    heading: str = ""  # if the id may be another paper's: a text that has the right title in it


@dataclass(frozen=True, slots=True)
class Answer:
    """What a look-up gave for a reference."""

    papers: tuple[Paper, ...] = ()
    note: str = ""  # for the report; without papers, it says why there are none
    failed: bool = False  # asking again may help


@dataclass
class ParseResult:
    name: str
    entries: list[tuple[int, Paper]] = field(default_factory=list)  # with their lines
    references: list[Reference] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    repaired: list[Note] = field(default_factory=list)
    columns: list[Note] = field(default_factory=list)  # which ones were used, of a table
    citation_keys: set[str] = field(default_factory=set)  # those of skipped entries too
    cut_off: bool = False

    def add(self, line: int, paper: Paper) -> None:
        if paper.citation_key:
            self.citation_keys.add(paper.citation_key)
        title, abstract = paper.title[:MAX_TITLE_LENGTH], paper.abstract[:MAX_ABSTRACT_LENGTH]
        if (title, abstract) != (paper.title, paper.abstract):
            paper = replace(paper, title=title, abstract=abstract)
            self.repair(line, "A title or abstract of implausible length was shortened.")
        if paper.title:
            self.entries.append((line, paper))
        else:
            subject = f"“{paper.citation_key[:80]}”" if paper.citation_key else "The entry"
            self.skip(line, f"{subject} has no title.")

    def skip(self, line: int, reason: str) -> None:
        self.skipped.append(Note(line, reason, self.name))

    def repair(self, line: int, reason: str) -> None:
        self.repaired.append(Note(line, reason, self.name))

    def check_count(self, entries: int) -> None:
        """Refuse a file with too many entries, before the work of reading them."""
        if entries > MAX_ENTRIES:
            raise TooLargeError(
                f"{self.name} has more than {MAX_ENTRIES:,} entries, which is the limit",
                "export one collection instead of the whole library",
            )
