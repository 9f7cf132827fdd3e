import codecs
import re
import subprocess
from dataclasses import replace
from functools import partial

import pytest

from recommender import Author, BibscoutError, Index
from recommender.identity import merged_with
from recommender.reading.files import File
from recommender.writing.bib_update import update_file
from recommender.writing.published import find_published
from tests.recommender.test_export import require_tex_packages, run, typeset
from tests.support import invented_papers, paper, program, read

TITLE = "Sparse Kettles Boil Faster"
CONFERENCE = paper(
    TITLE,
    by="Tove Ash, Émile Šimon",
    year=2022,
    kind="conference",
    container="Proceedings of R&D in Tea",
    pages="10–19",
    url="https://example.org/a_b",
)
JOURNAL = paper(
    "Teapots Pour Slowly at 50% Tilt",
    by="Ola Birch, Žofia Elm",
    year=2023,
    published="2023-04-05",
    kind="article",
    container="Čaj",
    volume="7",
    doi="10.1000/tea",
)

SCHOLAR = r"""@article{ash21,
  title={Sparse {K}ettles boil faster},
  author={Ash, T. and {\v S}imon, {\'E}.},
  journal={arXiv preprint arXiv:2105.01234},
  year={2021}
}"""
SCHOLAR_AFTER = r"""@inproceedings{ash21,
  title={Sparse {K}ettles boil faster},
  author={Ash, T. and {\v S}imon, {\'E}.},
  booktitle={Proceedings of R\&D in Tea},
  pages={10--19},
  url={https://example.org/a_b},
  eprint={2105.01234},
  archiveprefix={arXiv},
  year={2022}
}"""
DBLP = r"""@ARTICLE{DBLP:journals/corr/abs-2105-01234,
  author     = {Tove Ash and
                Emile Simon},
  title      = {Sparse Kettles Boil Faster},
  journal    = {CoRR},
  volume     = {abs/2105.01234},
  year       = 2022,
  url        = {https://arxiv.org/abs/2105.01234},
  eprinttype = {arXiv},
  eprint     = {2105.01234},
  bibsource  = {dblp}
}"""
DBLP_AFTER = r"""@INPROCEEDINGS{DBLP:journals/corr/abs-2105-01234,
  author     = {Tove Ash and
                Emile Simon},
  title      = {Sparse Kettles Boil Faster},
  booktitle  = {Proceedings of R\&D in Tea},
  pages      = {10--19},
  year       = 2022,
  url        = {https://example.org/a_b},
  eprinttype = {arXiv},
  eprint     = {2105.01234},
  bibsource  = {dblp}
}"""
ZOTERO = r"""@online{birch,
	title = {Teapots {Pour} Slowly at 50\% Tilt},
	author = {Birch, Ola},
	date = {2022-01-02},
	doi = {10.48550/arXiv.2201.00002},
	url = {https://my.example/copy},
	pubstate = {prepublished},
	note = {Read twice},
	file = {/home/me/a@b.pdf},
}"""
ZOTERO_AFTER = r"""@article{birch,
	title = {Teapots {Pour} Slowly at 50\% Tilt},
	author = {Birch, Ola and Elm, Žofia},
	date = {2023-04-05},
	doi = {10.1000/tea},
	url = {https://my.example/copy},
	journaltitle = {Čaj},
	volume = {7},
	eprint = {2201.00002},
	eprinttype = {arXiv},
	note = {Read twice},
	file = {/home/me/a@b.pdf},
}"""
TYPED = r"""@misc(typed, % mine
  title = "Teapots Pour " # slowly # " at 50\% Tilt",
  author = "Birch, Ola and others",
  % journal = {Tea},
  journal = server, % a macro
  month = jan,
  year = "2022" % a guess
)"""
TYPED_AFTER = r"""@article(typed, % mine
  title = "Teapots Pour " # slowly # " at 50\% Tilt",
  author = "Birch, Ola and others",
  % journal = {Tea},
  journal = {{\v C}aj}, % a macro
  volume = {7},
  doi = {10.1000/tea},
  eprint = {2201.00002},
  archiveprefix = {arXiv},
  year = {2023} % a guess
)"""
ONE_LINE = r"@misc{one, title={Sparse Kettles Boil Faster}, author={Tove Ash and others}, eprint={2105.01234}}"  # noqa: E501
ONE_LINE_AFTER = (
    r"@inproceedings{one, title={Sparse Kettles Boil Faster}, author={Tove Ash and others}, "
    r"eprint={2105.01234}, booktitle={Proceedings of R\&D in Tea}, pages={10--19}, year={2022}, "
    r"url={https://example.org/a_b}}"
)
MACROS = '@string{server = "arXiv:2201.00002"}\n@string{slowly = {Slowly}}\n'
# Each of these has the preprint's title and authors, and none may change.
UNTOUCHED = rf"""% Kept by café@example.org
@preamble{{"\relax"}}
@comment{{{SCHOLAR}}}
% {ONE_LINE}
@inproceedings{{done, title = {{{TITLE}}}, author = {{Tove Ash}},   booktitle = {{Tea}},
    year = 2022, eprint = {{2105.01234}}}}
@phdthesis{{thesis, title = {{{TITLE}}}, author = {{Tove Ash}}, school = {{Tea}}, year = 2023,
    eprint = {{2305.00001}}}}
"""


