"""What an export can be asked for. The page, the API and the command line share this."""

from dataclasses import dataclass

DEFAULT_TOP = 50


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str
    media_type: str


FORMATS = {
    "bibtex": ExportFormat("BibTeX", "bib", "application/x-bibtex"),
    "biblatex": ExportFormat("BibLaTeX", "bib", "application/x-bibtex"),
    "ris": ExportFormat("RIS", "ris", "application/x-research-info-systems"),
    "csl-json": ExportFormat("CSL-JSON", "json", "application/vnd.citationstyles.csl+json"),
    "csv": ExportFormat("CSV", "csv", "text/csv"),
    "markdown": ExportFormat("Markdown", "md", "text/markdown"),
}


def parse_top(text: str) -> int | None:
    """A number of papers, or None for "all"."""
    if text == "all":
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
        raise ValueError("give a whole number from 1, or “all”")
    return int(text)
