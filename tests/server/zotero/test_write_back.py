"""Sending saved papers to Zotero."""

from dataclasses import replace

import pytest

from recommender.reading.library import File
from server.instance import now
from server.services.libraries import delete_library
from server.services.sources import register_sources
from server.store import marks
from server.store.zotero import delivered_ids
from server.zotero import accounts
from server.zotero.client import WebApi
from server.zotero.items import ApiObject, ZoteroError, item_of, paper_of
from server.zotero.sync import sync_due_accounts
from tests.server.owner import import_library
from tests.support import LIBRARY, paper
from tests.zotero_stand_in import KEY, USER, Reply, cut_off, too_many_requests


@pytest.fixture
def papers(instance):
    return instance.catalog.latest().index.papers


@pytest.fixture
def sending(mine, instance):
    accounts.start_writing_back(instance, mine.account, "")
    mine.sync()
    return mine


def mark(library, papers, state="saved"):
    with library.instance.database.write() as db:
        for one in papers:
            marks.save_mark(db, library.id, one.id, marks.Mark(state, "PRIVATE", now()))


def sent(shelf, collection="bibscout"):
    return sorted(item["title"] for item in shelf.items_in(collection))


def titled(papers):
    return sorted(one.title for one in papers)


def batches(zotero):
    posts = (one for one in zotero.requests if one.method == "POST")
    return [len(one.body) for one in posts if one.path.endswith("/items")]


def test_nothing_is_sent_unless_it_is_turned_on(mine, zotero, shelf, papers, instance):
    mark(mine, papers[:2])
    mine.sync()
    assert batches(zotero) == []
    accounts.start_writing_back(instance, mine.account, shelf.graphs)
    sync_due_accounts(instance)
    assert set(titled(papers[:2])) < set(sent(shelf, "Graphs"))
    accounts.stop_writing_back(instance, mine.account)
    mark(mine, papers[2:4])
    mine.sync()
    assert batches(zotero) == [2]


def test_saved_and_read_papers_go_at_once_in_batches_without_notes(sending, zotero, shelf, papers):
    mark(sending, papers[:54])
    mark(sending, papers[54:56], "read")
    mark(sending, papers[56:], "dismissed")
    zotero.fail("POST .*/items", too_many_requests(0))
    assert sync_due_accounts(sending.instance) == []
    assert (sent(shelf), batches(zotero)) == (titled(papers[:56]), [50, 50, 6])
    assert {item["itemType"] for item in shelf.items_in("bibscout")} == {"conferencePaper"}
    assert "PRIVATE" not in str(shelf.objects)
    zotero.requests.clear()
    sync_due_accounts(sending.instance)
    assert zotero.requests == []


@pytest.mark.on_both_databases
def test_a_failure_inside_a_200_is_reported_and_alone_sent_again(sending, zotero, shelf, papers):
    zotero.refused_titles = {papers[1].title}
    mark(sending, papers[:3])
    (problem,) = sending.sync()
    assert f"refused 1 of the saved papers: “{papers[1].title[:80]}” (Creator value" in problem
    assert (sending.account.write_problem, sending.account.problem) == (problem, "")
    zotero.refused_titles = set()
    assert (sending.sync(), sending.account.write_problem) == ([], "")
    assert (sent(shelf), batches(zotero)) == (titled(papers[:3]), [3, 1])


@pytest.mark.parametrize("what", ["items", "collections"])
def test_a_lost_reply_makes_no_duplicate(sending, zotero, shelf, papers, what):
    mark(sending, papers[:3])
    zotero.fail(f"POST .*/{what}", cut_off)
    assert "broke off its reply" in sending.sync()[0]
    assert sending.sync() == []
    assert (sent(shelf), len(shelf.objects["collections"])) == (titled(papers[:3]), 4)


