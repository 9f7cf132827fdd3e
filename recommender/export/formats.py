"""The table of export formats. The page, the API and the command line offer what it lists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from recommender.export.bibtex import write_biblatex, write_bibtex
from recommender.export.csl import write_csl
from recommender.export.entries import Entry, with_unique_keys
from recommender.export.markdown import write_markdown
from recommender.export.ris import write_ris
from recommender.export.spreadsheet import write_csv


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str
    media_type: str
    write: Callable[[Sequence[Entry]], str]  # each entry has a unique citation key


FORMATS = {
    "bibtex": ExportFormat("BibTeX", "bib", "application/x-bibtex", write_bibtex),
    "biblatex": ExportFormat("BibLaTeX", "bib", "application/x-bibtex", write_biblatex),
    "ris": ExportFormat("RIS", "ris", "application/x-research-info-systems", write_ris),
    "csl-json": ExportFormat(
        "CSL-JSON", "json", "application/vnd.citationstyles.csl+json", write_csl
    ),
    "csv": ExportFormat("CSV", "csv", "text/csv", write_csv),
    "markdown": ExportFormat("Markdown", "md", "text/markdown", write_markdown),
}


def export(entries: Sequence[Entry], format_name: str, library_keys: Iterable[str] = ()) -> bytes:
    """The entries in their order, as UTF-8, under citation keys that the library does not use."""
    return FORMATS[format_name].write(with_unique_keys(entries, library_keys)).encode()
