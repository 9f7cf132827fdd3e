"""Read-only links to a list and to the reading list."""

import re

import feedparser
import pytest

from recommender.export.formats import FORMATS
from server.services import shares
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY, invented_papers, read, titles

NOTE = "PRIVATE <b>thought</b>\nand a second line"


@pytest.fixture
def owner(client):
    return Owner(client)


@pytest.fixture
def visitor(instance):
    return create_app(instance).test_client()


def main_list(owner):
    return f"/lists/{owner.get('/lists')['items'][0]['id']}"


def share(owner, path="/reading-list", **choices):
    return owner.ok("PUT", f"{path}/share", json=choices)["links"]


def every_form(visitor, links, query=""):
    """All that the link gives, by address."""
    exports = [f"{links['bibtex']}?format={name}&{query}" for name in FORMATS]
    urls = [*(f"{url}?{query}" for url in links.values()), *exports]
    replies = {url: visitor.get(url) for url in urls}
    assert {reply.status_code for reply in replies.values()} == {200}
    return {url: f"{reply.headers}{reply.text}" for url, reply in replies.items()}


def feed(visitor, links, format_="rss"):
    return feedparser.parse(visitor.get(links[format_]).data).entries


def listed(visitor, links):
    return [paper["title"] for paper in visitor.get(links["papers"]).json["items"]]


@pytest.mark.on_both_databases
def test_a_group_follows_what_one_member_saves(owner, visitor):
    links = share(owner)
    assert "has saved no paper yet" in visitor.get(links["page"]).text
    first, second, third = owner.papers()[:3]
    for paper, state in ((first, "read"), (second, "saved"), (third, "dismissed")):
        owner.mark(paper, state=state)
    expected = [second["title"], first["title"]]
    page = visitor.get(links["page"]).text
    assert re.findall(r'id="title-(\w+)', page) == [second["id"], first["id"]]
    assert listed(visitor, links) == expected
    assert titles(read(visitor.get(links["bibtex"]).data).papers) == expected
    for format_ in ("rss", "atom"):
        assert [item.title for item in feed(visitor, links, format_)] == expected
    assert visitor.get(feed(visitor, links)[0].link).status_code == 200
    assert visitor.get("/shared/a%00b").status_code == 404


def test_a_feed_is_sent_again_only_when_it_has_changed(owner, visitor):
    paper, links = owner.papers()[0], share(owner)
    owner.mark(paper, state="saved")
    known = {"If-None-Match": visitor.get(links["rss"]).headers["ETag"]}
    owner.mark(paper, state="read", note="unseen")
    assert visitor.get(links["rss"], headers=known).status_code == 304
    owner.mark(paper, state=None)
    assert visitor.get(links["rss"], headers=known).status_code == 200


def test_notes_show_only_while_ticked_and_no_query_searches_them(owner, visitor):
    saved, other, dismissed = owner.papers()[:3]
    owner.mark(saved, note=NOTE)
    owner.mark(other, state="saved")
    owner.mark(dismissed, state="dismissed", note="DISMISSED")
    links = share(owner, show_private=True)
    shown = every_form(visitor, links)
    assert all("PRIVATE" in text and "DISMISSED" not in text for text in shown.values())
    assert "<b>thought" not in visitor.get(links["page"]).text + feed(visitor, links)[1].summary

    assert share(owner) == links
    for text in every_form(visitor, links, "q=PRIVATE+thought&state=dismissed").values():
        assert "thought" not in text
        assert other["url"] in text.replace("\\", "")


def test_a_list_names_nothing_of_the_library_unless_ticked(client, visitor):
    author = " and ".join(person.name for person in invented_papers()[0].authors)
    entries = "".join(
        f"@misc{{p{number}, title = {{PRIVATETITLE {number} {word}}}, groups = {{PRIVATEGROUP}},"
        f" author = {{{author}}}, abstract = {{{invented_papers()[0].abstract}}}}}\n"
        for number, word in enumerate(("Kettles", "Teapots", "Saucers"))
    )
    owner = Owner(client, WIDE_LIBRARY + entries.encode())
    path = f"/lists/{owner.new_list(interest='PRIVATEGROUP')['id']}"
    links = share(owner, path, show_private=True)

    def reasons(kind):
        return [paper["reasons"][kind] for paper in visitor.get(links["papers"]).json["items"]]

    for url, text in every_form(visitor, links).items():
        assert "PRIVATETITLE" in text, url
        assert "PRIVATEGROUP" in text, url
    assert any(reasons("authors"))

    share(owner, path)
    for url, text in every_form(visitor, links).items():
        assert not re.search("(?i)PRIVATE[TG]|in your library|Known authors|mine.bib", text), url
    assert (any(reasons("phrases")), any(reasons("authors"))) == (True, False)


