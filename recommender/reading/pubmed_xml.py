"""PubMed's XML, as E-utilities and the old site write it."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from recommender.reading import pubmed
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.reading.xml_records import read_records, root_name, text_of

NAME = "PubMed XML"

# Paths to PubMed's tags. None of them reaches into the list of works that an article cites.
_PATHS = {
    "*/PMID": "PMID",
    ".//ArticleTitle": "TI",
    ".//VernacularTitle": "TT",
    ".//Book/BookTitle": "BTI",
    ".//Publisher/PublisherName": "PB",
    ".//PubDate/*": "DP",
    ".//Journal/Title": "JT",
    ".//Journal/ISSN": "IS",
    ".//JournalIssue/Volume": "VI",
    ".//JournalIssue/Issue": "IP",
    ".//MedlinePgn": "PG",
    ".//Keyword": "OT",
    ".//DescriptorName": "MH",
}
_DOI_PATHS = (".//ELocationID[@EIdType='doi']", "*/ArticleIdList/ArticleId[@IdType='doi']")


def detect(file: File) -> int | None:
    return 0 if root_name(file.text) in {"PubmedArticleSet", "PubmedArticle"} else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    for file in files:
        result = ParseResult(file.name)
        records = read_records(file.text, "PubmedArticle|PubmedBookArticle", result)
        for count, (line, record) in enumerate(records, start=1):
            result.check_count(count)
            result.add(line, pubmed.to_paper(list(_fields(record))))
        yield result


def _fields(record: Element) -> Iterator[tuple[str, str]]:
    for path, tag in _PATHS.items():
        yield from ((tag, text_of(element)) for element in record.iterfind(path))
    for path in _DOI_PATHS:
        yield "AID", f"{text_of(record.find(path))} [doi]"
    for part in record.iterfind(".//Abstract/AbstractText"):
        label = part.get("Label", "UNLABELLED")
        yield "AB", text_of(part) if label == "UNLABELLED" else f"{label}: {text_of(part)}"
    for people in record.iter("AuthorList"):
        for person in people.iterfind("Author"):
            if group := text_of(person.find("CollectiveName")):
                yield "CN", group
                continue
            given = person.findtext("ForeName") or person.findtext("Initials")
            name = ", ".join(filter(None, (person.findtext("LastName"), given)))
            yield "FED" if people.get("Type") == "editors" else "FAU", name
