"""What every format in the table must do. A new format is tested by being listed there."""

from dataclasses import replace

import pytest

from recommender import Paper
from recommender.export.entries import NotedPaper
from recommender.export.formats import FORMATS, export
from tests.support import hits_of, paper

FIRST = replace(
    paper("Zinc kettles", "They boil 雨 water.", "Ida Vel, Bo Tarn", year=2026, kind="conference"),
    url="https://example.org/zinc",
    pdf_url="https://example.org/files/kettles.pdf",
)
SECOND = paper("Amber teapots")


@pytest.fixture(params=FORMATS)
def write(request):
    return lambda entries: export(entries, request.param).decode("utf-8")


def test_papers_keep_their_order(write):
    text = write(hits_of(FIRST, SECOND))
    assert text.index(FIRST.title) < text.index(SECOND.title)


def test_a_paper_has_its_authors_abstract_and_links(write):
    text = write(hits_of(FIRST))
    for part in ("Ida", "Vel", "Tarn", FIRST.abstract, FIRST.url, FIRST.pdf_url):
        assert part in text


def test_a_ranked_paper_has_its_reasons_and_a_saved_one_its_note(write):
    assert "Shared phrases: replay buffers" in write(hits_of(FIRST))
    assert "Ask about limescale" in write([NotedPaper(FIRST, "Ask about limescale")])


def test_a_title_alone_is_enough(write):
    text = write([NotedPaper(Paper(title="Amber teapots"))])
    assert "Amber teapots" in text
    assert "None" not in text
