"""“zotero:” as a LIBRARY."""

import json

import httpx
import pytest
from click.testing import CliRunner

from server.cli import main
from server.services.libraries import all_libraries
from server.services.tokens import operator_token
from server.store.zotero import chosen_groups
from server.zotero.items import ZoteroError
from server.zotero.sync import follow_desktop
from tests.support import invented_papers


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def printed(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_items_are_read_with_their_collections_and_without_what_is_private(shelf, data_dir):
    key = shelf.add(
        "On <i>Tea</i> &amp; Biscuits",
        "preprint",
        creators=[
            {"creatorType": "author", "firstName": "Laurens", "lastName": "van der Maaten"},
            {"creatorType": "author", "name": "The Tea Consortium"},
            {"creatorType": "translator", "firstName": "No", "lastName": "Author"},
        ],
        date="March 5, 2021",
        dateAdded="2025-01-02T03:04:05Z",
        url="file:///home/PRIVATE/tea.pdf",
        extra="PRIVATE remark\nCitation Key: tea21\nDOI: 10.1234/tea",
        tags=[{"tag": "tea"}, {"tag": "brewing", "type": 1}],
        collections=[shelf.continual],
    )
    shelf.add("PRIVATE.pdf", "attachment", path="/home/PRIVATE/a.pdf")
    shelf.add("", "note", note="PRIVATE", parentItem=key)
    shelf.add("", "note", note="PRIVATE")
    shelf.trash(shelf.add("PRIVATE, and in the trash"))
    shelf.add("", creators=None, tags=[7], collections="odd")
    shelf.add("Reinforcement learning with language models and diffusion policies.")

    report = printed("inspect", "zotero:")
    assert (len(report["entries"]), report["duplicates"], len(report["skipped"])) == (4, 1, 1)
    assert report["entries"][-1] == {
        "key": "tea21",
        "title": "On Tea & Biscuits",
        "authors": ["Laurens van der Maaten", "The Tea Consortium"],
        "year": 2021,
        "abstract": "",
        "doi": "10.1234/tea",
        "url": "",
        "keywords": ["tea", "brewing"],
        "groups": ["Continual", "Learning"],
        "date_added": "2025-01-02",
    }
    (copy,) = data_dir.rglob("*.json")
    assert "PRIVATE" not in copy.read_text()


def test_dates_authors_and_arxiv_ids_are_found_where_zotero_puts_them(shelf):
    people = [{"creatorType": "inventor", "lastName": "Vel"}, {"name": "others"}]
    shelf.add("A Kettle That Whistles", "patent", issueDate="2019-10-22", creators=people)
    shelf.add("", "case", caseName="Tea v. Coffee", dateDecided="2015")
    for number in ("2105.01234", "cs/0503050"):
        shelf.add(f"Brewing {number}", publicationTitle=f"arXiv preprint arXiv:{number}")
        shelf.add(f"Retitled since {number}", url=f"https://arxiv.org/abs/{number}v2")
    report = printed("inspect", "zotero:")
    entries = {entry["title"]: entry for entry in report["entries"]}
    patent = entries["A Kettle That Whistles"]
    assert (patent["year"], patent["authors"]) == (2019, ["Vel"])
    assert (entries["Tea v. Coffee"]["year"], report["duplicates"]) == (2015, 2)


@pytest.mark.parametrize("way", ["desktop", "key"])
def test_an_imported_recommendation_counts_only_once_it_is_filed(
    way, shelf, instance, synced, connect
):
    imports = shelf.add_collection("bibscout recommendations")
    below = shelf.add_collection("Graphs", imports)
    key = shelf.add("Imported", libraryCatalog="bibscout", collections=[imports, below])
    shelf.add("Imported, and in No Collection", libraryCatalog="bibscout")
    shelf.edit(shelf.replay, collections=[imports])
    mine = connect() if way == "key" else synced(follow_desktop(instance, ""))
    assert len(mine.entries) == 3
    assert {group for entry in mine.entries.values() for group in entry.groups} == {"Graphs"}

    shelf.edit(key, collections=[imports, shelf.graphs])
    assert (mine.sync(), len(mine.entries), mine.entries["Imported"].groups) == ([], 4, ("Graphs",))


def test_zotero_10s_own_replies_are_read(real_data, zotero):
    replies = {
        kind: json.loads((real_data / f"captures/zotero10-local-{kind}.json").read_bytes())
        for kind in ("items", "collections")
    }
    for kind, rows in replies.items():
        for row in rows:
            zotero.personal.put(kind, row["data"])
    entries = {entry["title"]: entry for entry in printed("inspect", "zotero:")["entries"]}
    assert entries["Attention based sequence transduction networks"]["year"] == 2019
    assert entries["Authors Guild v. Google"]["year"] == 2015
    assert not any("others" in entry["authors"] for entry in entries.values())
    assert "The Natural Language of Actions" not in entries  # imported by the plugin
    assert "tax-return" not in entries


def test_a_collection_sets_the_profile_and_the_whole_library_what_is_owned(shelf, instance):
    def ranked(library):
        return [hit["title"] for hit in printed("rank", library, "--top", "all")]

    before = ranked("zotero:learning")
    assert before[0] != ranked("zotero:Graphs")[0]
    shelf.add(before[0])
    assert set(before) - set(ranked("zotero:learning")) == {before[0]}
    assert len(before) == len(invented_papers())


@pytest.mark.parametrize("interest", [None, "Graphs"])
def test_a_collection_means_the_same_to_a_command_and_to_the_service(
    shelf, instance, client, interest
):
    library_id = follow_desktop(instance, "learning")
    served = client.get(
        f"/api/v1/libraries/{library_id}/recommendations",
        query_string={"per_page": 500, "interest": interest},
        headers={"Authorization": f"Bearer {operator_token(instance, library_id)}"},
    ).json["items"]
    options = ["--interest", interest] if interest else []
    ranked = printed("rank", "zotero:learning", "--top", "all", *options)
    assert [(hit["title"], hit["score"]) for hit in ranked] == [
        (card["title"], card["score"]) for card in served
    ]


def test_a_commands_file_does_not_count_when_it_is_imported(shelf, instance, synced):
    before = printed("rank", "zotero:")
    imported = shelf.add_collection("next")
    for item in json.loads(run("rank", "zotero:", "--top", "9", "--format", "csl-json").stdout):
        shelf.add(item["title"], collections=[imported])
    assert printed("rank", "zotero:") == before
    assert len(synced(follow_desktop(instance, "")).entries) == 3


def test_collections_of_one_name_are_told_apart_by_their_paths(shelf, instance):
    for parent, title in ((shelf.learning, "Tea"), (shelf.graphs, "Coffee")):
        shelf.add(title, collections=[shelf.add_collection("To read", parent)])
    assert "“Graphs/To read”, “Learning/To read”" in run("rank", "zotero:to read").stderr
    groups = {one["name"] for one in printed("interests", "zotero:Graphs/To read")}
    assert {"Graphs/To read", "Learning/To read", "Continual"} <= groups


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zotero:Tea"], "No Zotero collection is named “Tea”; choose one of “Graphs”"),
        (["zotero:Empty"], "has no papers"),
        (["zotero:", "mine.bib"], "give it alone"),
        (["zotero:Graphs", "--interest", "tea"], "no interest named “tea”"),
    ],
)
def test_a_wrong_argument_is_explained(shelf, instance, arguments, message):
    shelf.add_collection("Empty")
    result = run("rank", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_command_explains_a_closed_zotero_and_uses_what_it_last_read(zotero, shelf, caplog):
    zotero.local_api_is_on = False
    assert "local API is switched off; in its Settings" in run("inspect", "zotero:").stderr
    zotero.local_api_is_on = True
    first = printed("inspect", "zotero:")
    zotero.close()
    assert printed("inspect", "zotero:Graphs") == first
    assert "as it was last read" in caplog.text


def test_a_first_start_with_zotero_closed_stores_nothing(zotero, instance):
    zotero.close()
    with pytest.raises(ZoteroError, match="start the desktop application"):
        follow_desktop(instance, "")
    assert all_libraries(instance) == []


def test_the_service_follows_edits_that_raise_no_version(shelf, instance, synced):
    for number in range(7):
        shelf.add(f"Study {number} of Replay Buffers")
    mine = synced(follow_desktop(instance, ""))
    assert (mine.sync(), mine.revision) == ([], 1)
    shelf.objects["items"][shelf.replay]["title"] = "Not Synced Yet"
    del shelf.objects["items"][max(shelf.objects["items"])]
    mine.sync()
    assert "Not Synced Yet" in mine.entries
    assert len(mine.entries) == 9


def test_the_last_library_stays_while_zotero_is_away(zotero, shelf, instance, synced):
    mine = synced(follow_desktop(instance, ""))
    zotero.local_api_is_on = False
    assert "switched off" in mine.sync()[0]
    zotero.local_api_is_on = True
    assert (mine.sync(), mine.account.problem) == ([], "")
    zotero.close()
    assert follow_desktop(instance, "Continual") == mine.id
    assert "start the desktop application. The last good library" in mine.account.problem
    assert (len(mine.entries), mine.read(chosen_groups)) == (3, ["Continual"])


def test_serve_takes_a_collection(shelf, instance, serve, synced):
    service = serve("zotero:Learning")
    page = httpx.Client(follow_redirects=True, timeout=60).get(service.link)
    assert "ticked collections</a> only: Learning." in page.text
    assert synced(all_libraries(instance)[0].id).read(chosen_groups) == ["Learning"]
