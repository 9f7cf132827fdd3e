from dataclasses import replace

import pytest

from recommender import Index, read_library
from recommender.errors import BibscoutError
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
TEXT = "We steep green tea leaves in clay pots of water, as we do."
FILLER = "and so on " * 4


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
    assert (work.summary, work.warnings) == ("draft: 13 words.", [])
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
    assert titles(related(index, f"water {FILLER}", bib).hits).index(other.title) < 2


def test_a_long_body_does_not_outweigh_the_abstract(index):
    body = "Telescopes count faint galaxies. " * 200
    source = rf"\begin{{abstract}}{TEXT * 6}\end{{abstract}} {body}"
    assert titles(related(index, source).hits)[0] == GREEN.title
    assert titles(related(index, rf"\section{{A}} {body}").hits) == [STARS.title]


def test_a_draft_from_another_field_is_told_so(index):
    [nothing] = related(index, f"Medieval castles {FILLER}.").warnings
    assert "No uncited paper shares a term" in nothing
    work = related(index, f"Medieval castles had water {FILLER}.")
    assert "Little here is close" in work.warnings[0]
    assert {hit.reasons.phrases for hit in work.hits} == {()}


def test_a_draft_too_short_to_rank_is_refused_with_what_was_not_read(index):
    with pytest.raises(BibscoutError, match=r"“tea” is not among.*only 4 of its words"):
        related(index, r"\chapter{Green tea leaves steep} \input{tea}")


def test_each_section_gets_its_share_however_long_the_others_are(index):
    source = (
        rf"\section{{Tea}} {TEXT * 3} \section{{Notes}} Kettles. "
        rf"\section{{Sky}} Telescopes count faint galaxies {FILLER}"
    )
    work = related(index, source, top=2)
    assert {hit.section: hit.paper.title for hit in work.hits} == {
        "Tea": GREEN.title,
        "Sky": STARS.title,
    }
    assert work.sections == ["Tea", "Sky"]
    assert "galaxies" in str([hit.reasons.phrases for hit in work.hits])
    scores = [hit.score for hit in related(index, source).hits]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.acceptance
def test_each_third_of_a_draft_of_three_real_abstracts_gets_its_papers(icml_index):
    abstracts = [one.abstract for one in icml_index.papers[:300:20] if one.abstract]
    for thirds in zip(abstracts[::3], abstracts[1::3], abstracts[2::3], strict=False):
        source = "".join(f"# Part {number}\n\n{text}\n\n" for number, text in enumerate(thirds))
        hits = related(icml_index, f"---\ntitle: A Thesis\n---\n{source}", top=30).hits
        for number, text in enumerate(thirds):
            own = {hit.paper.title for hit in related(icml_index, text, top=10).hits}
            found = {hit.paper.title for hit in hits if hit.section == f"Part {number}"}
            assert len(own & found) >= 4


def test_a_real_papers_subject_is_found_and_another_fields_is_not(icml_index, real_data):
    text = f"Conformal prediction sets under covariate shift {FILLER}."
    draft = parse_draft([File("draft", text.encode())])
    hits = find_related(icml_index, draft, 10).hits
    assert sum("conformal" in hit.paper.title.lower() for hit in hits) >= 9

    entries = read_library(real_data / "exports/neuroscience.bib").papers
    entries = [entry for entry in entries if entry.abstract][:10]
    drafts = (
        replace(draft, title=entry.title, abstract=entry.abstract, sections=[]) for entry in entries
    )
    assert all(find_related(icml_index, one, 1).hits[0].strength != "strong" for one in drafts)
