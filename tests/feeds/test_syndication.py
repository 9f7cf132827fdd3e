from datetime import UTC, datetime

import feedparser
import pytest
from lxml import etree

from feeds.syndication import Feed, FeedLinks, Item, write_feed
from tests.support import hits_of, paper

MOMENT = datetime(2026, 7, 6, 7, tzinfo=UTC)
PAGE = "http://127.0.0.1/libraries/one"
BEST = paper(
    "When a<b & c\x08 Hold",
    "We show that a<b and <script> stay text.",
    "Osa Tarnwick, Zoë Sørvang",
    kind="conference",
    container="Proceedings of Kettles",
    url="https://proceedings.mlr.press/a?x=1&y=2",
    id="best",
    pdf_url="https://example.org/a.pdf",
)
SECOND = paper("Second", url="https://openreview.net/forum?id=x", id="second")


def written(format_):
    items = [Item(f"urn:x:{hit.rank}", MOMENT, hit) for hit in hits_of(BEST, SECOND)]
    links = FeedLinks(f"{PAGE}/feed", PAGE, "", f"{PAGE}/{{}}".format)
    return write_feed(Feed("urn:x", "Mine", "For me", links, MOMENT, items), format_)


@pytest.mark.parametrize(("format_", "version"), [("rss", "rss20"), ("atom", "atom10")])
def test_a_reader_gets_the_best_first_with_pdf_reasons_and_a_link_back(format_, version):
    feed = feedparser.parse(written(format_))
    assert (feed.version, feed.bozo) == (version, False)
    best, second = feed.entries
    assert best.published_parsed > second.published_parsed
    assert (best.link, second.link) == (f"{PAGE}/best", f"{PAGE}/second")
    assert SECOND.url in second.summary
    assert [one.href for one in best.enclosures] == [BEST.pdf_url]
    assert "a&lt;b and &lt;script&gt; stay" in best.summary
    assert "replay buffers" in best.summary
    assert best.summary.endswith(f'<a href="{PAGE}/best">Save or dismiss it in bibscout</a></p>')


def test_rss_has_what_zotero_needs_for_a_conference_paper():
    channel = etree.fromstring(written("rss"))[0]
    item = channel.find("item")
    creators = item.findall("{http://purl.org/dc/elements/1.1/}creator")
    assert [one.text for one in creators] == ["Osa Tarnwick; Zoë Sørvang"]
    assert item.findtext("title") == "When a<b & c Hold"
    assert item.findtext("pubType") == "conference"
    assert item.find("guid").get("isPermaLink") == "false"
    prism = "{http://prismstandard.org/namespaces/basic/2.0/}"
    assert item.findtext(f"{prism}publicationName") == "Proceedings of Kettles"
    assert channel.findtext("link") == PAGE


def test_atom_names_each_author():
    authors = feedparser.parse(written("atom")).entries[0].authors
    assert [one.name for one in authors] == ["Osa Tarnwick", "Zoë Sørvang"]
