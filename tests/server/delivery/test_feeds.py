"""A list's feed, as a reader fetches it."""

import html
import re
from dataclasses import replace

import feedparser
import pytest

from server.services.editions import publish_due_editions
from server.services.refreshing import load_source
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY, invented_papers, paper

FORMATS = ("rss", "atom")


def parse(owner, format_):
    reply = owner.client.get(owner.links[format_])
    assert reply.mimetype == f"application/{format_}+xml"
    parsed = feedparser.parse(reply.data, sanitize_html=False)
    assert not parsed.bozo
    return parsed


def guids(owner, format_="rss"):
    return {entry.title: entry.id for entry in parse(owner, format_).entries}


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize(
    ("sent", "asked"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_a_reader_is_told_whether_the_feed_has_changed(
    owner, instance, clock, format_, sent, asked
):
    url = owner.links[format_]
    for change in (
        owner.send_more,
        lambda: owner.edit(name="Renamed"),
        lambda: owner.edit(require=["graph"]),
        lambda: clock.advance(days=1) or owner.edit(require=[]),
        lambda: clock.advance(days=1) or publish_due_editions(instance),
    ):
        before = owner.client.get(url)
        held = {asked: before.headers[sent]}
        unchanged = owner.client.get(url, headers=held)
        assert (unchanged.status_code, unchanged.data) == (304, b"")

        clock.advance(seconds=2)  # the header's finest step is a second
        change()
        after = owner.client.get(url, headers=held)
        assert (after.status_code, after.content_length) == (200, len(after.data))
        assert after.data != before.data


def test_a_change_to_the_catalogue_counts_only_if_it_touches_the_feed(owner, site, instance):
    held = {"If-None-Match": owner.client.get(owner.links["rss"]).headers["ETag"]}
    for title, status in ((owner.titles()[-1], 304), (owner.sent()[0], 200)):
        papers = invented_papers()
        site.list_on_site(
            [replace(one, abstract="Revised.") if one.title == title else one for one in papers]
        )
        load_source(instance, "icml-2026")
        assert owner.client.get(owner.links["rss"], headers=held).status_code == status


def test_no_shared_cache_keeps_a_feed_and_it_sets_no_cookie(owner, instance):
    reply = create_app(instance).test_client().get(owner.links["rss"])
    assert reply.cache_control.private
    assert "Set-Cookie" not in reply.headers
    assert owner.token not in reply.text


@pytest.mark.on_both_databases
def test_a_wrong_address_says_where_the_right_one_is(owner):
    for token in ("wrong", "a%00b", owner.token):
        reply = owner.client.get(f"/feeds/{token}/rss.xml")
        assert (reply.status_code, "no feed at this address" in reply.text) == (404, True)


def test_a_guid_outlasts_restarts_uploads_and_a_revised_title(owner, site, start):
    before = guids(owner)
    assert before == guids(owner, "atom")
    assert len(set(before.values())) == 20
    assert owner.links["rss"].split("/")[-2] not in str(before)

    site.list_on_site([replace(one, title=f"{one.title} Again") for one in invented_papers()])
    instance = start()
    load_source(instance, "icml-2026")
    owner.client = create_app(instance).test_client()
    owner.upload(WIDE_LIBRARY + b"@misc{new, title = {Kettles}}")
    assert guids(owner) == {f"{title} Again": guid for title, guid in before.items()}


@pytest.mark.parametrize("format_", FORMATS)
def test_the_text_of_papers_and_of_the_owner_stays_text(client, site, instance, format_):
    hostile = 'a<b & "c" ]]> <img src=x onerror=alert(1)> \x08\ufffe end'
    first, *others = invented_papers()
    odd = paper(f"{first.title} if a<b & ]]>", f"{first.abstract} {hostile}", "Zoë O'Neil&Co")
    site.list_on_site([odd, *others])
    load_source(instance, "icml-2026")
    entry = f"@misc{{a, title = {{{first.abstract[:150]} <b x}}}}"
    owner = Owner(client, WIDE_LIBRARY + entry.encode())
    main = owner.get("/lists")["items"][0]
    owner.ok("PATCH", main["links"]["list"], json={"name": "</title><script>&amp;"})

    parsed = parse(owner, format_)
    assert "</title><script>&amp;" in html.unescape(parsed.feed.title) + parsed.feed.title
    [item] = [item for item in parsed.entries if item.title.startswith(first.title)]
    assert html.unescape(item.title) == odd.title
    assert item.author == "Zoë O'Neil&Co"
    assert 'a<b & "c" ]]>' in html.unescape(item.summary)
    assert set(re.findall(r"</?(\w+)", item.summary)) == {"p", "a"}


def test_a_typed_topic_is_not_also_named_as_an_entry_of_the_library(client):
    text = Owner(client, topics="graph neural networks").feed()[0].summary
    assert "match for “graph neural networks”" in text
    assert "Closest in your library" not in text
