"""An export holds what its page shows."""

import html
import json
import re

import lxml.html
import pytest
from werkzeug.http import parse_options_header

from recommender.export.formats import FORMATS
from tests.server.owner import Owner
from tests.support import read, titles


@pytest.fixture
def owner(client):
    return Owner(client)


def shown(page):
    return [html.unescape(title) for title in re.findall(r'id="title-.*?><a .*?>(.*?)<', page)]


def press_export(owner, page, **choices):
    [form] = lxml.html.fromstring(page).xpath("//form[contains(@action, '/export')]")
    return owner.client.get(form.action, query_string=dict(form.form_values()) | choices)


def exported(reply):
    return titles(read(reply.data).papers)


def file_name(reply):
    return parse_options_header(reply.headers["Content-Disposition"])[1]["filename"]


@pytest.mark.parametrize("path", ["", "?view=all", "/search?q=-graph"])
def test_saved_papers_keep_their_places_and_dismissed_ones_are_left_out(owner, path):
    earlier = owner.mark(owner.papers()[30], state="saved")
    page = owner.client.get(owner.page + path).text
    top, by_title = shown(page)[:20], {paper["title"]: paper for paper in owner.papers("/search")}
    for place, state in {0: "saved", 1: "saved", 3: "dismissed", 6: "read"}.items():
        owner.mark(by_title[top[place]], state=state)
    owner.mark(earlier, state=None)
    button = {"top": 20} if path else {"only": "new"}
    assert exported(press_export(owner, page, **button)) == top[:3] + top[4:]


@pytest.mark.parametrize(
    ("path", "export"), [("/recommendations", "/export"), ("/search", "/search/export")]
)
def test_the_api_exports_the_order_that_a_reply_had(owner, path, export):
    reply = owner.get(path, per_page=500)
    for paper in reply["items"][:3]:
        owner.mark(paper, state="saved")
    file = owner.call("GET", export, query_string={"as_of": reply["as_of"], "top": "all"})
    assert exported(file) == [paper["title"] for paper in reply["items"]]


def test_search_results_are_exported_through_the_api(owner):
    found = owner.titles("/search", q="graph")
    assert 1 < len(found) < 50
    assert exported(owner.call("GET", "/search/export?q=graph")) == found


@pytest.mark.parametrize(
    ("query", "places"),
    [
        ("", [1, 0]),
        ("state=read", [2]),
        ("state=both", [2, 1, 0]),
        ("state=dismissed", [3]),
        ("q=kettle", [2, 0]),
        ("q=kettle&state=saved", [0]),
        ("q=神经", [2]),
    ],
)
def test_the_reading_list_exports_its_tab_and_search(owner, query, places):
    papers = owner.papers()
    marks = {"kettles": "saved", "": "saved", "图神经网络 kettle": "read", "kettle": "dismissed"}
    for paper, (note, state) in zip(papers, marks.items(), strict=False):
        owner.mark(paper, state=state, note=note)
    page = owner.client.get(f"{owner.page}/reading-list?{query}").text
    assert shown(page) == [papers[place]["title"] for place in places]
    assert exported(press_export(owner, page)) == shown(page)


def test_file_names_tell_lists_and_formats_apart(owner):
    owner.mark(owner.papers()[0], state="saved")
    owner.mark(owner.papers()[0], state="read")
    lists = [owner.new_list(name=name) for name in ("图网络", "强化学习", 'a/b: "c"', "A b c")]
    paths = [f"/lists/{paper_list['id']}/export?" for paper_list in lists]
    paths += ["/export?", "/search/export?q=graph", "/search/export?q=survival"]
    paths += [f"/reading-list/export?{query}" for query in ("", "state=saved", "state=read")]
    paths += [f"/export?interest={owner.interest('graph')['name']}"]
    replies = [owner.call("GET", f"{path}&top=1") for path in paths[:7]]
    replies += [owner.call("GET", path) for path in paths[7:]]
    replies += [owner.call("GET", f"/export?format={name}") for name in FORMATS if name != "bibtex"]
    names = list(map(file_name, replies))
    assert len(set(names)) == len(names)
    assert names[:3] == ["bibscout-图网络.bib", "bibscout-强化学习.bib", "bibscout-a-b-c.bib"]
    header = replies[0].headers["Content-Disposition"]
    assert header.isascii()
    assert "filename=bibscout-TuWangLuo.bib" in header


@pytest.mark.parametrize("format_", FORMATS)
def test_an_empty_list_gives_a_message_and_no_empty_file(owner, format_):
    empty = f"/lists/{owner.new_list(require=['kettle'])['id']}"
    for path, query in [(empty, ""), ("/reading-list", ""), ("/search", "q=kettle")]:
        assert "data-export" not in owner.client.get(f"{owner.page}{path}?{query}").text
        reply = owner.client.get(f"{owner.page}{path}/export?format={format_}&{query}")
        assert "no papers to export" in reply.text
        assert "Content-Disposition" not in reply.headers

        reply = owner.call("GET", f"{path}/export?format={format_}&{query}")
        assert reply.status_code == 200
        assert reply.data
        if format_ == "csl-json":
            assert json.loads(reply.data) == []  # as the plugin expects