@pytest.fixture(scope="module")
def index():
    return Index.build([CONFERENCE, JOURNAL, *invented_papers()[:10]])


def update(index, text, *accepted):
    data = text.encode() if isinstance(text, str) else text
    return update_file(File("mine.bib", data), partial(find_published, index), accepted)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SCHOLAR, SCHOLAR_AFTER),
        (DBLP, DBLP_AFTER),
        (ZOTERO, ZOTERO_AFTER),
        (TYPED, TYPED_AFTER),
        (ONE_LINE, ONE_LINE_AFTER),
    ],
    ids=["scholar", "dblp", "zotero", "typed", "one line"],
)
def test_only_the_outlet_changes_in_the_entrys_own_style(index, before, after):
    updated = update(index, MACROS + UNTOUCHED + before).data
    assert updated.decode() == MACROS + UNTOUCHED + after
    assert update(index, updated).data == updated


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
        (b"", "mac-roman"),
    ],
)
def test_the_encoding_and_line_ends_stay(index, mark, encoding, line_end):
    def saved(entry):
        text = f"{UNTOUCHED}{entry}\n\n{entry}  \n% é"  # the key is repeated too
        return mark + text.replace("\n", line_end).encode(encoding)

    assert update(index, saved(SCHOLAR)).data == saved(SCHOLAR_AFTER)


def test_mixed_line_ends_and_stray_bytes_stay(index):
    start = b"\xef\xbb\xbf% \xed\xa0\xbd\xed\xb8\x80 \0 \r\n\xef\xbb\xbf\n"
    before, after = (text.replace("\n", "\r\n").encode() for text in (SCHOLAR, SCHOLAR_AFTER))
    assert update(index, start + before + b"\n").data == start + after + b"\n"


def test_a_legacy_encoding_gets_commands_for_letters_that_it_lacks(index):
    updated = update(index, f"% café\n{ZOTERO}".encode("cp1252")).data
    assert rb"journaltitle = {{\v C}aj}" in updated
    assert read(updated).papers[0].authors == JOURNAL.authors


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"title": "Sparse Kettle Boils Faster"}, "title={Sparse {K}ettles boil faster}"),
        ({"title": "On Sparse Kettles Boiling Faster"}, "title={On Sparse Kettles Boiling Faster}"),
        ({"authors": CONFERENCE.authors[:1]}, "author={Ash, T. and "),
        ({"authors": (*CONFERENCE.authors, Author("Oak*", "Pia"))}, "E}. and Oak, Pia}"),
    ],
)
def test_a_new_title_or_author_is_taken_but_not_a_sources_slip(changes, expected):
    linked = replace(CONFERENCE, identifiers=("arxiv:2105.01234",), **changes)
    updated = update(Index.build([linked, JOURNAL]), SCHOLAR).data.decode()
    assert updated.startswith("@inproceedings")
    assert expected in updated


