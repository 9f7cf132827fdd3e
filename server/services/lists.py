"""Making, changing and deleting a library's lists."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from feeds.schedule import Schedule
from recommender.conference.venues import zone_names
from recommender.errors import BibscoutError
from recommender.interests import choose_interest
from recommender.search.filters import FILTERS, Filter
from recommender.text.cleaning import tidy
from server.errors import NotFoundError, QuotaError
from server.instance import Instance
from server.services.editions import publish_if_due
from server.services.interests import (
    LONGEST_NAME,
    change_interest,
    clean_name,
    interests_of,
)
from server.services.schedules import EditionSettings
from server.services.sources import source_ids, source_names
from server.settings import LARGEST_EDITION
from server.store import interests, lists
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, require_library
from server.store.lists import ListOptions, PaperList

MOST_LISTS = 50
_MOST_LINES = 50
_LONGEST_FILTER = 10_000  # characters
_SHORTEST_INTERVAL = timedelta(hours=1)

# As the API names them: name, interest, sources, repeats, edition_size, schedule, zone and the
# keys of `FILTERS`.
Choices = dict[str, Any]


@dataclass(frozen=True)
class NamedList:
    """A list, with names in place of the ids that it stores."""

    stored: PaperList
    is_main: bool
    interest: str | None
    group: str | None  # the library's own name for that interest, if it is a group
    sources: list[str]
    edition: EditionSettings

    @property
    def is_whole(self) -> bool:
        """Whether it ranks the whole catalogue for the whole library."""
        options = self.stored.options
        return not (options.interest_id or options.source_ids or options.narrows)

    @property
    def is_filtered(self) -> bool:
        """Whether anything but its interest decides which papers it has."""
        options = self.stored.options
        return options.selection != ListOptions(interest_id=options.interest_id).selection


def lists_of(instance: Instance, library_id: str) -> list[NamedList]:
    """The main list first."""
    sources = source_names(instance)
    with instance.database.read() as db:
        require_library(db, library_id)
        stored = lists.lists_of(db, library_id)
        kept = interests.list_saved(db, library_id)
    names = {interest.id: interest.name for interest in kept}
    groups = {interest.id: interest.source for interest in kept if interest.kind == "group"}
    return [
        NamedList(
            paper_list,
            paper_list is stored[0],
            names.get(paper_list.options.interest_id),
            groups.get(paper_list.options.interest_id) or None,
            [sources[number] for number in paper_list.options.source_ids if number in sources],
            EditionSettings.of(paper_list.options, instance.settings),
        )
        for paper_list in stored
    ]


def get_list(instance: Instance, library_id: str, list_id: str | None = None) -> NamedList:
    return pick_list(lists_of(instance, library_id), list_id)


def pick_list(among: list[NamedList], list_id: str | None) -> NamedList:
    """Return the list with this id or, without an id, the main list."""
    for paper_list in among:
        if list_id in {None, paper_list.stored.id}:
            return paper_list
    raise _no_such_list()


def create_list(instance: Instance, library: StoredLibrary, choices: Choices) -> NamedList:
    """Create a list and its first edition. By default it takes its interest's name."""
    fields = _checked(instance, library, choices)
    with instance.database.write(library.id) as db:
        created = _add_list(instance, db, library.id, fields)
    publish_if_due(instance, created)
    return get_list(instance, library.id, created.id)


def follow_interest(instance: Instance, library: StoredLibrary, interest_id: str) -> NamedList:
    """The list of just the interest that a form showed, which is made if there is none."""
    fields: dict[str, Any] = {"interest_id": change_interest(instance, library, interest_id).id}
    wanted = ListOptions(**fields).selection
    with instance.database.write(library.id) as db:
        stored = lists.lists_of(db, library.id)
        existing = next((other for other in stored if other.options.selection == wanted), None)
        paper_list = existing or _add_list(instance, db, library.id, fields)
    if paper_list.last_run_at is None:
        publish_if_due(instance, paper_list)
    return get_list(instance, library.id, paper_list.id)


def _add_list(
    instance: Instance, db: Transaction, library_id: str, fields: dict[str, Any]
) -> PaperList:
    require_library(db, library_id)
    stored = lists.lists_of(db, library_id)
    if len(stored) >= MOST_LISTS:
        raise QuotaError(f"A library can have {MOST_LISTS} lists", "delete one first")
    names = {interest.id: interest.name for interest in interests.list_saved(db, library_id)}
    name = names.get(fields.get("interest_id", ""), "New list")[:LONGEST_NAME]
    options = replace(ListOptions(name=name, zone=stored[0].options.zone), **fields)
    followed = "" if options.schedule else instance.settings.schedule.text
    return lists.create_list(db, library_id, options, followed, instance.now())


