"""Journals, feeds and bioRxiv in the stored catalogue."""

from dataclasses import replace

import pytest

from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from server.services.refreshing import load_source, refresh_due_sources, stored_sources
from server.store import catalog
from server.zotero.items import item_of
from tests import journal_stand_in as api
from tests.arxiv_stand_in import with_etag
from tests.support import invented_papers, titles

PAPERS = invented_papers()[:3]
BIORXIV, ISSN = "biorxiv:neuroscience", f"issn:{api.ISSN}"


@pytest.fixture
def empty(journals, monday, start):
    return start()


def listed(instance):
    with instance.database.read() as db:
        return catalog.listed_papers(db)


@pytest.mark.parametrize(
    ("first", "second", "named_by"),
    [(BIORXIV, ISSN, "Crossref"), ("pubmed:tea", BIORXIV, "bioRxiv"), (BIORXIV, "feed", "nobody")],
)
def test_a_preprint_and_its_article_are_one_article(
    empty, journals, clock, first, second, named_by
):
    article, day = PAPERS[0], clock().date()
    rewritten = replace(article, title="An Early Draft", abstract="Nothing alike.")
    row = api.biorxiv_row(0, article if named_by == "nobody" else rewritten, day)
    link = {"relation": {"has-preprint": [{"id": row["doi"]}]}} if named_by == "Crossref" else {}
    journals.biorxiv = [row | ({"published": api.article_doi(0)} if named_by == "bioRxiv" else {})]
    journals.crossref = [api.crossref_row(0, article, day, **link)]
    journals.europe_pmc = [api.europe_pmc_row(0, article, day)]
    journals.files["feed.xml"] = api.journal_feed([api.feed_item(0, article)])
    load_source(empty, first)
    [before] = listed(empty)
    is_preprint = b"howpublished = {bioRxiv}" in export([NotedPaper(before, "")], "bibtex")
    assert is_preprint == (first == BIORXIV)
    load_source(empty, journals.feed_url if second == "feed" else second)
    [after] = listed(empty)
    assert (after.id, after.title, after.doi) == (before.id, article.title, api.article_doi(0))
    assert after.as_json()["venue"] == api.JOURNAL
    bibtex = export([NotedPaper(after, "")], "bibtex").decode()
    assert bibtex.startswith("@article{")
    assert f"journal = {{{api.JOURNAL}}}" in bibtex
    item = item_of(after, "COLLECTION")
    assert (item["itemType"], item["publicationTitle"]) == ("journalArticle", api.JOURNAL)


@pytest.mark.parametrize("by_path", [False, True], ids=["URL", "path"])
def test_a_feed_is_read_on_schedule_completed_and_expired(
    empty, journals, clock, tmp_path, by_path
):
    def show(number):
        data = api.journal_feed([api.feed_item(number, PAPERS[number])])
        journals.files["feed.xml"] = with_etag(data, [])
        (tmp_path / "feed.xml").write_bytes(data)

    def after(**time):
        clock.advance(**time)
        assert refresh_due_sources(empty) == []
        return sorted(listed(empty), key=lambda paper: paper.doi)

    show(0)
    load_source(empty, str(tmp_path / "feed.xml") if by_path else journals.feed_url)
    show(1)
    assert titles(after(hours=6, minutes=1)) == titles(PAPERS[:2])
    journals.europe_pmc = [api.europe_pmc_row(0, PAPERS[0], clock().date())]
    assert [paper.abstract for paper in after(days=5)] == [PAPERS[0].abstract, ""]
    show(2)
    assert len(after(days=50)) == 3
    after(days=5)  # the last look-up; from here on, nothing changes but the date
    assert titles(after(days=35)) == titles(PAPERS[2:])
    assert not stored_sources(empty)[0].problem
