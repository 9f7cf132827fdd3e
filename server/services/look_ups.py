"""The step from files and typed text to a library's entries, with its look-ups."""

import logging
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from recommender.errors import BibscoutError
from recommender.identifiers import find_references, reference_text
from recommender.paper import Paper
from recommender.reading.files import File, Folder, load_path
from recommender.reading.library import Library, library_from
from recommender.reading.result import Answer, ParseResult
from seeds import look_up, publications, semantic_scholar
from seeds.download import SourceError
from seeds.semantic_scholar import Person
from server.instance import Instance
from server.store import catalog, look_ups

_log = logging.getLogger(__name__)

MAX_PER_UPLOAD = 1000  # ids that outside services are asked about while a person waits
ARGUMENTS = "the command line"

_ASK_AGAIN_AFTER = timedelta(days=30)  # about unknown ids, and people, who write more papers
_KEPT_UNUSED = timedelta(days=90)
_MOST_LINES_WITH_NAME = 200
_MOST_LOGGED = 10
_FILE_NAME = re.compile(r"(?!https?:).*\.(?:pdf|bib|txt|md|zip|ris|csv|json)", re.IGNORECASE)
# Requests wait for each service's rate, and must leave threads for pages.
_waiting = threading.BoundedSemaphore(3)


class WhichPersonError(BibscoutError):
    """A name was given, and the user must say who is meant."""

    def __init__(self, name: str, people: list[Person], in_catalog: list[Paper], rest: str) -> None:
        self.name, self.people, self.in_catalog = name, people, in_catalog
        self.rest = rest  # of the text that had the name
        choices = [
            f"{reference_text(f'person:{person.id}')}  {person.name}, "
            + ", ".join([*person.affiliations[:1], f"{person.paper_count:,} papers"])
            + "".join(f", “{title}”" for title in person.titles[:2])
            for person in people
        ]
        super().__init__(
            f"Semantic Scholar has these people for “{name}”. In place of the name, give the "
            "link of each who is you:\n" + "\n".join(choices)
        )


class LookUps:
    """Look-ups for someone who waits at a page or the API. This class stores nothing."""

    def __init__(
        self,
        instance: Instance,
        *,
        load_catalog: Callable[[], Sequence[Paper]] | None = None,
        show: Callable[[str], None] = lambda _: None,
        count: Callable[[int], None] = lambda _: None,
    ) -> None:
        """`count` is told how many ids are about to be sent out, and raises if it is too many."""
        self._instance, self._load_catalog = instance, load_catalog
        self._show, self._count = show, count
        self.warnings: list[str] = []

    @cached_property
    def _catalog(self) -> Sequence[Paper]:
        if self._load_catalog:
            return self._load_catalog()
        with self._instance.database.read() as db:
            return [] if catalog.get_state(db).is_sample else catalog.listed_papers(db)

    def library(self, results: list[ParseResult]) -> Library:
        wanted = (one.identifier for result in results for one in result.references)
        identifiers = list(dict.fromkeys(wanted))
        answers = self._answers(identifiers) if identifiers else {}
        for identifier, answer in answers.items():
            if identifier.startswith("author:") and self.warnings:
                answers[identifier] = Answer(answer.papers, self.warnings[0])
        return library_from(results, answers)

    def without_name(self, text: str) -> str:
        """Raise `WhichPersonError` if a line of the text is a name that Semantic Scholar knows.

        If it knows nobody or cannot be asked, the line is changed to mean the catalogue's papers.
        """
        lines = text.strip().split("\n", _MOST_LINES_WITH_NAME)
        named = [(line, person) for line in lines if (person := look_up.person_in(line))]
        if len(named) != 1 or len(lines) > _MOST_LINES_WITH_NAME:
            return text
        [(line, person)] = named
        others = [other for other in lines if other != line and other.strip()]
        if not look_up.is_name(person, self._catalog, is_alone=all(map(find_references, others))):
            return text
        name, rest = person.name, "\n".join(other for other in lines if other != line)
        own = look_up.find_in_catalog([f"author:{name}"], self._catalog).get(f"author:{name}", [])
        people, cause = self._people(name)
        if people:
            raise WhichPersonError(name, people, own, rest)
        if not own and not others:
            raise BibscoutError(
                f"{cause}, and no paper in the sources is by {name}",
                "paste titles or links of your papers or, if this is a subject, type it in lower "
                "case",
            )
        self.warnings.append(
            f"{cause}, so only the sources' {len(own):,} papers by {name} are used."
        )
        return "\n".join(f"author: {name}" if other == line else other for other in lines)

    def publications(self, preprints: Sequence[Paper]) -> publications.LookUp:
        self._count(len(preprints))
        if not _waiting.acquire(blocking=False):
            return publications.LookUp(failures=["Other look-ups are running."])
        try:
            return publications.look_up(preprints, self._instance.fetcher.context(), self._show)
        finally:
            _waiting.release()

    def _people(self, name: str) -> tuple[list[Person], str]:
        """Those who may be meant, and the cause if there are none."""
        self._count(1)
        if not _waiting.acquire(blocking=False):
            return [], "Semantic Scholar is busy"
        try:
            self._show("Asking Semantic Scholar")
            people = semantic_scholar.find_people(name, self._instance.fetcher.context())
        except SourceError as error:
            return [], f"Semantic Scholar could not be asked ({error.cause})"
        finally:
            _waiting.release()
        return people, "Semantic Scholar knows nobody of that name"

    def _answers(self, identifiers: list[str]) -> dict[str, Answer]:
        found = look_up.find_in_catalog(identifiers, self._catalog)
        answers = {one: look_up.answer(one, found.get(one, ())) for one in identifiers}
        missing = [one for one in identifiers if one not in found]
        outside = list(filter(look_up.has_service, missing))
        return answers | (self._ask(outside) if outside else {})

    def _ask(self, identifiers: list[str]) -> dict[str, Answer]:
        now, later = identifiers[:MAX_PER_UPLOAD], identifiers[MAX_PER_UPLOAD:]
        self._count(len(now))
        if not _waiting.acquire(blocking=False):
            return {one: look_up.failure(one, "other look-ups are running") for one in identifiers}
        try:
            answers = look_up.ask_services(now, self._instance.fetcher.context(), self._show)
        finally:
            _waiting.release()
        cause = f"only {MAX_PER_UPLOAD:,} are looked up at a time"
        return answers | {one: look_up.failure(one, cause) for one in later}


