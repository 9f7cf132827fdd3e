"""Titles, abstracts, links and ids, and the refusals for other text."""

import textwrap

import pytest

from recommender import BibscoutError, read_library
from recommender.identifiers import find_references, reference_text
from recommender.reading.library import File, parse_files
from tests.pdfs import ABSTRACT
from tests.support import read, titles


@pytest.mark.parametrize(
    "form", ["{}", "{} - https://a.org/1", "- {}", "12. {}", "[3] {}", '"{}"', "\n  {}  "]
)
def test_a_list_of_titles_is_a_library(form):
    wanted = ["Kettles, Pots and Pans", "mixup: Why Tea?", "Steam", "3D Cups", "深度学习综述"]
    library = read("To read:\n" + "\n".join(map(form.format, wanted)))
    assert (titles(library.papers), library.skipped) == (wanted, [])


def test_a_link_or_path_among_titles_is_skipped_and_not_quoted():
    library = read("Hot Tea\nCold Tea\n/home/PRIVATE/a.pdf\nWarm Tea\n")
    assert [note.line for note in library.skipped] == [3]
    assert "PRIVATE" not in repr(library)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\\begin{thebibliography}{1}\n\\bibitem{a} I. Vel.", r"\.bbl.*give the \.bib"),
        ("\\documentclass{article}\nHot Tea\nCold Tea", r"LaTeX document.*give the \.bib"),
        ("\\relax\n\\citation{a}", r"\.aux"),
        ("https://a.org/x\nhttps://a.org/y", "list of links"),
        ("Vel, I. (2020). Tea. Pots, 3.\nAsh, T. (2021). Cups.", "formatted references"),
        ("Item name,Unit price\nGreen tea,three", "table with no title column"),
        ("Dear Ida,\nhere is my library.\nBest wishes", "text with no"),
        ("We boil water. It is then\npoured over leaves and left\nto stand.", "text with no"),
        ('<?xml version="1.0"?><rss></rss>', "a feed.*source"),
        ('<?xml version="1.0"?><mods></mods>', "XML or RDF of a kind"),
    ],
)
def test_a_refusal_says_what_the_file_is_and_assumes_no_program(text, message):
    with pytest.raises(BibscoutError, match=message) as raised:
        read(text)
    assert "Zotero" not in str(raised.value)


SPELLINGS = {
    "arxiv:2105.01234": [
        "2105.01234", "2105.01234v3,", "arXiv:2105.01234v2 [cs.LG]", "ArXiv 2105.01234.",
        "https://arxiv.org/abs/2105.01234?context=cs", "arxiv.org/pdf/2105.01234v1.pdf",
        "<https://arxiv.org/html/2105.01234v2#S3>", "https://www.alphaxiv.org/overview/2105.01234",
        "https://huggingface.co/papers/2105.01234", "https://doi.org/10.48550/arXiv.2105.01234",
        "[this](https://ar5iv.labs.arxiv.org/html/2105.01234)", "CoRR abs/2105.01234",
    ],
    "arxiv:math/0309136": ["math.GT/0309136", "http://arxiv.org/abs/math/0309136v2"],
    "doi:10.5555/a-b(12)3": [
        "10.5555/A-B(12)3", "(see doi:10.5555/a-b(12)3).", "https://doi.org/10.5555%2Fa-b%2812%293",
        "[10.5555/a-b(12)3](https://dx.doi.org/10.5555/a-b(12)3)", "**10.5555/a-b(12)3**",
        "https://example.org/doi/10.5555/a-b(12)3/full?via=x", "doi = {10.5555/a-b(12)3},",
    ],
    "doi:10.1101/2020.03.04.123456": [
        "https://www.biorxiv.org/content/10.1101/2020.03.04.123456v2.full.pdf",
    ],
    "doi:10.1038/s41586-020-2649-2": ["https://www.nature.com/articles/s41586-020-2649-2.pdf"],
    "pmid:12345678": ["12345678", "PMID: 12345678.", "https://pubmed.ncbi.nlm.nih.gov/12345678/"],
    "openreview:Ab-c_1": [
        "https://openreview.net/forum?noteId=x&id=Ab-c_1", "openreview.net/pdf?id=Ab-c_1.",
    ],
    "pmlr:v97/vel19a": ["http://proceedings.mlr.press/v97/vel19a/vel19a.pdf"],
    "person:123": ["https://www.semanticscholar.org/author/Ida-Vel/123?sort=year"],
    "author:Ida Vel": ["Author: Ida Vel"],
}  # fmt: skip


@pytest.mark.parametrize("identifier", SPELLINGS)
def test_an_id_is_found_in_all_its_spellings(identifier):
    for text in [*SPELLINGS[identifier], reference_text(identifier)]:
        assert find_references(text) == [identifier], text


@pytest.mark.parametrize(
    "text", ["3.14159", "1234.5678", "v2105.01234", "$2105.0123", "call 12345678", "2024", "10.5/2"]
)
def test_other_numbers_are_no_ids(text):
    assert find_references(text) == []


def parsed(text):
    [result] = parse_files([File("notes.txt", text.encode())])
    return result


def test_notes_give_their_ids_titles_and_abstracts_but_not_their_remarks():
    result = parsed(f"""Things to read before Friday
- Tove says 2105.01234 is good, unlike 10.5555/a; 10.5555/b.
ask Dane about the second one
Steam in Small Rooms

{ABSTRACT.replace("Kettles", "Pots")}

Vel, I. (2020). Tea. Pots, 3. https://doi.org/10.5555/c
Ash, T. (2021). Cups. Pots, 4.
Handles that stay cool
https://example.org/PRIVATE
""")
    assert [(one.line, one.identifier) for one in result.references] == [
        (2, "arxiv:2105.01234"), (2, "doi:10.5555/a"), (2, "doi:10.5555/b"), (8, "doi:10.5555/c"),
    ]  # fmt: skip
    assert [(one.title, one.abstract[:4]) for _, one in result.entries] == [
        ("Steam in Small Rooms", "Pots"),
        ("Handles that stay cool", ""),
    ]
    assert [note.line for note in result.skipped] == [1, 3, 9, 11]
    assert "PRIVATE" not in repr(result)


def test_a_title_beside_a_link_is_used_where_nothing_is_looked_up():
    library = read("Hot Tea - https://arxiv.org/abs/2105.01234\narXiv:2105.01235")
    assert [(one.title, one.identifiers) for one in library.papers] == [
        ("Hot Tea", ("arxiv:2105.01234",))
    ]
    assert [note.reason for note in library.skipped] == ["arXiv:2105.01235 was not looked up."]


@pytest.mark.parametrize("above", ["", "Abstract\n", "Heat Loss\n", "Title: Heat Loss\nAbstract: "])
@pytest.mark.parametrize("width", [70, 1000])
def test_an_abstract_is_read_whole_however_it_is_wrapped(above, width):
    [one] = read(above + textwrap.fill(ABSTRACT, width)).papers
    assert (one.own_title, one.abstract) == ("Heat Loss" if "Heat" in above else "", ABSTRACT)


def test_real_pages_of_abstracts_are_a_library(real_data):
    library = read_library(real_data / "abstract-pages")
    assert (len(library.papers), len(library.merged), library.skipped) == (49, 8, [])
    assert not any(one.own_title for one in library.papers)
