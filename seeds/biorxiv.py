"""Preprints of bioRxiv and medRxiv, by category."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from difflib import get_close_matches
from functools import partial
from html.entities import html5

from recommender.errors import BibscoutError
from recommender.identifiers import find_doi
from recommender.paper import Paper
from recommender.text.names import parse_names
from seeds.download import SourceError
from seeds.protocol import DatedSource, FetchContext, Parts, all_rows
from seeds.replies import (
    ResultPage,
    Row,
    abstract_of,
    count_at,
    doi_key,
    is_notice,
    is_withdrawn,
    parse_day,
    plain_text,
    read_object,
    rows_at,
    text_at,
    value_at,
)

CATEGORIES = {
    "biorxiv": """
        animal_behavior_and_cognition biochemistry bioengineering bioinformatics biophysics
        cancer_biology cell_biology developmental_biology ecology evolutionary_biology genetics
        genomics immunology microbiology molecular_biology neuroscience paleontology pathology
        pharmacology_and_toxicology physiology plant_biology scientific_communication_and_education
        synthetic_biology systems_biology zoology
    """.split(),
    "medrxiv": """
        addiction_medicine allergy_and_immunology anesthesia cardiovascular_medicine
        dentistry_and_oral_medicine dermatology emergency_medicine endocrinology epidemiology
        forensic_medicine gastroenterology genetic_and_genomic_medicine geriatric_medicine
        health_economics health_informatics health_policy health_systems_and_quality_improvement
        hematology hiv_aids infectious_diseases intensive_care_and_critical_care_medicine
        medical_education medical_ethics nephrology neurology nursing nutrition
        obstetrics_and_gynecology occupational_and_environmental_health oncology ophthalmology
        orthopedics otolaryngology pain_medicine palliative_medicine pathology pediatrics
        pharmacology_and_therapeutics primary_care_research psychiatry_and_clinical_psychology
        public_and_global_health radiology_and_imaging rehabilitation_medicine_and_physical_therapy
        respiratory_medicine rheumatology sexual_and_reproductive_health sports_medicine surgery
        toxicology transplantation urology
    """.split(),
}
_SECONDS_BETWEEN_REQUESTS = 0.5
_EXAMPLES = {"biorxiv": "neuroscience", "medrxiv": "epidemiology"}

SERVERS = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv"}

_NOTHING_FOUND = re.compile(r"no \w+ found", re.IGNORECASE)
# The typesetter's marks: O_… opens an element and C_… closes it.
_FIGURE = re.compile(r"(?i:graphical abstract\s{0,9})?O_(FIG|TBL).*?(?:C_\1|\Z)", re.DOTALL)
_SMALL_CAPITALS = re.compile(r"O_SCPLOW(.{0,100}?)C_SCPLOW")
_HEADING_END = re.compile(r"C_ST_ABS")
_OTHER_MARK = re.compile(r"[OC]_(?:LI|ST_ABS|TEXTBOX|QD|SCPCAP)")
_SYMBOL = re.compile(r"\{([A-Za-z]{2,12}|\+/-)\}|\[(~|&[gl]e;)\]")
_SYMBOLS = html5 | {"degrees;": "°", "+/-;": "±"}


class BiorxivSource(DatedSource):
    base_urls = {"biorxiv_api_url": "https://api.biorxiv.org"}
    first_range = timedelta(days=7)
    overlap = timedelta(days=2)

    def __init__(self, server: str) -> None:
        self._server = server
        self.preprint_venue = SERVERS[server]
        self.pattern = f"{server}:.*"
        self.syntax = f"{server}:CATEGORY"
        self.example = f"{server}:{_EXAMPLES[server]}"
        self.description = f"{self.preprint_venue}'s preprints in a category; join several with +"

    def canonical_name(self, text: str) -> str:
        categories = {self._known_category(part) for part in text.partition(":")[2].split("+")}
        return f"{self._server}:{'+'.join(sorted(categories))}"

    def suggestions(self, year: int) -> list[str]:
        return [f"{self._server}:{category}" for category in CATEGORIES[self._server]]

    def parts(self, name: str, context: FetchContext) -> Parts:
        """The API takes one category at a time."""
        categories = name.partition(":")[2].split("+")
        return {
            category: partial(self.fetch, f"{self._server}:{category}", context)
            for category in categories
        }

    def papers(self, name: str, context: FetchContext, first: date, last: date) -> Iterator[Paper]:
        category = name.partition(":")[2]
        days = f"{context.base_urls['biorxiv_api_url']}/details/{self._server}/{first}/{last}"

        downloader = context.downloader.paced(self._server, _SECONDS_BETWEEN_REQUESTS)

        def get_page(_: str, received: int) -> ResultPage:
            reply = downloader.get(f"{days}/{received}/json?category={category}")
            return read_page(reply.data, self._server)

        for row in all_rows(self.preprint_venue, get_page):
            paper = read_preprint(row, self._server)
            is_wanted = _spelling(text_at(row, "category")) == category  # the filter may be ignored
            if not (paper and is_wanted):
                continue
            if is_withdrawn(paper, [text_at(row, "type")]):
                yield replace(paper, title="Withdrawn")
            elif not is_notice(paper.title, [text_at(row, "type")]):
                yield paper

    def _known_category(self, text: str) -> str:
        category, known = _spelling(text), CATEGORIES[self._server]
        if category in known:
            return category
        containing = [name for name in known if category and category in name]
        elsewhere = [f"{key}:{category}" for key, names in CATEGORIES.items() if category in names]
        similar = get_close_matches(category[:60], known)
        nearest = list(dict.fromkeys(elsewhere + containing + similar))[:3]
        raise BibscoutError(
            f"{self.preprint_venue} has no category “{text.strip()[:60]}”",
            f"try {' or '.join(nearest)}" if nearest else f"choose from {', '.join(known)}",
        )


def _spelling(category: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", category.lower()))


def read_page(data: bytes, server: str) -> ResultPage:
    """There is a row for each version. The total can be too high; then a page finds nothing."""
    name = f"{SERVERS[server]}'s answer"
    page = read_object(name, data)
    status = text_at(page, "messages", 0, "status")
    if _NOTHING_FOUND.match(status):
        return ResultPage([], 0)
    if status != "ok":
        raise SourceError(
            f"{name} is an error ({plain_text(status)[:200] or 'no status'})", temporary=True
        )
    return ResultPage(rows_at(page, "collection"), count_at(name, page, "messages", 0, "total"))


def read_preprint(row: Row, server: str) -> Paper | None:
    doi, title = find_doi(text_at(row, "doi")), _plain_text(text_at(row, "title"))
    if not doi or not title:
        return None
    day = parse_day(text_at(row, "date"))
    version = str(value_at(row, "version"))
    url = f"https://www.{server}.org/content/{doi}v{version if version.isdecimal() else 1}"
    paragraphs = _FIGURE.sub("\n", text_at(row, "abstract")).split("\n")
    return Paper(
        title=title,
        authors=parse_names(text_at(row, "authors")),
        abstract=abstract_of(map(_plain_text, paragraphs)),
        year=day.year if day else None,
        published=day.isoformat() if day else "",
        url=url,
        pdf_url=f"{url}.full.pdf",
        doi=doi,
        identifiers=tuple(map(doi_key, filter(None, [doi, find_doi(text_at(row, "published"))]))),
        venue=SERVERS[server],
        topic=plain_text(text_at(row, "category")),
    )


def _plain_text(text: str) -> str:
    text = _SMALL_CAPITALS.sub(lambda match: match[1].lower(), text)
    text = _OTHER_MARK.sub(" ", _HEADING_END.sub(": ", text))
    return plain_text(_SYMBOL.sub(_symbol, text))


def _symbol(match: re.Match[str]) -> str:
    return html.unescape(match[2]) if match[2] else _SYMBOLS.get(f"{match[1]};", match[0])
