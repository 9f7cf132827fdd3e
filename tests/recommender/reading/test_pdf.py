import pytest

from benchmarks.bibliographies import zipped
from recommender import BibscoutError, read_library
from recommender.errors import TooLargeError
from recommender.reading.files import MAX_PDFS, File
from recommender.reading.library import library_from, parse_files, parse_library
from recommender.reading.result import Answer
from tests.pdfs import ABSTRACT, locked_pdf, paper_pdf, paragraph, pdf
from tests.support import paper, read, titles

TITLE = "Heat Loss through the Lids of Kettles in Forty Kitchens"


def test_the_title_and_abstract_are_found_in_the_usual_layouts():
    name, authors = (14, "Kettle Letters"), (10, "Ida Vel, Tove Ash and Dane Pell")
    pages = [
        paper_pdf(TITLE, stated_title="Microsoft Word - draft 3.docx"),
        paper_pdf(TITLE.upper(), stated_title=TITLE),
        paper_pdf(TITLE, stated_title="Heat Loss through"),
        pdf((13, f"{TITLE}*"), authors, *paragraph(ABSTRACT)),
        pdf((13, TITLE), authors, *paragraph(f"Abstract: {ABSTRACT}"), (10, "Index Terms: tea")),
        pdf((20, "Research Article"), (13, TITLE), (9, "A B S T R A C T"), *paragraph(ABSTRACT)),
        pdf(name, (8, "journal homepage: example.org"), (13, TITLE), *paragraph(ABSTRACT)),
        pdf((10, TITLE), authors, (10, "Abstract"), *paragraph(ABSTRACT), (10, "1. Introduction")),
    ]
    results = parse_files(File("a.pdf", page) for page in pages)
    found = [(one.title, one.abstract) for result in results for _, one in result.entries]
    assert found == [(TITLE, ABSTRACT)] * len(pages)


def test_files_that_cannot_be_read_are_named_and_the_others_are_used():
    files = {
        "scan.pdf": pdf(),
        "locked.pdf": locked_pdf(),
        "cut.pdf": paper_pdf(TITLE)[:90],
        "login.pdf": b"<!doctype html><p>Sign in",
        "empty.pdf": b"",
        "good.pdf": paper_pdf(TITLE),
    }
    library = parse_library(File(*pair) for pair in files.items())
    assert titles(library.papers) == [TITLE]
    assert [" ".join(note.reason.split()[:4]) for note in library.skipped] == [
        "scan.pdf has no text",
        "locked.pdf has a password.",
        *(f"{name}.pdf is damaged, or" for name in ("cut", "login", "empty")),
    ]


def test_with_nothing_but_a_scan_the_error_says_so():
    with pytest.raises(BibscoutError, match=r"file1 has no text.*scan.*Paste its title"):
        read(pdf())


def test_a_folder_and_its_zip_give_their_pdfs_and_notes_but_no_figures(tmp_path):
    members = {
        "PRIVATE/one.PDF": paper_pdf(TITLE),
        "thesis/main.tex": b"\\bibliography{refs}",
        "thesis/refs.bib": b"@misc{a, title={Cups}}",
        "thesis/figures/plot.pdf": paper_pdf("Loss against Time"),
        ".trash/old.pdf": paper_pdf("Thrown Away"),
    }
    for name, data in members.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    for library in (read_library(tmp_path), read(zipped(members))):
        assert titles(library.papers) == ["Cups", TITLE]
        assert "PRIVATE" not in repr(library)


def test_too_many_pdfs_are_refused_before_any_is_read():
    with pytest.raises(TooLargeError, match="more than 2,000 PDFs"):
        read(zipped({f"{number}.pdf": "" for number in range(MAX_PDFS + 1)}))


def test_its_own_id_gives_the_full_record_and_a_cited_one_does_not():
    pages = [
        paper_pdf("An Early Title", stamp="arXiv:2105.01234v1 [cs.LG] 3 May 2021"),
        paper_pdf("Steam in Small Rooms", footer="https://doi.org/10.5555/own."),
        paper_pdf(TITLE, footer="Data: doi:10.5555/cited"),
    ]
    answers = {
        "arxiv:2105.01234": Answer((paper("A Later Title", "Revised.", "Ida Vel"),)),
        "doi:10.5555/own": Answer((paper("Steam in small rooms", by="Tove Ash"),)),
        "doi:10.5555/cited": Answer((paper("A Table of Boiling Points"),)),
    }
    library = library_from(parse_files(File("a.pdf", page) for page in pages), answers)
    assert [(one.title, one.abstract, len(one.authors)) for one in library.papers] == [
        ("A Later Title", "Revised.", 1),
        ("Steam in small rooms", ABSTRACT, 1),
        (TITLE, ABSTRACT, 0),
    ]
