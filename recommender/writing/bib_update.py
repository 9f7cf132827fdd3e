"""Updating a BibTeX file. Every byte outside the changed fields stays as it was."""

import codecs
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from recommender.errors import BibscoutError
from recommender.paper import Paper
from recommender.reading import bibtex
from recommender.reading.bibtex_syntax import Block
from recommender.reading.files import File
from recommender.reading.formats import with_readers
from recommender.writing.diff import Edit, apply_edits, unified_diff
from recommender.writing.entry_source import EntrySource
from recommender.writing.published import Match, Matches
from recommender.writing.published_fields import changed_fields, entry_type

ONLY_BIBTEX = "Only a BibTeX or BibLaTeX file can be rewritten"

# Works of their own, even where a paper has the same title.
_NEVER_PREPRINTS = {"thesis", "phdthesis", "mastersthesis", "software", "dataset", "patent"}
_BIBLATEX_FIELDS = {"date", "journaltitle"}
_CLASSIC_FIELDS = {"year", "journal"}
_LINE_END = re.compile(r"\r{0,2}\n|\r")


@dataclass(frozen=True)
class Update:
    file: File
    matches: Matches  # the sure ones are applied
    _text: str
    _edits: list[Edit]

    @property
    def data(self) -> bytes:
        return apply_edits(self._text, self._edits).encode(*_codec(self.file))

    @cached_property
    def _diff(self) -> str:
        return unified_diff(self._text, self._edits, self.file.name)

    @property
    def diff(self) -> str:
        """For display."""
        return self._diff.encode(errors="replace").decode()

    @property
    def patch(self) -> bytes:
        """The diff in the file's encoding, as `patch` needs it. It cannot read UTF-16."""
        encoding, errors = _codec(self.file)
        if encoding.startswith("utf-16"):
            return self.diff.encode()
        return self._diff.encode(encoding, errors if encoding == "utf-8" else "replace")


def is_bibtex(file: File) -> bool:
    """False for an archive, even of BibTeX files. Raises if the file is no bibliography."""
    return list(with_readers([file])) == [(file, bibtex)]


def require_bibtex(file: File) -> None:
    if not is_bibtex(file):
        raise BibscoutError(
            f"{ONLY_BIBTEX}, and {file.name} is not one",
            "give the .bib itself, or change the listed entries in your reference manager",
        )


def update_file(
    file: File, find: Callable[[Sequence[Paper]], Matches], accepted: Collection[str] = ()
) -> Update:
    """Apply the sure matches that `find` gives, and the doubtful ones that are `accepted`."""
    require_bibtex(file)
    entries = [
        (block, paper)
        for block, paper in bibtex.read_entries(file)
        if paper.title and block.type not in _NEVER_PREPRINTS
    ]
    found = find([paper for _, paper in entries])
    text = file.data.decode(*_codec(file))
    at_signs = [sign.start() for sign in re.finditer("@", text)]
    blocks = [block for block, _ in entries]
    file_is_biblatex = sum(map(_style, blocks)) > 0
    sure, doubtful, edits = [], [], []
    doubts_settled = [match.accepted(accepted) or match for match in found.doubtful]
    for match in sorted(found.sure + doubts_settled, key=lambda match: match.position):
        block = blocks[match.position]
        if match.doubt:
            doubtful.append(match)
        elif source := _source(text, at_signs[block.number], block):
            biblatex = _style(block) > 0 or (not _style(block) and file_is_biblatex)
            edits.append(_edit(file, source, at_signs[block.number], match, biblatex=biblatex))
            sure.append(match)
        else:
            doubt = f"The entry on line {block.line} has a syntax error; correct that first."
            doubtful.append(replace(match, doubt=doubt))
    return Update(file, Matches(sure, doubtful, found.unmatched), text, edits)


def _codec(file: File) -> tuple[str, str]:
    """An encoding and an error handler that give back the same bytes, byte-order mark included."""
    encoding = file.decoded[1]
    if encoding == "utf-16":
        return "utf-16-le" if file.data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be", "strict"
    return ("utf-8", "surrogateescape") if encoding.startswith("utf-8") else (encoding, "strict")


def _style(block: Block) -> int:
    """1 for BibLaTeX, -1 for classic BibTeX, and 0 if the entry shows neither or both."""
    names = {name for name, _ in block.fields}
    return bool(names & _BIBLATEX_FIELDS) - bool(names & _CLASSIC_FIELDS)


def _source(text: str, start: int, block: Block) -> EntrySource | None:
    """None unless the text has the fields that the reader found, so a repair is never written."""
    source = None if block.error else EntrySource.parse(text, start)
    names = [name for name, _ in block.fields]
    return source if source and [field.name.lower() for field in source.fields] == names else None


def _edit(file: File, source: EntrySource, start: int, match: Match, *, biblatex: bool) -> Edit:
    unicode = biblatex and file.decoded[1].startswith("utf")
    changes = changed_fields(match, source.values, biblatex=biblatex, unicode=unicode)
    old = str(source)
    line_end = _LINE_END.search(old)
    new = source.edited(entry_type(match), changes, line_end[0] if line_end else "\n")
    return Edit(start, start + len(old), str(new), match.entry.citation_key)
