"""The tags from which Zotero's "Add to My Library" makes an item."""

import json

import pytest
from lxml import html

from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources

PAPERS = [
    {"title": "Kettles", "type": "paper-conference", "container-title": "Proceedings of TEA"},
    {"title": "Teapots", "type": "article", "URL": "https://arxiv.org/abs/2601.00001"},
    {"title": "Saucers", "type": "article-journal", "container-title": "Tea", "DOI": "10.1234/s"},
]


@pytest.fixture
def tags_of(client, instance, tmp_path):
    (tmp_path / "tea.json").write_text(json.dumps(PAPERS))
    register_sources(instance, [str(tmp_path / "tea.json")])
    refresh_due_sources(instance)

    def tags_of(title):
        [paper] = (one for one in instance.catalog.latest().index.papers if one.title == title)
        page = html.fromstring(client.get(f"/papers/{paper.id}").text)
        return {tag.get("name"): tag.get("content") for tag in page.xpath("//meta[@name]")}

    return tags_of


def test_each_kind_of_paper_has_its_type_and_an_address_of_its_own(tags_of):
    talk, preprint, article = (tags_of(paper["title"]) for paper in PAPERS)
    order = list(talk)
    assert order.index("citation_inbook_title") < order.index("citation_conference_title")
    assert talk["citation_inbook_title"] == "Proceedings of TEA"
    assert talk["citation_public_url"].startswith("https://")
    assert [preprint[f"z:{name}"] for name in ("itemType", "repository", "archiveID")] == [
        "preprint",
        "arXiv",
        "arXiv:2601.00001",
    ]
    assert article["citation_public_url"] == "https://doi.org/10.1234/s"
    assert "z:itemType" not in talk | article
