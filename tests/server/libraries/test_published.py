import io
import re

import pytest

from feeds.editions import ALL_SENT
from recommender.paper import Author
from server.services import editions
from server.services.refreshing import load_source
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY, invented_papers, paper

PAPERS = invented_papers()
LATE = paper("Sparse <b>Kettles</b> & Teapots Boil Faster", by="Tove Ash")


def preprint(key, one, author=None):
    name = (author or one.authors[0]).name
    fields = f"title = {{{one.title}}},\r\n author = {{{name} and others}},\r\n journal = {{CoRR}}"
    return f"@article{{{key},\r\n {fields},\r\n note = {{PRIVATE}}\r\n}}\r\n".encode()


MINE = (
    WIDE_LIBRARY
    + preprint("sure", PAPERS[0])
    + preprint("unsure", PAPERS[1], Author("Stranger", "Zed"))
    + preprint("late", LATE)
)


@pytest.fixture
def owner(client):
    return Owner(client, MINE)


def upload(data=MINE, name="mine.bib"):
    return io.BytesIO(data), name


def keys(matches):
    return [match["key"] for match in matches]


def test_the_api_lists_them_and_follows_the_catalogue_and_the_library(owner, site, instance):
    found = owner.get("/published")
    assert (found["preprints"], keys(found["items"])) == (3, ["sure"])
    assert found["items"][0]["bibtex"].startswith("@inproceedings{sure,")
    assert found["doubtful"][0]["doubt"] == "They have no author in common."
    site.list_on_site([*PAPERS, LATE])
    load_source(instance, "icml-2026")
    instance.catalog.latest()
    assert keys(owner.get("/published")["items"]) == ["sure", "late"]
    owner.upload(owner.call("POST", "/published", data={"file": upload()}).data)
    assert owner.get("/published")["items"] == []


def test_the_page_and_the_api_give_the_same_file_and_store_nothing(owner):
    before = owner.get("")
    by_page = owner.submit("/published", file=upload(name="mon thé.bib"), accept="unsure")
    by_api = owner.call("POST", "/published", data={"file": upload(), "accept": "unsure"})
    assert by_page.data == by_api.data
    assert re.findall(rb"@inproceedings\{(\w+),\r\n", by_api.data) == [b"sure", b"unsure"]
    assert by_api.data.startswith(WIDE_LIBRARY)
    assert "mon%20th%C3%A9-updated.bib" in by_page.headers["Content-Disposition"]
    diff = owner.call("POST", "/published?format=diff", data={"file": upload()}).text
    assert re.findall(r"^[+-]@.*,", diff, re.MULTILINE) == [
        "-@article{sure,",
        "+@inproceedings{sure,",
    ]
    assert owner.get("") == before


def test_the_library_page_has_the_count_and_the_new_entries(owner, client):
    page = client.get(owner.page + "/about").text
    assert "<b>1</b> of your 3 preprints has been published." in page
    assert "@inproceedings{sure," in page
    assert "Published preprints" not in client.get(Owner(client).page + "/about").text


def test_the_diff_shows_the_files_text_as_text(owner):
    page = owner.submit(
        "/published", file=upload(MINE.replace(b"PRIVATE", b"<i>")), diff="yes"
    ).text
    assert "<ins>+@inproceedings{sure,</ins>" in page
    assert "{&lt;i&gt;}" in page


@pytest.mark.parametrize(
    ("files", "status", "message"),
    [
        ([WIDE_LIBRARY], 200, "The file needs no change."),
        ([b"TY  - JOUR\nTI  - Kettles\nER  - \n"], 400, "and mine.bib is not one"),
        ([b""], 400, "mine.bib is empty"),
        ([MINE, MINE], 400, "one .bib at a time"),
    ],
)
def test_a_file_that_gives_no_download_says_why(owner, files, status, message):
    reply = owner.submit("/published", file=list(map(upload, files)))
    assert reply.status_code == status
    assert message in reply.text


@pytest.mark.on_both_databases
def test_the_main_feed_says_once_that_a_source_brought_one(owner, site, instance, clock):
    other = owner.new_list(name="Other")

    def announced(papers):
        site.list_on_site(papers)
        load_source(instance, "icml-2026")
        clock.advance(days=1)
        editions.publish_due_editions(instance)
        return [item for item in owner.feed() if "been published" in item.title]

    assert announced(PAPERS) == []  # “sure” was there from the start
    main = owner.get("/lists")["items"][0]["id"]
    while owner.ok("POST", f"/lists/{main}/editions")["items"]:
        pass
    [item] = announced([*PAPERS, LATE])
    assert owner.feed()[0].id == item.id
    assert "Teapots Boil Faster” in ICML 2026" in item.summary
    assert "<b>2</b> of your 3 preprints" in owner.client.get(item.link).text

    site.publish_in_pmlr([*PAPERS, LATE])
    owner.upload(MINE + b"@misc{more, title = {Another Entry}}")
    assert [again.id for again in announced([*PAPERS[:-1], LATE])] == [item.id]
    assert [one.title for one in owner.feed()[:2]] == [item.title, ALL_SENT]
    assert not [one for one in owner.feed(other) if "been published" in one.title]
    owner.ok("PATCH", f"/lists/{main}", json={"exclude": ["graph"]})  # which refills the feed
    assert item.id in [one.id for one in owner.feed()]


def test_a_download_that_skips_a_match_says_so_first(owner):
    page = owner.submit("/published", file=upload()).text
    assert "1 doubtful" in page
    carried = dict(re.findall(r'type="hidden" name="(name|carried)" value="([^"]*)"', page))
    by_api = owner.call("POST", "/published", data={"file": upload()})
    assert (by_api.headers["Skipped-Count"], by_api.headers["Skipped-Keys"]) == ("1", "unsure")
    assert owner.submit("/published", **carried).data == by_api.data
    assert b"@inproceedings{unsure" in owner.submit("/published", **carried, accept="unsure").data
    assert "arrived damaged" in owner.submit("/published", name="a.bib", carried="é").text


def test_of_two_venues_the_user_chooses_one(owner, instance, tmp_path):
    venues = "".join(
        f"@inproceedings{{{name}, title = {{Kettles that Count Their Own Whistles}}, year = 2020,"
        f" author = {{Tove Ash}}, booktitle = {{{name} Conference}}}}"
        for name in ("Tea", "Steam")
    )
    (tmp_path / "venues.bib").write_text(venues)
    load_source(instance, str(tmp_path / "venues.bib"))
    mine = preprint("two", paper("Kettles that Count Their Own Whistles", by="Tove Ash"))
    page = owner.submit("/published", file=upload(mine)).text
    choices = re.findall(r'name="accept" value="([^"]+)"', page)
    assert sorted(choices) == ["two=Steam Conference, 2020", "two=Tea Conference, 2020"]
    for choice in choices:
        updated = owner.submit("/published", file=upload(mine), accept=choice).text
        assert f"{{{choice[4:-6]}}}" in updated


def test_a_ticked_match_stays_ticked_beside_the_diff(owner):
    def ticks(**form):
        page = owner.submit("/published", file=upload(), diff="yes", **form).text
        return re.findall(r'name="accept" value="(\w+)"( checked)?', page)

    assert ticks() == [("unsure", "")]
    assert ticks(accept="unsure") == [("unsure", " checked")]
