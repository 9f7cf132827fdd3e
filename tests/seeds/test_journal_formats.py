"""Reading journals' feeds and the pages of bioRxiv, Europe PMC and Crossref."""

import re
from datetime import date

import pytest

from recommender.reading.files import File
from seeds import biorxiv, crossref, europe_pmc
from seeds.journal_feeds import is_feed, read_feed
from seeds.replies import is_notice
from tests import journal_stand_in as api
from tests.support import paper, titles

TEA = paper("Tea & Kettles", "Tea is brewed.", "Tove Ash")
DAY = date(2026, 10, 12)
BOILERPLATE = re.compile(r"Published online|doi:|Volume \d+, Issue|^by |^Significance|</?[a-z]+>")
PNAS = "Proceedings of the National Academy of Sciences"


def read(*items):
    return read_feed(File("feed.xml", api.journal_feed(items)))


@pytest.mark.parametrize(
    ("name", "journal", "count", "doi", "day", "last_author"),
    [
        ("cell", "Cell", 21, "10.1016/j.cell.2026.04.016", "05-14", "Dumontet"),
        ("nature", "Nature", 24, "10.1038/s41586-026-10669-3", "05-26", "Weil"),
        (
            "nature-communications",
            "Nature Communications",
            8,
            "10.1038/s41467-026-73542-x",
            "05-27",
            "Garcia",
        ),
        ("plos-biology", "PLOS Biology", 27, "10.1371/journal.pbio.3003804", "05-26", "Sebastiano"),
        ("pnas", PNAS, 84, "10.1073/pnas.2523301123", "05-12", "Schwartz"),
        ("science", "Science", 12, "10.1126/science.aeb6487", "03-19", "Graham"),
    ],
)
def test_a_real_feed_gives_clean_articles(real_data, name, journal, count, doi, day, last_author):
    papers = read_feed(File(name, (real_data / f"captures/feed-{name}.xml").read_bytes())).papers
    first = papers[0]
    assert (len(papers), first.doi, first.published) == (count, doi, f"2026-{day}")
    assert first.authors[-1].family == last_author
    for one in papers:
        assert (one.kind, one.container, one.year) == ("article", journal, 2026)
        assert one.doi.startswith(doi[:8])
        assert not BOILERPLATE.search(f"{one.abstract} {one.title}")
        assert one.title not in one.abstract
        assert one.authors or name == "science"  # two of its items name only commas
        assert all(author.given and len(author.name) < 40 for author in one.authors)


@pytest.mark.parametrize("server", biorxiv.SERVERS)
def test_real_preprints_have_no_typesetters_marks(real_data, server):
    data = (real_data / f"captures/{server}-search.json").read_bytes()
    rows = biorxiv.read_page(data, server).rows
    papers = [biorxiv.read_preprint(row, server) for row in rows]
    assert len(papers) == 100
    assert all(one.authors and one.abstract and one.published for one in papers)
    assert not [one for one in papers if re.search(r"[OC]_[A-Z]{2}", one.title + one.abstract)]


@pytest.mark.parametrize(
    ("pages", "name", "facts"),
    [
        (crossref, "crossref-journal-works", (20, "PeerJ", "2022-10-25", "M. Vale")),
        (europe_pmc, "europepmc-search", (3, "Scientific reports", "2026-03-06", "Cheng")),
    ],
)
def test_real_articles_are_read(real_data, pages, name, facts):
    rows = pages.read_page((real_data / f"captures/{name}.json").read_bytes()).rows
    papers = list(map(pages.read_article, rows))
    first = papers[0]
    assert (len(papers), first.container, first.published, first.authors[-1].family) == facts
    assert all(one.kind == "article" and not BOILERPLATE.search(one.abstract) for one in papers)


@pytest.mark.parametrize(
    ("read_row", "make_row"),
    [
        (crossref.read_article, api.crossref_row),
        (europe_pmc.read_article, api.europe_pmc_row),
        (lambda row: biorxiv.read_preprint(row, "biorxiv"), api.biorxiv_row),
    ],
)
def test_a_field_of_the_wrong_type_costs_at_most_its_row(read_row, make_row):
    row = make_row(1, TEA, DAY)
    for name in row:
        for value in (None, 7, [None], {"author": [7], "date-parts": [[None]]}):
            found = read_row(row | {name: value})
            assert (
                found.title == TEA.title if found else name in {"doi", "DOI", "id", "title", "type"}
            )


