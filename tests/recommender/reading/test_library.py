"""Real and reported files, duplicates, privacy and refusals."""

import json
import re
from pathlib import Path

import pytest

from recommender import BibscoutError, read_library
from recommender.errors import TooLargeError
from recommender.reading.files import MAX_FILE_BYTES
from tests.support import read, titles

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_reading_case_gives_its_expected_result(name):
    expected = EXPECTED[name]
    if expected.get("error"):
        with pytest.raises(BibscoutError, match=r"(is empty|HTML).*Export"):
            read_library(CASES / name)
        return
    library = read_library(CASES / name)
    first = library.papers[0]
    found = {
        "titles": titles(library.papers),
        "skipped": len(library.skipped),
        "authors_first": [author.name for author in first.authors],
        "families_first": [author.family for author in first.authors],
        "year_first": first.year,
        "date_added_first": first.date_added,
    }
    assert {key: expected[key] for key in found if key in expected}.items() <= found.items()
    assert expected.get("abstract_contains", "") in first.abstract


@pytest.mark.acceptance
def test_every_real_export_is_read_whole(real_data):
    counts = json.loads((real_data / "exports/counts.json").read_text())
    for name, expected in counts.items():
        library = read_library(real_data / "exports" / name)
        assert len(library.papers) + len(library.merged) == expected["entries_with_title"], name
        assert not library.cut_off


@pytest.mark.parametrize("order", [1, -1])
def test_a_second_format_in_one_file_is_reported(order):
    library = read("".join(["@misc{a, title={One}}\n", "TY  - JOUR\nTI  - Two\nER  -\n"][::order]))
    assert "a file of its own" in library.skipped[0].reason


def test_a_file_that_is_not_utf8_is_reported_with_the_first_such_line():
    library = read(b"@misc{a, title={Tea}}\n@misc{b, title={Caf\xe9}}")
    assert (titles(library.papers), library.repaired[0].line) == (["Tea", "Café"], 2)


def test_files_keep_their_order_whatever_their_formats():
    library = read("@misc{a, title={A}}", '[{"title": "B"}]', "@misc{c, title={C}}")
    assert titles(library.papers) == ["A", "B", "C"]


def test_a_semicolon_in_a_files_name_stays_in_the_cause(tmp_path):
    (tmp_path / "a;b.png").write_bytes(b"\x89PNG")
    with pytest.raises(BibscoutError) as raised:
        read_library(tmp_path / "a;b.png")
    assert raised.value.cause == "a;b.png is an image, not a bibliography"
    assert "Export" in raised.value.remedy


def test_the_same_work_twice_is_merged_into_the_fuller_record():
    library = read(
        "@misc{a, title={Kettles at sea}, author={Vel, I.}, keywords={tea}, doi={10.5555/x}}\n"
        "@misc{b, title={Other}}\n"
        "@misc{c, title={Kettles Afloat}, author={Vel, Ida}, doi={10.5555/X}}",
        "TY  - JOUR\nTI  - Kettles at Sea.\nAU  - Vel, Ida\nAB  - They rust.\nER  -",
    )
    first, _ = library.papers
    assert (first.title, first.abstract, first.keywords) == (
        "Kettles at Sea.",
        "They rust.",
        ("tea",),
    )
    assert [(note.file, note.line) for note in library.merged] == [("file1", 3), ("file2", 1)]
    assert library.citation_keys == {"a", "b", "c"}


