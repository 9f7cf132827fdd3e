"""CSV, under the column names of Zotero's own."""

import csv
import io
import re
from collections.abc import Sequence

from recommender.export.entries import Entry, event, is_on_server, outlet
from recommender.export.ris import inverted_name
from recommender.hit import Hit
from recommender.paper import Kind

_TYPES: dict[Kind, str] = {
    "conference": "conferencePaper",
    "article": "journalArticle",
    "book": "book",
    "chapter": "bookSection",
    "proceedings": "book",
    "other": "document",
}
_COLUMNS = (
    "Rank", "Score", "Strength", "Interest", "Title", "Author", "Publication Year", "Item Type",
    "Publication Title", "Conference Name", "Series", "Volume", "Pages", "Publisher", "DOI", "Url",
    "PDF", "Citation Key", "Reasons", "Abstract Note", "Notes",
)  # fmt: skip
_STARTS_FORMULA = re.compile(r"^(?='*\s*[=+\-@＝＋－＠])")


def write_csv(entries: Sequence[Entry]) -> str:
    buffer = io.StringIO()
    buffer.write("\ufeff")  # without the mark, Excel does not take the file for UTF-8
    # Every cell is quoted, or a spreadsheet that splits at semicolons could find a formula inside.
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    writer.writerows([_STARTS_FORMULA.sub("'", cell) for cell in _row(entry)] for entry in entries)
    return buffer.getvalue()


def _row(entry: Entry) -> list[str]:
    paper = entry.paper
    if isinstance(entry, Hit):
        match = [str(entry.rank), f"{entry.score:.4f}", entry.strength, entry.interest]
        reasons, note = " ".join(entry.reasons.sentences()), ""
    else:
        match, reasons, note = [""] * 4, "", entry.note
    return [
        *match,
        paper.title,
        "; ".join(map(inverted_name, paper.authors)),
        str(paper.year or ""),
        "preprint" if is_on_server(paper) else _TYPES[paper.kind],
        paper.container,
        event(paper),
        paper.series,
        paper.volume,
        paper.pages,
        paper.publisher or outlet(paper),
        paper.doi,
        paper.url,
        paper.pdf_url,
        paper.citation_key,
        reasons,
        paper.abstract,
        note,
    ]
