from dataclasses import replace

import pytest

from recommender import Index
from recommender.reading.files import File
from recommender.writing.drafts import parse_draft
from recommender.writing.related import find_related
from tests.support import paper, titles

GREEN, BLACK, KETTLE, COFFEE, STARS = PAPERS = [
    paper(
        "Steeping Green Tea at Altitude", "Green tea leaves steep slowly in clay pots.", "A Leaf"
    ),
    paper("Black Tea in Hard Water", "Tea leaves steep badly in hard water.", "B Lime"),
    paper("Kettles that Whistle", "A kettle heats water and whistles.", "C Steam"),
    paper("Roasting Coffee Beans", "Dark coffee beans taste bitter in water.", "D Bean"),
    paper("Counting Distant Stars", "Telescopes count faint galaxies.", "E Sky"),
]
TEXT = "We steep green tea leaves in clay pots of water."


@pytest.fixture(scope="module")
def index():
    return Index.build(PAPERS)


def related(index, source, bib="", top=None):
    files = [File("draft", source.encode()), *[File("r.bib", bib.encode())] * bool(bib)]
    return find_related(index, parse_draft(files), top)


def test_the_draft_sets_the_subject_and_the_phrases(index):
    work = related(index, TEXT)
    assert titles(work.hits)[:2] == titles([GREEN, BLACK])
    assert STARS.title not in titles(work.hits)
    assert [hit.strength for hit in (work.hits[0], work.hits[-1])] == ["strong", "weak"]
    assert "clay pots" in work.hits[0].reasons.phrases
    assert (work.summary, work.warnings) == ("draft: 10 words.", [])
    assert related(index, TEXT, top=1).hits == work.hits[:1]


def test_cited_papers_are_left_out_and_the_rest_of_the_bibliography_is_marked(index):
    bib = """
    @misc{green-arxiv, title = {Steeping Green Tea at Altitude}, author = {Leaf, A}}
    @article{green, title = {Steeping green tea at altitude}, author = {Leaf, A}}
    @article{black, title = {The Black Tea in Hard Water}, author = {Lime, B}}
    @book{book, title = {Clay Pots for Green Tea}}
    @book{far, title = {Medieval Castles}}
    """
    work = related(index, rf"\section{{Tea}} {TEXT} \cite{{green}} \bibliography{{r}}", bib)
    assert GREEN.title not in titles(work.hits)
    assert [hit.uncited_key for hit in work.hits] == ["black", "", ""]
    assert "as “black”, but not cited" in work.hits[0].sentences()[-1]
    assert [entry.citation_key for entry in work.uncited] == ["book", "black"]
    assert work.summary.endswith("Entries cited: 1 of 5. Papers left out as cited: 1.")


def test_a_typed_reference_is_left_out(index):
    work = related(index, f"{TEXT}\n\nReferences\nA. Leaf. Steeping green tea at altitude. 2020.")
    assert titles(work.hits)[0] == BLACK.title


@pytest.mark.parametrize("other", [KETTLE, COFFEE])
def test_what_is_cited_decides_between_papers_that_are_equally_close(index, other):
    bib = f"@misc{{a, title = {{Notes on {other.title.split()[1]} and {other.abstract[2:]}}}}}"
    assert titles(related(index, "water", bib).hits).index(other.title) < 2


def test_a_long_body_does_not_outweigh_the_abstract(index):
    body = "Telescopes count faint galaxies. " * 200
    source = rf"\begin{{abstract}}{TEXT * 6}\end{{abstract}} {body}"
    assert titles(related(index, source).hits)[0] == GREEN.title
    assert titles(related(index, rf"\section{{A}} {body}").hits) == [STARS.title]


def test_a_draft_from_another_field_is_told_so(index):
    assert "No uncited paper shares a term" in related(index, "Medieval castles.").warnings[0]
    assert "Little here is close" in related(index, "Medieval castles had water.").warnings[0]


def test_a_real_papers_subject_is_found_and_another_fields_is_not(icml_index, real_data):
    from recommender import read_library

    draft = parse_draft([File("draft", b"Conformal prediction sets under covariate shift.")])
    hits = find_related(icml_index, draft, 10).hits
    assert sum("conformal" in hit.paper.title.lower() for hit in hits) >= 9

    entries = read_library(real_data / "exports/neuroscience.bib").papers[:10]
    drafts = (
        replace(draft, title=entry.title, abstract=entry.abstract, sections=[]) for entry in entries
    )
    assert all(find_related(icml_index, one, 1).hits[0].strength != "strong" for one in drafts)