@pytest.mark.parametrize(
    ("creator", "names"),
    [
        ("Tove Ash, Dane Pell", ["Tove Ash", "Dane Pell"]),
        ("Tove Ash, Dane Pell, and Ida van Vel", ["Tove Ash", "Dane Pell", "Ida van Vel"]),
        ("Ash, T., Pell, D.", ["T. Ash", "D. Pell"]),
        ("Tove AshDane McPellaDepartment of Tea, Oslo 0484", ["Tove Ash", "Dane McPell"]),
        ("XiaoLi DePell", ["XiaoLi DePell"]),
        (", , ,", []),
    ],
)
def test_authors_are_split_however_the_publisher_joins_them(creator, names):
    [found] = read(f"<item><title>Tea</title><dc:creator>{creator}</dc:creator></item>").papers
    assert [author.name for author in found.authors] == names


@pytest.mark.parametrize(
    "description",
    [
        "<p>Tea, Published online: 12 May 2026; <a href='x'>doi:10.5555/1</a></p>Tea is brewed.",
        "Tea, Published online: 12 May 2026; doi:10.5555/1 Tea is brewed.",
        "Tea Letters, Volume 3, Issue 2, May 2026. <br/>SignificanceTea is brewed.",
        "<p>by Tove Ash</p><h2>Abstract</h2><p>Tea is <i>brewed</i>.</p><script>x()</script>",
    ],
)
def test_boilerplate_is_not_part_of_the_abstract(description):
    assert read(api.feed_item(1, TEA, description)).papers[0].abstract == TEA.abstract


def test_an_abstract_may_use_the_words_of_a_citation():
    abstract = "Our kettle is open source: anyone can build it."
    assert read(api.feed_item(1, TEA, abstract)).papers[0].abstract == abstract


@pytest.mark.parametrize(
    ("fields", "doi", "year"),
    [
        ("<link>https://www.biorxiv.org/content/10.1101/123v2?rss=1</link>", "10.1101/123", None),
        ("<link>https://example.org/doi/10.5555/v2/full?af=R</link>", "10.5555/v2", None),
        ("<description>Published online: 1 May; doi:10.5555/1</description>", "10.5555/1", None),
        ("<description>Publication date: 15 March 2026</description>", "", 2026),
    ],
)
def test_a_doi_or_year_without_a_field_of_its_own_is_found(fields, doi, year):
    [found] = read(f"<item><title>Tea</title>{fields}</item>").papers
    assert (found.doi, found.year) == (doi, year)


def test_news_is_left_out_unless_the_feed_has_nothing_else():
    news = "<item><title>Tea wins</title><link>https://doi.org/10.1038/d41586-026-1</link></item>"
    assert titles(read(news, api.feed_item(1, TEA)).papers) == [TEA.title]
    assert titles(read(news).papers) == ["Tea wins"]


def test_a_notice_is_told_from_research_on_corrections():
    notices = ["Author Correction: Tea", "Correction for Ash et al., Tea", "Erratum to Tea"]
    research = ["Correction for motion in MRI", "Retraction of axons", "Editorial bias in tea"]
    assert list(filter(is_notice, notices + research)) == notices


def test_a_blogs_post_is_no_article_and_links_only_to_the_web():
    feed = read("<item><title>Tea</title><link>javascript:x()</link></item>", "<item/>")
    assert [(one.kind, one.venue, one.url) for one in feed.papers] == [("other", api.JOURNAL, "")]
    assert "no title" in feed.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_saved_feed_is_read_in_its_encoding(encoding):
    text = api.journal_feed([api.feed_item(1, paper("Thé à Zürich"))]).decode()
    file = File("feed", text.replace("UTF-8", encoding.removesuffix("-sig")).encode(encoding))
    assert is_feed(file)
    assert titles(read_feed(file).papers) == ["Thé à Zürich"]