@pytest.mark.parametrize(
    "text",
    [
        "@book{a, title={Deep Kettles}, author={Vel}} @book{b, title={Deep Kettles}, author={Ash}}",
        "@misc{a, title={Pots}, author={Yang, Bo}} @misc{b, title={Pots}, author={Liu, Yang}}",
        "@book{a, title={T}, author={A and B and C}} @misc{b, title={T}, author={D and B and E}}",
        "@book{a, title={On Tea}, volume=1} @book{b, title={On Tea}, volume=2}",
        "@misc{a, title={T}} @misc{b, title={T}, author={Ash}} @misc{c, title={T}, author={Vel}}",
        "@misc{a, title={Editorial}, year=2001} @misc{b, title={Editorial}, year=2011}",
        "@misc{a, title={Programming in C}} @misc{b, title={Programming in C++}}",
        "@inbook{a, title={Tea}, doi={10.5555/b}} @inbook{b, title={Steam}, doi={10.5555/b}}",
    ],
)
def test_different_works_that_look_alike_stay_apart(text):
    assert len(read(text).papers) == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n\xef\xbb\xbf", "empty"),
        (b"SQLite format 3\x00", "zotero.sqlite"),
        (b'<rdf:RDF\n xmlns:rdf="x">', "RDF"),
        (b"<!doctype html><pre>@article{a, title={b}}</pre>", "HTML"),
        (b"Dear Ida, here is my library.", "no entries"),
        (b'{"error": "Forbidden"}', "No entry with a title"),
        (b"\x00" * 500, "binary"),
    ],
)
def test_what_is_not_a_bibliography_is_refused_with_cause_and_remedy(data, cause):
    with pytest.raises(BibscoutError, match=f"{cause}.*Export"):
        read(data)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(TooLargeError, match="128 MiB"):
        read(b" " * (MAX_FILE_BYTES + 1))


@pytest.mark.parametrize("name", ["biblatex.bib", "bibtex.bib", "csl.json", "csv.csv", "ris.ris"])
def test_zoteros_real_exports_give_its_papers_without_its_note_and_attachment(real_data, name):
    library = read_library(real_data / f"captures/zotero10-export-{name}")
    # One paper has no title, and CSL cannot tell the note and the attachment from a paper.
    assert (len(library.papers), len(library.skipped)) == (331, 3 if name == "csl.json" else 1)
    assert not re.search("PRIVATE|tax-return|Ghost", repr(library))


def test_zoteros_real_exports_agree_on_authors_and_arxiv_ids(real_data):
    def details(name):
        papers = read_library(real_data / f"captures/zotero10-export-{name}").papers
        assert not any(author.name == "others" for paper in papers for author in paper.authors)
        return [paper.identifiers for paper in papers if paper.kind == "article"]

    assert details("csl.json") == details("csv.csv") == details("ris.ris")


def test_zoteros_notes_and_attachments_are_left_out_and_reported_without_their_titles():
    zotero = "http://zotero.org/users/local/aBcD1234/items/"
    items = [
        {"id": zotero + "AAAA2222", "type": "document", "title": "PRIVATE diary"},
        {"id": zotero + "BBBB2222", "type": "article", "title": "PRIVATE.pdf", "URL": "http://a.b"},
        {"id": "12/CCCC2222", "type": "document"},
        {"itemType": "attachment", "title": "PRIVATE.pdf"},
        {"id": zotero + "DDDD2222", "type": "document", "title": "One", "author": ["Ida Vel"]},
        {"id": zotero + "EEEE2222", "type": "book", "title": "Two"},
        {"id": "typed", "type": "document", "title": "Three"},
    ]
    library = read(json.dumps(items), "Item Type,Title\nattachment,PRIVATE.pdf\nnote,\nbook,Four\n")
    assert titles(library.papers) == ["One", "Two", "Three", "Four"]
    assert ["no author or date" in note.reason for note in library.skipped] == [True] * 3
    assert "PRIVATE" not in repr(library)


@pytest.mark.parametrize("name", ["-csl.json", ".rdf", "-endnote.xml"])
def test_a_patents_attorney_is_not_an_author(real_data, name):
    papers = read_library(real_data / f"captures/zotero10-small{name}").papers
    [patent] = [paper for paper in papers if paper.title.startswith("Method for node")]
    assert [author.family for author in patent.authors] == ["Page"]
