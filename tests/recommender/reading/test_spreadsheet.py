import csv
import io
from pathlib import Path

import pytest

from recommender.errors import BibscoutError
from recommender.reading import spreadsheet
from recommender.reading.files import File
from tests.support import read, titles

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("delimiter", "above"), [(";", "sep=;\n"), ("\t", ""), (",", "Mine,,\n,,\n")]
)
def test_a_csv_saved_by_a_spreadsheet_reads_the_same(delimiter, above):
    text = (CASES / "zotero.csv").read_text(encoding="utf-8-sig")
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([*csv.reader(io.StringIO(text)), [""] * 7])
    assert read(above + saved.getvalue()).papers == read(text).papers


def test_an_open_quote_in_a_csv_spares_the_next_rows():
    library = read('Title,Abstract\nOne,"cut here\nTwo,b\nThree,"c"\n')
    assert (titles(library.papers), library.repaired[0].line) == (["One", "Two", "Three"], 2)


def test_a_cell_longer_than_the_csv_modules_default_limit_is_read():
    assert titles(read(f'Title,Year,Notes\nOne,2020,"{"n" * 200_000}"\n').papers) == ["One"]


# Each database's header, with an invented row.
LAYOUTS = {
    "IEEE Xplore": '"Document Title",Authors,"Publication Title",Date Added To Xplore,'
    '"Publication Year","DOI",Document Identifier\n'
    "Tea,I. Vel; T. McAsh,Pots,3 Feb 2021,2020,10.5555/t,IEEE Journals",
    "Springer": "Item Title,Publication Title,Item DOI,Authors,Publication Year,Content Type\n"
    "Tea,Pots,10.5555/t,Ida VelTove McAsh,2020,Article",
    "EBSCO": "title,publicationDate,contributors,docType,source,doi\n"
    'Tea,20200300,"Vel, Ida ; McAsh, Tove",Article,Pots,10.5555/t',
    "Scopus": "Authors,Author full names,Title,Year,Source title,DOI,Abstract,Source\n"
    'Vel I.; McAsh T.,"Vel, Ida (571); McAsh, Tove (700)",Tea,2020,Pots,10.5555/t,'
    "[No abstract available],Scopus",
    "Embase": "Title,Author Names,Source,Source title,Publication Year,Publication Type,DOI\n"
    'Tea,"Vel I., McAsh T.",Pots (2020) 1:2,Pots,2020,Article,10.5555/t',
    "Embase by row": '"TITLE","Tea"\n"AUTHOR NAMES","Vel I.","McAsh T."\n"SOURCE TITLE","Pots"\n'
    '"PUBLICATION YEAR","2020"\n"DOI","10.5555/t"\n\n"TITLE","Two"',
    "PubMed": "PMID,Title,Authors,First Author,Journal/Book,Publication Year,Create Date,DOI\n"
    '1,Tea,"Vel I, McAsh TR.",Vel I,Pots,2020,2021/01/04,10.5555/t',
    "Covidence": "Title,Authors,Published Year,Journal,DOI,Covidence #,Notes\n"
    'Tea,"Vel, I.; McAsh, T.",2020,Pots,10.5555/t,#1,PRIVATE',
    "OpenAlex": "id,doi,display_name,publication_year,primary_location.source.display_name,"
    "authorships.author.display_name\n"
    "W1,https://doi.org/10.5555/t,Tea,2020,Pots,Ida Vel|Tove McAsh",
    "Web of Science": "PT\tAU\tAF\tTI\tSO\tPY\tDI\tDA\n"
    "J\tVel, I; McAsh, T\tVel, Ida; McAsh, Tove\tTea\tPots\t2020\t10.5555/t\t2024-01-02\t\n",
    "Typed": "Paper title;Author(s);Date;Journal;DOI\n"
    'Tea;"Ida Vel, Tove McAsh";Mar-20;Pots;10.5555/t',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_databases_table_gives_the_same_paper(layout):
    library = read(LAYOUTS[layout])
    paper = library.papers[0]
    assert (paper.title, paper.year, paper.container, paper.doi) == (
        "Tea",
        2020,
        "Pots",
        "10.5555/t",
    )
    assert [author.family for author in paper.authors] == ["Vel", "McAsh"]
    assert not any([paper.abstract, paper.date_added, library.skipped, library.repaired])
    assert "PRIVATE" not in repr(library)


def test_the_report_names_the_columns_used_and_the_fields_without_one():
    [note] = read("Mine\nDocument Title,Who,Year\nTea,Ida Vel,2020\n").report()["columns"]
    assert (note["line"], note["reason"]) == (
        2,
        "Columns used: Document Title, Year. None was recognised for: authors, abstract.",
    )


@pytest.mark.parametrize("text", ["Title\nTea, hot\n", 'Rating,Title\n5,"Tea, hot"\n'])
def test_a_title_column_is_enough(text):
    assert titles(read(text).papers) == ["Tea, hot"]


def test_a_quote_is_text_in_web_of_sciences_table():
    header = "PT\tAU\tTI\tAB\n"
    library = read(f'{header}J\t\t"Smart" pots\t"Open\n{header}J\t\tTwo\tPots of 12"\n')
    assert (titles(library.papers), library.repaired) == (['"Smart" pots', "Two"], [])


def dated(*cells):
    return read("Title,Date Added\n" + "".join(f'T{n},"{cell}"\n' for n, cell in enumerate(cells)))


@pytest.mark.parametrize(
    "cells",
    [
        ["3/4/2025 9:41", "3/24/2025 9:41"],
        ["04/03/25", "24/03/25"],
        ["04.03.2025 09:41"],
        ["4-Mar-25"],
        ["Tuesday, March 4, 2025"],
        ["45720.4"],
        ["2025/3/4"],
    ],
)
def test_dates_are_read_as_a_spreadsheet_saves_them(cells):
    library = dated(*cells)
    assert (library.papers[0].date_added, library.repaired) == ("2025-03-04", [])


def test_ambiguous_and_unreadable_dates_are_reported_once_and_left_out():
    library = dated("3/4/2025", "5/6/2025", "7/7/2025", "####")
    assert [paper.date_added for paper in library.papers] == ["", "", "2025-07-07", ""]
    ambiguous, unreadable = library.repaired
    assert (ambiguous.line, unreadable.line) == (2, 5)
    assert "“3/4/2025” can be day first or month first" in ambiguous.reason


def test_a_markdown_tables_rules_and_fences_are_not_rows():
    library = read("```\n| Title | Year |\n|---|:-:|\n| Tea | 2020 |\n```\n")
    assert (titles(library.papers), library.skipped) == (["Tea"], [])


def test_the_word_title_in_a_text_is_not_a_header():
    text = b"Dear Ida, please send the\ntitle, if you have it\nby Monday.\n"
    assert spreadsheet.detect(File("letter.txt", text)) is None


def test_a_table_without_its_title_column_is_not_taken_for_a_list_of_titles():
    table = "Authors,Publication Year,DOI\nTove Ash,2020,10.5555/1\nOla Birch,2021,\n"
    with pytest.raises(BibscoutError, match="no title column"):
        read(table)
