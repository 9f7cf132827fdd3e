import io
import zipfile
from datetime import date
from pathlib import Path

import pytest

from benchmarks.bibliographies import TEXT_WRITERS, xlsx, zipped
from recommender import BibscoutError, read_library
from recommender.errors import TooLargeError
from tests.support import read, titles

BIB = "@misc{a, title={One}, journal=tea}"


def test_a_latex_project_gives_its_bib_files_with_shared_strings_and_no_folder_names():
    project = {
        "PRIVATE/main.tex": "",
        "PRIVATE/refs.bib": BIB + "\n@misc{b, year=2000}",
        "PRIVATE/strings.bib": "@string{tea = {Tea Letters}}",
        "PRIVATE/empty.bib": "",
        "PRIVATE/data.csv": "Title,Year\nData,2000\n",
        "__MACOSX/._refs.bib": "@misc{c, title={Junk}}",
    }
    library = read(zipped(project))
    assert [(paper.title, paper.container) for paper in library.papers] == [("One", "Tea Letters")]
    assert [(note.file, note.line) for note in library.skipped] == [("refs.bib in file1", 2)]


def test_another_zip_gives_every_bibliography_but_no_attachment_or_readme():
    members = {
        "a.rdf": TEXT_WRITERS["Zotero RDF"](["One"]),
        "b.txt": TEXT_WRITERS["PubMed"](["Two"]),
        "files/12/attached.bib": "@misc{c, title={Attached}}",
        "README.txt": "Read This First\nThen Read That",
    }
    assert titles(read(zipped(members)).papers) == ["One", "Two"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a.png": "", "b.zip": zipped({"a.bib": BIB})}), "no bibliography or PDF in it"),
        (zipped({"a.bib": BIB})[:-30], "damaged or cut off"),
        (zipped({"a.bib": BIB}, zipfile.ZIP_BZIP2), "unusual way; unpack"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": "<"}), "workbook that is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(BibscoutError, match=cause):
        read(data)


def test_every_visible_sheet_with_a_title_column_is_read():
    header = ["Title", "Year", "Date Added", "Notes"]
    library = read(
        xlsx(
            About=[["My reading"]],
            Read=[[], header, ["One", 2020.0, date(2025, 3, 4), "PRIVATE"], [None, 2021]],
            Hidden=[header, ["PRIVATE"]],
            Next=[header, [1984]],
        )
    )
    found = [(paper.title, paper.year, paper.date_added) for paper in library.papers]
    assert found == [("One", 2020, "2025-03-04"), ("1984", None, "")]
    assert [(note.file, note.line) for note in library.skipped] == [("file1, sheet Read", 4)]
    assert "PRIVATE" not in repr(library)


def test_the_old_excel_format_is_read():
    [paper] = read_library(Path(__file__).parent / "savedrecs.xls").papers
    assert (paper.title, paper.year, paper.date_added) == ("Kettles at Sea", 2020, "2025-03-04")


def test_an_opendocument_sheet_is_read_without_its_comments():
    cell = '<table:table-cell office:value-type="string">'

    def row(first, last):
        return (
            f"<table:table-row>{cell}{first}</table:table-cell>"
            '<table:table-cell table:number-columns-repeated="2"/>'
            f"{cell}<text:p>{last}</text:p></table:table-cell>"
            '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        )

    comment = "<office:annotation><text:p>PRIVATE</text:p></office:annotation>"
    rows = row("<text:p>Title</text:p>", "Year") + row(
        f"{comment}<text:p>Hot<text:s/>tea</text:p>", 2020
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="A">{rows}</table:table>',
    }
    assert [(paper.title, paper.year) for paper in read(zipped(members)).papers] == [
        ("Hot tea", 2020)
    ]


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("\\bibliographystyle{sample}\\bibliography{refs, more/extra}", ["Extra", "Mine"]),
        ("% \\bibliography{sample}\n\\addbibresource[label=a]{Refs.bib}", ["Mine"]),
        ("\\bibliography{refs,\\other}", ["Extra", "Mine", "Example", "Old"]),
        ("\\bibliography{missing}", ["Extra", "Mine", "Example", "Old"]),
    ],
)
def test_only_the_bib_files_that_a_project_names_are_read(command, found):
    bibs = {"more/extra": "Extra", "refs": "Mine", "sample": "Example", "template/refs": "Old"}
    members = {f"{name}.bib": f"@misc{{a, title={{{title}}}}}" for name, title in bibs.items()}
    library = read(zipped(members | {"main.tex": command}))
    assert titles(library.papers) == found
    assert ["No .tex file names" in note.reason for note in library.skipped] == [True] * (
        4 - len(found)
    )


def workbook_with(rows):
    with zipfile.ZipFile(io.BytesIO(xlsx(Read=[["Title"], ["One"]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b"</sheetData>", rows + b"</sheetData>")
    return zipped(members)


def test_empty_cells_of_a_workbook_cost_nothing():
    assert titles(read(workbook_with(b"<row>" + b"<c/>" * 10**6 + b"</row>")).papers) == ["One"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({f"{n}.bib": "" for n in range(50_001)}, 0), "more than 50,000 files"),
        (lambda: zipped({"a.csv": "Title\nOne" + "\n" * 3_000_000}), "2,097,152 lines"),
        (lambda: zipped({"a.bib": BIB + "\n" * 11_000_000}), "10,000,000 lines"),
        (
            lambda: workbook_with(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
            "too many cells",
        ),
    ],
)
def test_a_small_file_that_stands_for_too_much_is_refused(make, cause):
    with pytest.raises(TooLargeError, match=cause):
        read(make())


def test_the_archives_of_one_library_share_a_limit_on_unpacked_size():
    data = zipped({"a.bib": BIB, "b.json": b"\x89PNG" + bytes(65 << 20)})
    with pytest.raises(TooLargeError, match="unpacks to more"):
        read(data, data)


def test_a_workbook_with_no_title_column_is_refused():
    with pytest.raises(BibscoutError, match="no title column"):
        read(xlsx(Costs=[["Item", "Price"], ["Tea", 3]]))