def test_the_comments_of_a_removed_field_stay(index):
    text = SCHOLAR.replace("  journal", "  % above\n  journal").replace("234},", "234}, % beside")
    updated = update(index, text).data.decode()
    assert "  % above\n  % beside\n  booktitle" in updated
    assert not read(updated).repaired


def test_a_doubtful_match_is_applied_only_when_accepted(index):
    text = SCHOLAR.replace("Ash, T.", "Oak, P.")
    assert update(index, text).data == text.encode()
    assert [match.entry.citation_key for match in update(index, text).matches.doubtful] == ["ash21"]
    assert read(update(index, text, "ash21").data).papers[0].authors == CONFERENCE.authors


def test_an_entry_with_a_syntax_error_is_listed_and_not_touched(index):
    broken = SCHOLAR.replace("faster},", "faster}") + "\n"
    result = update(index, broken + DBLP, "ash21")
    assert result.data.decode() == broken + DBLP_AFTER
    assert "line 1 has a syntax error" in result.matches.doubtful[0].doubt


def test_a_sources_doubled_authors_and_preprint_links_are_not_written():
    merged = replace(CONFERENCE, authors=2 * CONFERENCE.authors, url="https://arxiv.org/abs/1")
    updated = update(Index.build([merged, JOURNAL]), SCHOLAR).data.decode()
    assert updated == SCHOLAR_AFTER.replace("  url={https://example.org/a_b},\n", "")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_patch_makes_the_same_file_from_the_diff(index, line_end, tmp_path):
    text = f"{SCHOLAR}\n{MACROS}{UNTOUCHED}{ONE_LINE} {ONE_LINE}\n{DBLP}\n{UNTOUCHED}{TYPED}"
    (tmp_path / "mine.bib").write_bytes(data := text.replace("\n", line_end).encode("cp1252"))
    result = update(index, data)
    command = [program("patch"), "--binary", "--fuzz=0", "mine.bib"]
    applied = subprocess.run(command, input=result.patch, cwd=tmp_path, capture_output=True)
    assert applied.stdout == b"patching file mine.bib\n"
    assert (tmp_path / "mine.bib").read_bytes() == result.data != data
    assert re.findall("@@ (\\w+)\n", result.diff)[-1] == "typed"


def test_another_format_is_not_rewritten(index):
    with pytest.raises(BibscoutError, match="Only a BibTeX or BibLaTeX file can be rewritten"):
        update(index, f"TY  - JOUR\nTI  - {TITLE}\nJO  - arXiv\nER  - \n")


def test_bibtex_takes_the_result(index, tmp_path):
    typed = re.sub(" *%(?! Tilt).*", "", TYPED)  # classic BibTeX has no comments within an entry
    text = "\n".join([MACROS, SCHOLAR, DBLP, ONE_LINE, typed])
    (tmp_path / "mine.bib").write_bytes(update(index, text).data)
    body = r"\bibliographystyle{plain}\bibliography{mine}"
    typeset(tmp_path, "", body)
    assert not re.search("error|Warning", run(tmp_path, "bibtex", "main"))
    typeset(tmp_path, "", body)
    assert (tmp_path / "main.bbl").read_text().count(r"In {\em Proceedings of R\&D in Tea}") == 3


