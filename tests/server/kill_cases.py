"""What is killed. To add a case, write how to prepare it and its action, and list it in CASES."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import update

from recommender.reading.library import File
from server.instance import now
from server.services import libraries
from server.services.editions import publish_due_editions
from server.services.refreshing import refresh_due_sources
from server.store.tables.catalog import sources
from server.store.tables.lists import lists
from server.store.tables.zotero import zotero_accounts
from server.zotero.accounts import connect_new
from server.zotero.sync import sync_due_accounts
from tests.server.owner import import_library
from tests.support import LIBRARY, WIDE_LIBRARY, invented_papers, paper, read
from tests.zotero_stand_in import KEY, Zotero


@dataclass(frozen=True)
class Case:
    prepare: Callable  # given the instance and pytest's request
    action: Callable  # given an instance
    changes: str  # the tables, or table.column, that must change together or not at all


def make_due(instance, table):
    with instance.database.write() as db:
        db.execute(update(table).values(next_due_at=now()))


def _with_a_library(instance, _request):
    import_library(instance, [File("mine.bib", WIDE_LIBRARY)])


def _upload(instance):
    import_library(instance, [File("new.bib", LIBRARY + WIDE_LIBRARY)])


def _upload_again(instance):
    (library,) = libraries.all_libraries(instance)
    upload = libraries.Upload("new.bib", read(LIBRARY))
    libraries.replace_library(instance, library.id, upload, is_confirmed=True)


def _with_a_changed_source(instance, request):
    _with_a_library(instance, request)
    revised = [replace(one, abstract=f"{one.abstract} Revised.") for one in invented_papers()[:50]]
    added = paper("Brewing Tea with Kernels", "It is new.", by="Ada Leaf")
    request.getfixturevalue("site").list_on_site([*revised, added])
    make_due(instance, sources)


def _with_a_due_list(instance, request):
    _with_a_library(instance, request)
    make_due(instance, lists)


def _with_a_changed_zotero(instance, request):
    zotero = Zotero()
    request.addfinalizer(zotero.close)
    for name, value in zotero.environment().items():
        request.getfixturevalue("monkeypatch").setenv(name, value)
    connected = request.getfixturevalue("start")()
    keys = [zotero.personal.add(one.title) for one in invented_papers()[:5]]
    connect_new(connected, KEY, "ticket")
    assert sync_due_accounts(connected) == []
    connected.database.close()
    zotero.personal.delete(keys[0])
    for number in range(120):  # two pages
        zotero.personal.add(f"Kernel Methods, Part {number}")


def _sync(instance):
    make_due(instance, zotero_accounts)  # a killed sync is otherwise waited for, for a minute
    assert sync_due_accounts(instance) == []


CASES = {
    "upload": Case(_with_a_library, _upload, "libraries library_entries owner_tokens lists.id"),
    "second upload": Case(_with_a_library, _upload_again, "libraries library_entries replacements"),
    "sync": Case(
        _with_a_changed_zotero, _sync, "libraries library_entries zotero_accounts.version"
    ),
    "refresh": Case(
        _with_a_changed_source,
        refresh_due_sources,
        "catalog_state catalog_versions papers paper_aliases source_records",
    ),
    "edition": Case(_with_a_due_list, publish_due_editions, "lists editions edition_items"),
}
