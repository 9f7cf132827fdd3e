"""Papers to the bytes of an export."""

from collections.abc import Iterable, Sequence

from recommender.export.bibtex import write_biblatex, write_bibtex
from recommender.export.csl import write_csl
from recommender.export.entries import Entry
from recommender.export.keys import with_unique_keys
from recommender.export.markdown import write_markdown
from recommender.export.ris import write_ris
from recommender.export.spreadsheet import write_csv

_WRITERS = {
    "bibtex": write_bibtex,
    "biblatex": write_biblatex,
    "ris": write_ris,
    "csl-json": write_csl,
    "csv": write_csv,
    "markdown": write_markdown,
}


def export(entries: Sequence[Entry], format_name: str, library_keys: Iterable[str] = ()) -> bytes:
    """The entries in their order, as UTF-8, under citation keys that the library does not use."""
    return _WRITERS[format_name](with_unique_keys(entries, library_keys)).encode()
