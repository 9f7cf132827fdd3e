import lxml.html
import pytest

from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, invented_papers


@pytest.fixture
def owner(client):
    return Owner(client)


def test_search_puts_titles_first_and_shows_marks(owner):
    found = owner.papers("/search", q="graphs")
    in_title = ["graph" in one["title"].lower() for one in found]
    assert in_title[0]
    assert in_title == sorted(in_title, reverse=True)
    owner.mark(found[0], state="dismissed")
    again = {one["id"]: one["mark"] for one in owner.papers("/search", q="graphs")}
    assert again[found[0]["id"]]["state"] == "dismissed"


def test_search_finds_an_author_and_says_what_the_library_has(client):
    paper = invented_papers()[7]
    owner = Owner(client, f"@misc{{a, title = {{{paper.title}}}}}".encode())
    for query in ({"q": paper.authors[0].name}, {"author": paper.authors[0].family}):
        assert [one["title"] for one in owner.papers("/search", **query) if one["owned"]] == [
            paper.title
        ]


def test_more_like_this_leaves_the_paper_itself_out(owner):
    paper = owner.find("federated clients come go")
    similar = owner.titles(f"/papers/{paper['id']}/similar")
    assert "Federated" in similar[0]
    assert paper["title"] not in similar


def test_a_selection_from_elsewhere_opens_papers_like_it(owner):
    link = owner.upload(OTHER_LIBRARY, "/selection")["page"]
    page = lxml.html.fromstring(owner.client.get(link, follow_redirects=True).text)
    best = page.xpath("//article/h2")[0].text_content()
    assert best.startswith("Survival Analysis")
    assert owner.titles("/selection/similar")[0] == best


def test_typed_topics_are_enough_for_a_list_and_a_feed(client):
    owner = Owner(client, topics="federated learning; survival analysis")
    assert {one["name"] for one in owner.get("/interests")["items"]} == {
        "federated learning",
        "survival analysis",
    }
    sent = " ".join(entry.title for entry in owner.feed())
    assert "Federated" in sent
    assert "Survival" in sent
    assert owner.get("/recommendations")["total"] == 60


def test_pasted_text_is_a_library(client):
    assert Owner(client, text=OTHER_LIBRARY.decode()).titles()[0].startswith("Survival")


def test_a_feed_item_leads_to_a_page_that_zotero_can_import_and_back_to_its_marks(owner):
    entry = owner.feed()[0]
    [paper] = [one for one in invented_papers() if one.title == entry.title]
    reply = owner.client.application.test_client().get(entry.link, follow_redirects=True)
    page = lxml.html.fromstring(reply.text)

    def tags(name):
        return page.xpath(f"//meta[@name='citation_{name}']/@content")

    assert (tags("title"), tags("abstract"), tags("date")) == (
        [paper.title], [paper.abstract], ["2026"]
    )  # fmt: skip
    assert tags("author") == [f"{one.family}, {one.given}" for one in paper.authors]
    assert tags("conference_title") == ["International Conference on Machine Learning"]
    assert tags("pdf_url")[0].startswith("https://openreview.net/pdf")

    back = lxml.html.fromstring(entry.summary).xpath("//a/@href")[-1]
    own = lxml.html.fromstring(owner.client.get(back, follow_redirects=True).text)
    assert own.xpath("//article[h1]/h1/text()") == [paper.title]
    assert own.xpath("//article[h1]//button[@data-mark]/@value") == ["saved", "dismissed", "read"]


def test_a_misspelt_topic_and_an_unknown_author_are_named(client):
    owner = Owner(client, topics="difusion models")
    made = owner.new_list(follow=["Nobody Atall"])
    page = client.get(f"{owner.page}/lists/{made['id']}").text
    assert "Check the spelling of “difusion”" in page
    assert "no paper by “Nobody Atall”" in page