class RememberedLookUps(LookUps):
    """Look-ups for files that are read again and again, by a command or a watch."""

    def _answers(self, identifiers: list[str]) -> dict[str, Answer]:
        now = self._instance.now()
        with self._instance.database.read() as db:
            known = look_ups.get_look_ups(db, identifiers)

        def is_due(identifier: str) -> bool:
            if identifier not in known or identifier.startswith("author:"):
                return True
            is_final = known[identifier].papers and not identifier.startswith("person:")
            return not is_final and now - known[identifier].asked_at > _ASK_AGAIN_AFTER

        due = list(filter(is_due, identifiers))
        new = {
            identifier: answer
            for identifier, answer in (super()._answers(due) if due else {}).items()
            if answer.papers or not (identifier in known and known[identifier].papers)
        }
        # A catalogue's paper is remembered too, since it can leave its source.
        settled = {
            identifier: answer.papers
            for identifier, answer in new.items()
            if answer.papers or (look_up.has_service(identifier) and not answer.failed)
        }
        with self._instance.database.write() as db:
            look_ups.save_look_ups(db, settled, now)
            look_ups.mark_used(db, known, now)
            look_ups.delete_unused(db, now - _KEPT_UNUSED)
        answers = {one: look_up.answer(one, known[one].papers) for one in known} | new
        _log_missing([answer.note for answer in answers.values() if not answer.papers])
        return answers

    def _ask(self, identifiers: list[str]) -> dict[str, Answer]:
        context = self._instance.fetcher.context()
        return look_up.ask_services(identifiers, context, lambda text: _log.info("%s.", text))


def _log_missing(notes: list[str]) -> None:
    for note in notes[:_MOST_LOGGED]:
        _log.warning("%s", note)
    if len(notes) > _MOST_LOGGED:
        _log.warning("“bibscout inspect” lists %s more.", f"{len(notes) - _MOST_LOGGED:,}")


def is_reference(argument: str) -> bool:
    """Whether a LIBRARY argument is a link or an id, and not a path."""
    is_path = os.path.exists(argument) or _FILE_NAME.fullmatch(argument)  # noqa: PTH110
    return not is_path and bool(find_references(argument))


def load_arguments(arguments: Sequence[str]) -> Iterator[File | Folder]:
    """One file at a time, and the links and ids among the arguments as a last one."""
    typed = list(filter(is_reference, arguments))
    yield from (load_path(Path(argument)) for argument in arguments if argument not in typed)
    if typed:
        yield File(ARGUMENTS, "\n".join(typed).encode(errors="replace"))