def test_a_write_that_arrives_after_its_retry_began_makes_no_duplicate(
    sending, zotero, shelf, papers
):
    late = []

    def time_out(answer):
        late.append(answer)
        return Reply(504)

    mark(sending, papers[:3])
    zotero.fail("POST .*/items", time_out)
    assert "504" in sending.sync()[0]
    zotero.fail("POST .*/items", lambda answer: late[0]() and answer())
    assert sending.sync() == []
    assert (sent(shelf), batches(zotero)) == (titled(papers[:3]), [3, 3])


def test_what_zotero_has_is_not_sent_even_if_it_is_new_or_retitled(sending, shelf, papers):
    shelf.add(papers[0].title.upper())
    creators = [{"creatorType": "author", "name": one.name} for one in papers[1].authors]
    shelf.add(f"SINK: {papers[1].title}", "preprint", creators=creators)
    mark(sending, papers[:3])
    sending.sync()
    assert sent(shelf) == [papers[2].title]


@pytest.mark.on_both_databases
def test_a_paper_deleted_in_zotero_stays_deleted_also_with_a_new_key(sending, shelf, papers):
    instance = sending.instance
    mark(sending, papers[:2])
    sending.sync()
    shelf.delete(shelf.items_in("bibscout")[0]["key"])
    accounts.disconnect(instance, sending.account)
    accounts.connect(instance, sending.id, KEY)
    accounts.start_writing_back(instance, sending.account, "")
    assert (sending.sync(), len(sent(shelf))) == ([], 1)

    account = sending.account
    delete_library(instance, sending.id)
    with instance.database.read() as db:
        assert delivered_ids(db, account) == set()


def test_an_invented_paper_is_never_sent(zotero, shelf, start, synced, tmp_path, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(tmp_path / "with the sample only"))
    instance = start()
    register_sources(instance, [])
    library = synced(import_library(instance, [File("mine.bib", LIBRARY)])[0].id)
    library.instance = instance
    accounts.connect(instance, library.id, KEY, USER)
    accounts.start_writing_back(instance, library.account, "")
    mark(library, instance.catalog.latest().index.papers[:3])
    assert (library.sync(), batches(zotero)) == ([], [])


def test_a_paper_marked_read_is_sent_unless_the_plugin_imported_it(sending, shelf, papers):
    shelf.add(papers[0].title, libraryCatalog="bibscout")
    sending.sync()
    mark(sending, papers[:2], "read")
    assert sync_due_accounts(sending.instance) == []
    assert sent(shelf) == [papers[1].title]


def test_a_read_only_key_is_explained(sending, zotero, papers, instance):
    zotero.keys[KEY]["user"]["write"] = False
    mark(sending, papers[:1])
    assert "not write to it; allow write access" in sending.sync()[0]
    assert sending.account.problem == ""
    with pytest.raises(ZoteroError, match="not write to it; allow write access"):
        accounts.start_writing_back(instance, sending.account, "")


def test_a_deleted_collection_is_reported(sending, shelf, papers):
    mark(sending, papers[:1])
    sending.sync()
    shelf.delete(sending.account.write_collection)
    mark(sending, papers[1:2])
    assert "no longer in Zotero; choose another" in sending.sync()[0]


@pytest.mark.parametrize(
    ("item_type", "facts"),
    [
        ("preprint", {"venue": "Preprint"}),
        ("journalArticle", {"kind": "article", "container": "Tea Letters", "volume": "3"}),
        ("conferencePaper", {"kind": "conference", "venue": "TEA 2026", "pages": "1–9"}),
    ],
)
def test_each_type_is_accepted_and_read_back_the_same(shelf, start, item_type, facts):
    one = paper("On a<b", "Tea.", "Ada Byron, Teagroup", year=2026, id="1", **facts)
    one = replace(one, identifiers=("arxiv:2601.00001",), url="https://example.org/tea")
    with WebApi(start().settings, KEY) as api:
        assert api.create(f"/{USER}/items", [item_of(one, shelf.learning)]) == {}
    (item,) = shelf.items_in("Learning")
    back = paper_of(ApiObject(key=item["key"], data=item))
    assert (item["itemType"], replace(back, id="1", groups=(), date_added="")) == (item_type, one)
