"""The papers that links, ids and names stand for.

The catalogue is searched first. Only the services' fixed hosts are asked, never a pasted address.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from recommender.identifiers import find_references, identifier_of, reference_text
from recommender.identity import lookup_keys, name_key, same_person, words
from recommender.paper import Author, Paper
from recommender.reading.result import Answer
from recommender.text.names import parse_names
from seeds import arxiv, dois, europe_pmc, semantic_scholar
from seeds.download import SourceError
from seeds.protocol import FetchContext

_Found = Iterator[tuple[str, Paper]]  # papers with the ids that they were asked by

# arXiv refuses a whole request for one id of another form.
_ARXIV_ID = re.compile(
    r"(?:0[7-9]|1[0-4])\d\d\.\d{4}|(?:1[5-9]|[2-9]\d)\d\d\.\d{5}"
    r"|(?:[a-z]+-[a-z]+|cs|math|nlin|physics)/\d{7}"
)
_PUBMED_PREFIX = "europepmc:MED/"
_NAME_WORD = r"[^\W\d_](?:[^\W\d_]|['’.-]){0,30}"
_NAME = re.compile(rf"(?i:(?:dr|prof)\.? )*({_NAME_WORD}(?:,? {_NAME_WORD}){{1,4}})")


def _from_arxiv(numbers: list[str], context: FetchContext) -> _Found:
    for paper in arxiv.look_up(list(filter(_ARXIV_ID.fullmatch, numbers)), context):
        yield identifier_of("arxiv", paper.identifiers), paper


def _from_dois(wanted: list[str], context: FetchContext) -> _Found:
    found, errors = dois.look_up(wanted, context)
    yield from found.items()
    if errors and not found.keys() >= set(wanted):
        raise errors[0]


def _from_pubmed(numbers: list[str], context: FetchContext) -> _Found:
    for paper in europe_pmc.look_up_pmids(numbers, context):
        yield paper.identifiers[0].removeprefix(_PUBMED_PREFIX), paper


def _from_people(people: list[str], context: FetchContext) -> _Found:
    for person in people:
        # All pages first, so that a failure cannot pass a part off as the whole.
        yield from [(person, paper) for paper in semantic_scholar.papers_of(person, context)]


@dataclass(frozen=True)
class _Service:
    name: str
    ask: Callable[[list[str], FetchContext], _Found]
    batch: int  # ids between two reports of progress


_SERVICES = {
    "arxiv": _Service("arXiv", _from_arxiv, 100),
    "doi": _Service("Crossref or Europe PMC", _from_dois, 40),
    "pmid": _Service("Europe PMC", _from_pubmed, 20),
    "person": _Service("Semantic Scholar", _from_people, 1),
}


def has_service(identifier: str) -> bool:
    """If not, only the catalogue can know it."""
    return identifier.partition(":")[0] in _SERVICES


def ask_services(
    identifiers: Sequence[str], context: FetchContext, show: Callable[[str], None]
) -> dict[str, Answer]:
    """An answer for each id. A service that fails is not asked about the rest."""
    answers: dict[str, Answer] = {}
    for scheme, service in _SERVICES.items():
        wanted = [one for one in identifiers if one.startswith(f"{scheme}:")]
        cause = ""
        for start in range(0, len(wanted), service.batch):
            batch = wanted[start : start + service.batch]
            found = defaultdict(list)
            try:
                if not cause:
                    show(f"Asking {service.name}: {len(answers):,} of {len(identifiers):,} done")
                    values = [identifier.partition(":")[2] for identifier in batch]
                    for value, paper in service.ask(values, context):
                        found[f"{scheme}:{value}"].append(paper)
            except SourceError as error:
                cause = error.cause
            for identifier in batch:
                papers = found[identifier]
                answers[identifier] = (
                    failure(identifier, cause)
                    if cause and not papers
                    else answer(identifier, papers)
                )
    return answers


def answer(identifier: str, papers: Iterable[Paper]) -> Answer:
    """The papers as a library's entries, or a note on why there are none."""
    entries = tuple(map(_as_entry, papers))
    scheme, _, value = identifier.partition(":")
    text = reference_text(identifier)
    if entries:
        credit = f"The papers of {text} are data from Semantic Scholar."
        return Answer(entries, credit if scheme == "person" else "")
    if scheme in _SERVICES:
        return Answer(note=f"{text} was not found at {_SERVICES[scheme].name}.")
    if scheme == "author":
        return Answer(note=f"No paper in the sources is by {value}.")
    source = f"the source pmlr:{value.partition('/')[0][1:]}" if scheme == "pmlr" else "its source"
    note = f"{text} was not found in the sources. Add {source} and try again, or paste the title."
    return Answer(note=note, failed=True)


def failure(identifier: str, cause: str) -> Answer:
    return Answer(
        note=f"{reference_text(identifier)} could not be looked up: {cause}.", failed=True
    )


def _as_entry(paper: Paper) -> Paper:
    """Without what only the catalogue needs. Its `date_added` is not the day the user added it."""
    return replace(
        paper, id="", citation_key="", date_added="", markup="", slots=(), distinctions=()
    )


def find_in_catalog(identifiers: Iterable[str], catalog: Iterable[Paper]) -> dict[str, list[Paper]]:
    wanted = set(identifiers)
    authors = {
        identifier: person
        for identifier in wanted
        if identifier.startswith("author:")
        for person in parse_names(identifier.partition(":")[2])[:1]
    }
    found: dict[str, list[Paper]] = {}
    for paper in catalog:
        keys = [key.replace(_PUBMED_PREFIX, "pmid:") for key in lookup_keys(paper)]
        keys += find_references(paper.url) if "mlr.press" in paper.url else []
        for key in wanted.intersection(keys):
            found.setdefault(key, [paper])
        for identifier, person in authors.items():
            if any(same_person(person, author) for author in paper.authors):
                found.setdefault(identifier, []).append(paper)
    return found


def person_in(line: str) -> Author | None:
    """The person whom a line names, if it has the form of a name. So has "Deep Learning"."""
    name = _NAME.fullmatch(line.strip())
    people = parse_names(name[1]) if name else ()
    return people[0] if len(people) == 1 and people[0].given else None


def is_name(person: Author, catalog: Sequence[Paper], *, is_alone: bool) -> bool:
    """Tell a name from a subject or a short title, by the catalogue's authors and title words."""
    given, family = name_key(person)
    authors = {author for paper in catalog for author in paper.authors}
    keys = {author: name_key(author) for author in authors}
    if any(key[1] == family and same_person(person, author) for author, key in keys.items()):
        return True
    is_capitalised = person.given[0].isupper() and person.name.split()[-1][0].isupper()
    has_given = len(given) == 1 or any(key[0] == given for key in keys.values())
    has_family = any(key[1] == family for key in keys.values())
    own_words = {word for word in words(person.name) if len(word) > 1}
    if all(own_words.isdisjoint(words(paper.title)) for paper in catalog):
        return has_given or (is_capitalised and is_alone)
    return is_capitalised and has_given and has_family