def change_list(
    instance: Instance, library: StoredLibrary, list_id: str, choices: Choices
) -> NamedList:
    """Change a list. If that changes which papers it has, its feed is refilled at once."""
    interest = get_list(instance, library.id, list_id).interest
    if interest and choices.get("interest") == interest:
        # It stays, even if it is outside the chosen collections and cannot be looked up by name.
        choices = {name: value for name, value in choices.items() if name != "interest"}
    changes = _checked(instance, library, choices)
    with instance.database.write(library.id) as db:
        before = require_list(db, library.id, list_id)
        options = replace(before.options, **changes)
        if options.repeats:
            options = replace(options, skipped_lists=())
        old, new = (
            EditionSettings.of(choice, instance.settings) for choice in (before.options, options)
        )
        same_times = (old.schedule, old.zone) == (new.schedule, new.zone)
        changed = replace(
            before,
            options=options,
            schedule="" if options.schedule else new.schedule.text,
            next_due_at=before.next_due_at if same_times else new.after(instance.now()),
            changed_at=instance.now(),
        )
        stops_skipping = options.repeats and not before.options.repeats
        if options.selection != before.options.selection or stops_skipping or before.needs_refill:
            changed = replace(changed, needs_refill=True, next_due_at=instance.now())
        lists.save_list(db, changed)
    if changed.needs_refill:
        publish_if_due(instance, changed)
    return get_list(instance, library.id, list_id)


def replace_feed_token(instance: Instance, library_id: str, list_id: str) -> NamedList:
    with instance.database.write(library_id) as db:
        require_list(db, library_id, list_id)
        lists.replace_feed_token(db, list_id, instance.now())
    return get_list(instance, library_id, list_id)


def delete_list(instance: Instance, library_id: str, list_id: str) -> None:
    """Delete a list. A list that is already gone, as after a double click, is no error."""
    with instance.database.write(library_id) as db:
        if lists.get_list(db, list_id) is None:
            return
        if require_list(db, library_id, list_id) == lists.lists_of(db, library_id)[0]:
            raise BibscoutError("The main list goes only with its library", "edit it instead")
        lists.delete_list(db, list_id)


def require_list(db: Transaction, library_id: str, list_id: str) -> PaperList:
    found = lists.get_list(db, list_id)
    if found is None or found.library_id != library_id:
        raise _no_such_list()
    return found


def _no_such_list() -> NotFoundError:
    return NotFoundError("This library has no such list", "it may have been deleted")


def _checked(instance: Instance, library: StoredLibrary, choices: Choices) -> dict[str, Any]:
    """Validate the choices, and return them as fields of `ListOptions`."""
    checks: dict[str, Any] = {
        "name": clean_name,
        **{name: partial(_filter_lines, declared) for name, declared in FILTERS.items()},
        "repeats": bool,
        "edition_size": _edition_size,
        "schedule": _schedule,
        "zone": _zone,
    }
    options = {name: check(choices[name]) for name, check in checks.items() if name in choices}
    if "sources" in choices:
        options["source_ids"] = source_ids(instance, choices["sources"])
    if "interest" in choices:  # last, as it stores something
        wanted = choices["interest"]
        options["interest_id"] = _keep_interest(instance, library, wanted) if wanted else ""
    return options


def _keep_interest(instance: Instance, library: StoredLibrary, wanted: str) -> str:
    """The id of the interest with this id, name or part of a name."""
    present = interests_of(instance, library)
    by_id = (interest for interest in present if interest.id == wanted)
    chosen = next(by_id, None) or choose_interest(present, wanted)
    return change_interest(instance, library, chosen.id).id


def _filter_lines(declared: Filter, given: list[str]) -> tuple[str, ...]:
    lines = tuple(dict.fromkeys(filter(None, map(tidy, given))))
    if len(lines) > _MOST_LINES or sum(map(len, lines)) > _LONGEST_FILTER:
        raise BibscoutError(
            f"There is too much under “{declared.label}”",
            f"give up to {_MOST_LINES} lines and {_LONGEST_FILTER:,} characters",
        )
    declared.check(lines)
    return lines


def _edition_size(size: int | None) -> int:
    if size is not None and not 1 <= size <= LARGEST_EDITION:
        raise BibscoutError("An edition cannot be that size", f"give 1 to {LARGEST_EDITION} papers")
    return size or 0


def _schedule(text: str | None) -> str:
    if not text:
        return ""
    try:
        schedule = Schedule.parse(text)
    except ValueError as error:
        raise BibscoutError("The schedule is not valid", str(error)) from None
    if schedule.interval and schedule.interval < _SHORTEST_INTERVAL:
        raise BibscoutError("Editions cannot come that often", "choose “every 1h” or slower")
    return schedule.text


def _zone(name: str | None) -> str:
    if name and name not in zone_names():
        raise BibscoutError("There is no such time zone", "name one like “Europe/Berlin”")
    return name or ""