def test_biber_takes_the_result(index, tmp_path):
    require_tex_packages("biblatex", "etoolbox", "logreq", "kvoptions")
    text = "\n".join([MACROS, SCHOLAR, DBLP, ZOTERO, TYPED])
    (tmp_path / "mine.bib").write_bytes(update(index, text).data)
    typeset(tmp_path, r"\usepackage{biblatex}\addbibresource{mine.bib}", "")
    assert not re.findall("(?:WARN|ERROR) - .*", run(tmp_path, "biber", "main"))
    printed = (tmp_path / "main.bbl").read_text(encoding="utf-8")
    assert (printed.count("{journaltitle}{"), printed.count("{booktitle}{")) == (2, 2)


def test_spaces_at_the_end_of_an_unchanged_line_stay_on_it(index):
    lines = update(index, SCHOLAR.replace("\n", " \n")).data.decode().split("\n")
    assert [line.rstrip() for line in lines] == SCHOLAR_AFTER.split("\n")
    assert [line.endswith(" ") for line in lines] == [*[True] * 3, *[False] * 5, True, False]


@pytest.mark.parametrize(
    ("note", "left"),
    [
        ("Submitted to ICLR 2026", None),
        ("Submitted to Phys. Rev. Lett. (2026)", None),
        ("Under review at {TMLR}. Read it twice", "Read it twice"),
        ("Good proofs; to appear in Tea", "Good proofs"),
        ("9 pages, submitted to Tea, ask Ola", "9 pages, ask Ola"),
        ("Good proofs (under review)", "Good proofs"),
        ("cite arxiv:2105.01234", None),
        ("arXiv:2105.01234 [cs, stat]", None),
        (r"Available at \url{https://arxiv.org/abs/2105.01234}", None),
        (r"Code at \url{https://example.org/a}", r"Code at \url{https://example.org/a}"),
        ("Ola submitted a review of it", "Ola submitted a review of it"),
    ],
)
def test_a_note_loses_what_it_says_of_the_preprint(index, note, left):
    updated = update(index, SCHOLAR.replace("  year", f"  note={{{note}}},\n  year")).data.decode()
    assert updated.startswith("@inproceedings")
    assert re.findall(r"note=\{(.*)\},", updated) == ([left] if left else [])


@pytest.mark.parametrize(
    "link",
    [
        "url = {https://doi.org/10.48550/arXiv.2201.00002}",
        "url = {https://openreview.net/forum?id=Kett1e}",
        "url = {https://hal.science/hal-01234567}, pdf = {https://hal.science/hal-01234567/a.pdf}",
        r"howpublished = {\url{https://arxiv.org/abs/2201.00002}}",
        "doi = {10.1101/2022.01.02.1}, eprint = {https://www.biorxiv.org/content/1.full.pdf}",
        "doi = {10.5555/server}, url = {https://doi.org/10.5555/server}, note = {Preprint}",
    ],
)
def test_no_link_to_the_preprint_stays_beside_the_new_venue(index, link):
    start = r"@misc{a, title = {Teapots Pour Slowly at 50\% Tilt}, author = {Birch, Ola}"
    updated = update(index, f"{start}, {link}}}").data.decode()
    assert "10.1000/tea" in updated
    assert "http" not in updated


def test_when_an_author_joins_the_others_keep_the_users_spelling():
    team = (Author("Tove", "Ash"), Author("Oak", "Pia"), Author("Simon", "Emile"))
    updated = update(
        Index.build([replace(CONFERENCE, authors=team), JOURNAL]), SCHOLAR.replace("T.", "Tove")
    )
    assert r"author={Ash, Tove and Oak, Pia and {\v S}imon, {\'E}.}" in updated.data.decode()


def test_of_two_venues_the_user_chooses():
    other = replace(CONFERENCE, container="Tea Workshop", pages="", url="")
    index = Index.build([merged_with(other, CONFERENCE), JOURNAL])
    assert update(index, SCHOLAR).data.decode() == SCHOLAR
    assert update(index, SCHOLAR, "ash21").data.decode() == SCHOLAR_AFTER
    [chosen] = read(update(index, SCHOLAR, "ash21=workshop").data).papers
    assert (chosen.container, chosen.pages) == ("Tea Workshop", "")