def test_a_list_shows_its_best_papers_and_its_editions(owner, visitor, monkeypatch):
    path = main_list(owner)
    links = share(owner, path)
    owner.ok("POST", f"{path}/editions")
    fitting, ranked = listed(visitor, links), owner.titles()
    assert fitting == ranked[: len(fitting)]
    assert 20 <= len(fitting) < len(ranked)
    sent = [item.title for item in owner.feed() if "notice" not in item.id]
    assert [item.title for item in feed(visitor, links)] == sent
    assert "Save or dismiss" not in visitor.get(links["rss"]).text

    monkeypatch.setattr(shares, "MAX_PAPERS", 3)
    asked = visitor.get(links["bibtex"], query_string={"top": "all", "interest": "other"})
    assert titles(read(asked.data).papers) == fitting[:3]


def test_a_list_of_weak_matches_still_shows_its_first_papers(client, visitor):
    owner = Owner(client, b"@misc{a, title = {Kettles and Teapots for Learning}}")
    assert {paper["strength"] for paper in owner.papers()} == {"weak"}
    assert listed(visitor, share(owner, main_list(owner))) == owner.titles()[:20]


def test_an_export_does_not_show_which_keys_the_library_has(owner, visitor):
    owner.mark(owner.papers()[0], state="saved")
    links = share(owner)
    before = visitor.get(links["bibtex"]).text
    key = re.search(r"\{(.+?),", before)[1]
    owner.upload(WIDE_LIBRARY + f"@misc{{{key}, title = {{Another Work}}}}".encode())
    assert f"{key}-2" in owner.call("GET", "/reading-list/export").text
    assert visitor.get(links["bibtex"]).text == before


def test_a_revoked_link_stays_dead_and_so_does_a_deleted_lists(owner, visitor):
    path = f"/lists/{owner.new_list(name='Other')['id']}"
    kept, revoked = share(owner), share(owner, path)
    old_guids = {item.id for item in feed(visitor, revoked)}
    for _ in range(2):
        assert owner.call("DELETE", f"{path}/share").status_code == 204
    assert owner.call("GET", f"{path}/share").status_code == 404
    new = share(owner, path)
    assert old_guids
    assert old_guids.isdisjoint(item.id for item in feed(visitor, new))
    owner.call("DELETE", path)
    assert {visitor.get(url).status_code for url in (*revoked.values(), *new.values())} == {404}
    assert "stopped sharing" in visitor.get(revoked["page"]).text
    assert visitor.get(kept["page"]).status_code == 200


def test_the_panel_makes_changes_and_revokes_a_link(owner, visitor):
    for path in (main_list(owner), "/reading-list"):
        back = owner.submit(f"{path}/share").location
        [url] = re.findall(r'id="shared-link".* value="(.+)"', owner.client.get(back).text)
        owner.submit(f"{path}/share", title="Club <i>", show_private="on")
        assert owner.get(f"{path}/share")["show_private"]
        assert owner.submit(f"{path}/share", title="x" * 999).status_code == 400
        seen = visitor.get(url)
        assert "<h1>Club &lt;i&gt;</h1>" in seen.text
        assert seen.headers["Referrer-Policy"] == "no-referrer"
        assert seen.headers["X-Robots-Tag"] == "noindex"
        assert "Set-Cookie" not in seen.headers
        assert "What you save goes to your own" in owner.client.get(url).text
        owner.submit(f"{path}/share/delete")
        assert visitor.get(url).status_code == 404


def test_a_form_of_a_link_that_has_ended_shares_nothing(owner, visitor):
    owner.mark(owner.papers()[0], note=NOTE)
    page = owner.client.get(owner.submit("/reading-list/share").location).text
    stale = {"share": re.search(r'name="share" value="(\w+)"', page)[1], "show_private": "on"}
    assert owner.submit("/reading-list/share", **stale).status_code == 303

    owner.ok("DELETE", "/reading-list/share")
    assert "has ended" in owner.submit("/reading-list/share", **stale).text
    assert owner.call("GET", "/reading-list/share").status_code == 404

    links = share(owner)
    owner.submit("/reading-list/share", **stale)
    assert "PRIVATE" not in visitor.get(links["page"]).text


def test_a_long_reading_list_comes_in_pages(owner, visitor):
    for paper in owner.papers()[:26]:
        owner.mark(paper, state="saved")
    url = share(owner)["page"]
    pages = [
        visitor.get(f"{url}?page={number}", follow_redirects=True) for number in (1, 2, 10**30)
    ]
    assert [page.text.count("<article") for page in pages] == [25, 1, 1]
