"""Reading journals' feeds and the pages of bioRxiv, Europe PMC and Crossref."""

import re
from datetime import date
from xml.sax.saxutils import escape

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


def read(*items, title=api.JOURNAL):
    return read_feed(File("feed.xml", api.journal_feed(items, title)))


def item(title="Tea", description="", more=""):
    fields = f"<title>{escape(title)}</title><description>{escape(description)}</description>"
    return f"<item>{fields}{more}</item>"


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


@pytest.mark.parametrize(
    "title",
    [
        "IEEE Tea Letters - new TOC",
        "SAGE Publications Ltd: IEEE Tea Letters: Table of Contents",
        "IEEE Tea Letters Advance Access",
        "IEEE Tea Letters: Latest Articles (ACS Publications)",
        "Latest Results for IEEE Tea Letters",
        "Most Recent Articles: IEEE Tea Letters",
        "IEEE Tea Letters | New and Recent Articles",
        "RSC - IEEE Tea Letters latest articles",
        "IEEE Tea Letters, Volume 7, Issue 2",
    ],
)
def test_a_heading_is_not_part_of_the_journals_name(title):
    assert read(api.feed_item(1, TEA), title=title).papers[0].container == "IEEE Tea Letters"


@pytest.mark.parametrize(
    "name", ["Current Biology", "New Phytologist", "Current Issues in Tea", "Tea: General"]
)
def test_a_journals_name_may_sound_like_a_heading(name):
    assert read(api.feed_item(1, TEA), title=name).papers[0].container == name


@pytest.mark.parametrize(
    ("title", "authors"),
    [
        ("[ASAP] Tea at noon", []),
        ("Tea at noon [Original Research]", []),
        ("Kettles, Vol. 9, No. 2, Pages 4-12: Tea at noon", []),
        ("Kettles, Vol. 9, No. 2, 2026, pp. 4-12: Tea at noon", []),
        ("Kettles 9(2): 4-12: Tea at noon", []),
        ("Tea at noon (Kettles, Vol. 9, No. 2)", []),
        ("Tea at noon. (arXiv:2601.00001v1 [cs.LG])", []),
        ("Tea at noon, by Tove Ash and Ida van Vel", ["Tove Ash", "Ida van Vel"]),
        ("Tea at noon / Tove Ash; Dane Pell", ["Tove Ash", "Dane Pell"]),
    ],
)
def test_a_citation_or_a_byline_is_taken_off_the_title(title, authors):
    [found] = read(item(title)).papers
    assert (found.title, [author.name for author in found.authors]) == ("Tea at noon", authors)


@pytest.mark.parametrize(
    "title",
    [
        "[18F] Tea in the brain",
        "Tea Brewed by Large Kettles",
        "Less tea, by design",
        "Tea / Coffee and Milk",
        "Cover crops for tea",
        "Contents of caffeine in tea",
        "Index theory of kettles",
    ],
)
def test_an_ordinary_title_stays_whole(title):
    assert titles(read(item(title)).papers) == [title]


@pytest.mark.parametrize(
    "title",
    [
        "Cover Picture: Urns",
        "Frontispiece: Urns",
        "Cover Image, Volume 7, Issue 2",
        "Urns That Whistle (Kitch. Mater. 23/2026)",
        "IEEE Transactions on Tea Publication Information",
        "Front Cover",
        "Issue Editorial Masthead",
        "2025 Index IEEE Transactions on Tea Vol. 12",
        "Acknowledgment to Reviewers",
    ],
)
def test_covers_and_front_matter_are_left_out(title):
    assert titles(read(item(title), item()).papers) == ["Tea"]


@pytest.mark.parametrize(
    "description",
    [
        "Authors: Tove Ash, Dane Pell\nDOI: 10.5555/1\nAbstract: Tea is brewed.",
        "Authors: Tove Ash, Dane Pell DOI: 10.5555/1 Abstract: Tea is brewed.",
        "Authors: Tove Ash; Dane Pell. Journal: Tea. DOI: 10.5555/1. Abstract: Tea is brewed.",
        "<p><cite>Tea</cite></p><p>doi: 10.5555/1</p><p>Authors:\n Tove Ash\n Dane Pell\n</p>"
        "<p>Tea is brewed.</p>",
        "<b>Author(s):</b> Ash, Tove; Pell, Dane <b>DOI:</b> 10.5555/1<p>Tea is brewed.</p>",
        "<div><i>Tea Sci.</i>, 2026, Advance Article<br/><b>DOI</b>: 10.5555/1, Paper</div>"
        "<div>Open Access</div><div>Tove Ash, Dane Pell<br/>Tea is brewed.<br/>"
        "The content of this RSS Feed (c) Tea Press</div>",
        "<p>By Tove Ash and Dane Pell</p><p>Tea is brewed.</p><p>https://doi.org/10.5555/1</p>",
    ],
)
def test_authors_and_a_doi_are_taken_out_of_the_description(description):
    [found] = read(item(description=description)).papers
    assert (found.abstract, found.doi) == (TEA.abstract, "10.5555/1")
    assert [author.name for author in found.authors] == ["Tove Ash", "Dane Pell"]


@pytest.mark.parametrize("text", ["null", "N/A", "[No abstract available]", "<p>Abstract</p>."])
def test_a_placeholder_is_no_abstract(text):
    assert read(item(description=text)).papers[0].abstract == ""


@pytest.mark.parametrize(
    "odd",
    [
        "<authors>Tove Ash;</authors><author>Tove Ash</author>",
        "<links>none</links><link>https://example.org/1</link><tags>a</tags><category>b</category>",
        "<pubDate>0000-00-00</pubDate>",
        "<dc:creator>&#xD800; &#99999999999;</dc:creator>",
    ],
)
def test_one_odd_item_never_costs_the_feed(odd):
    assert TEA.title in titles(read(item(more=odd), api.feed_item(1, TEA)).papers)


@pytest.mark.parametrize(
    ("title", "authors", "kind"),
    [
        ("Journal of Tea", "Tove Ash", "article"),
        ("Tea Current Issue", "Tove Ash", "article"),
        ("Tea Current Issue", "", "article"),
        ("Annals of Tea", "", "article"),
        ("Tea Science", "Tove Ash, Dane Pell", "article"),
        ("Thoughts on Tea", "Tove Ash", "other"),
        ("The Tea Blog", "Tove Ash, Dane Pell", "other"),
        ("Tea Bureau Working Papers", "Tove Ash, Dane Pell", "other"),
    ],
)
def test_an_item_without_a_doi_is_an_article_if_its_feed_is_a_journals(title, authors, kind):
    [found] = read(item(more=f"<dc:creator>{authors}</dc:creator>"), title=title).papers
    assert (found.kind, bool(found.container)) == (kind, kind == "article")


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
        ("<description>Tea, 2026, Advance Article</description>", "", 2026),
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
