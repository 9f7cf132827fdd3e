"""What every reader of text must do. A new format adds its writer to `TEXT_WRITERS`."""

import pytest

from benchmarks.bibliographies import ABSTRACT, TEXT_WRITERS
from recommender import Author
from recommender.errors import TooLargeError
from recommender.reading import workbook
from recommender.reading.files import File
from recommender.reading.formats import BIBLIOGRAPHY_READERS, FORMAT_NAMES, find_reader
from tests.support import read, titles


@pytest.fixture(
    params=[reader for reader in BIBLIOGRAPHY_READERS if reader is not workbook],
    ids=lambda reader: reader.NAME,
)
def reader(request):
    return request.param


@pytest.fixture
def write(reader):
    return TEXT_WRITERS[reader.NAME]


def second_entrys_line(write):
    return write(["One"]).rstrip("\n").count("\n") + 2


def test_the_format_is_detected_by_content_and_named_in_messages(reader, write):
    assert find_reader(File("misnamed.pdf", write(["One"]).encode())) is reader
    assert reader.detect(File("a.bib", b"Dear Ida, here is my library.")) is None
    assert reader.detect(File("a.bib", b"%PDF-1.5\xff\x00")) is None
    assert reader.NAME in FORMAT_NAMES


def test_entries_are_read_in_order_with_their_details_and_an_empty_report(write):
    library = read(write(["One", "Two"]), write(["Three"]))
    assert titles(library.papers) == ["One", "Two", "Three"]
    assert {
        (paper.authors, paper.year, paper.abstract, paper.kind, paper.markup)
        for paper in library.papers
    } == {((Author("Müller", "Ida"),), 2020, ABSTRACT, "article", "")}
    assert not library.skipped + library.repaired + library.merged
    assert not library.cut_off


def test_notes_and_file_paths_are_neither_kept_nor_reported(write):
    assert "PRIVATE" not in repr(read(write(["One", "", "One"])))


def test_an_untitled_entry_is_skipped_and_a_duplicate_merged_with_their_lines(write):
    line = second_entrys_line(write)
    assert [note.line for note in read(write(["One", ""])).skipped] == [line]
    assert [note.line for note in read(write(["One", "One"])).merged] == [line]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_change_nothing(write, encoding, line_end):
    text = write(["One", "", "Café"])
    plain, saved = read(text), read(text.replace("\n", line_end).encode(encoding))
    assert (saved.papers, saved.skipped) == (plain.papers, plain.skipped)


def test_bare_carriage_returns_end_lines(write):
    text = write(["One", "Two"])
    assert read(text.replace("\n", "\r")) == read(text)


def test_a_cut_off_file_gives_its_whole_entries_and_says_so(reader, write):
    library = read(write(["One", "Two"]).partition("Two")[0] + "Tw")
    if reader.NAME in {"CSL-YAML", "EndNote", "PubMed"}:  # no line ends their records
        assert titles(library.papers)[0] == "One"
        assert library.cut_off == (reader.NAME == "PubMed")
        return
    assert (titles(library.papers), library.cut_off) == (["One"], True)
    assert [note.line for note in library.skipped] == [second_entrys_line(write)]


def test_too_many_entries_are_refused(write, monkeypatch):
    monkeypatch.setattr("recommender.reading.result.MAX_ENTRIES", 2)
    assert len(read(write(["One", "Two"])).papers) == 2
    with pytest.raises(TooLargeError, match="more than 2 entries"):
        read(write(["One", "Two", "Three"]))
