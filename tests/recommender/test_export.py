import csv
import io
import re
import subprocess
from dataclasses import replace

import pytest
from anyascii import anyascii
from markdown_it import MarkdownIt

from recommender import Author
from recommender.export.formats import export
from recommender.export.keys import citation_key
from recommender.export.tex import _COMMANDS
from tests.support import hits_of, paper, program, read

PUBLISHED = paper(
    "β-VAEs for Élan: 50% of R&D at T² in ℝ",
    "Costs fall ≥ 3× in a café.",
    "Émile Šimon, 欣 周",
    year=2026,
    kind="conference",
    container="Proceedings of Kettles",
    volume="306",
    pages="10–19",
    publisher="PMLR",
    url="https://example.org/a_b%20c#d",
)
HOSTILE = paper(
    r"\input{/etc/hostname} ^^5cinput } {{ $ % # ~ \write18{ls}",
    r"}, title = {x}} @misc{injected, title={y}} \openout",
    year=2026,
    url=r"https://example.org/}\input{x}^^5c",
)
HOSTILE = replace(
    HOSTILE, authors=(Author("A, B and C}", r"\def -"), Author("others"), Author("-"))
)
EVERY_SIGN = paper(" ".join(_COMMANDS) + " ệ ǘ ő ą x̂ xₜ⁻¹ Ж 🙂", by="Łukasz Ørn, Đức Ångström")


def text_of(format_name, *papers, keys=()):
    return export(hits_of(*papers), format_name, keys).decode()


def test_classic_bibtex_uses_commands_and_the_publishers_details():
    text = text_of("bibtex", PUBLISHED)
    for line in (
        r"title = {{$\beta$}-{VAEs} for {\'E}lan: 50\% of {R}\&{D} at T{$^{2}$} in {$\mathbb{R}$}}",
        r"author = {{\v S}imon, {\'E}mile and Zhou, Xin}",
        r"abstract = {Costs fall ≥ 3× in a caf{\'e}.}",
        "pages = {10--19}",
        "url = {https://example.org/a_b%20c#d}",
        "annote = {bibscout rank 1. A fair match for “tea”. Shared phrases: replay buffers.",
    ):
        assert f"  {line}" in text
    assert "  note" not in text


def test_biblatex_is_utf8():
    text = text_of("biblatex", PUBLISHED)
    assert "author = {Šimon, Émile and 周, 欣}" in text
    assert "date = {2026}" in text


def test_keys_depend_on_the_paper_alone_and_never_collide():
    key = citation_key(PUBLISHED)
    assert re.fullmatch(r"simon2026\w+-\w{4}", key)
    assert f"{{{key}," in text_of("bibtex", HOSTILE, PUBLISHED)
    found = re.findall(
        r"^@\w+\{(.*),", text_of("bibtex", PUBLISHED, PUBLISHED, keys=[key.upper()]), re.M
    )
    assert found == [f"{key}-2", f"{key}-3"]


@pytest.mark.parametrize("format_name", ["bibtex", "biblatex"])
def test_a_sources_text_cannot_become_a_command_or_an_entry(format_name):
    text = text_of(format_name, HOSTILE)
    assert not re.search(r"\\(input|write|openout|def)|\^\^", text)
    library = read(text)
    assert (len(library.papers), library.repaired, len(library.papers[0].authors)) == (1, [], 2)


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "'="])
def test_a_csv_cell_cannot_become_a_formula(start):
    text = text_of("csv", paper(f"{start}SUM(A1)", f"{start}1;=2", f"Ida {start}Vel"))
    assert not any(
        cell.startswith(tuple("=+-@")) for cell in list(csv.reader(io.StringIO(text)))[1]
    )
    assert read(text).papers[0].title == f"{start}SUM(A1)"


def test_markdown_shows_text_as_text():
    title = "<img src=x> ![a](b) *c* `d` &amp;"
    html = MarkdownIt().render(text_of("markdown", paper(title, "# 1. e", url="https://a.org/x)y")))
    assert '<a href="https://a.org/x%29y">&lt;img src=x&gt; ![a](b) *c* `d` &amp;amp;</a>' in html
    assert "<p># 1. e</p>" in html


@pytest.fixture(params=["awkward", "sample", pytest.param("whole", marks=pytest.mark.acceptance)])
def papers(request):
    if request.param == "awkward":
        return [PUBLISHED, HOSTILE, EVERY_SIGN, paper("[Untitled abstract] No author")]
    icml = request.getfixturevalue("icml_papers")
    if request.param == "whole":
        return icml
    return [one for one in icml if not f"{one.title}{one.authors}".isascii()][::3]


def run(folder, *command):
    result = subprocess.run(
        [program(command[0]), *command[1:]], cwd=folder, capture_output=True, errors="replace"
    )
    assert result.returncode == 0, result.stdout[-3000:]
    return result.stdout


def typeset(folder, preamble, body):
    (folder / "main.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{amsmath,amssymb,url}"
        rf"{preamble}\begin{{document}}.\nocite{{*}}{body}\end{{document}}"
    )
    run(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "main")


@pytest.mark.parametrize("style", ["plain", "abbrv"])
def test_bibtex_and_pdflatex_take_the_export(papers, style, tmp_path):
    (tmp_path / "best.bib").write_text(text_of("bibtex", *papers), encoding="utf-8")
    body = rf"\bibliographystyle{{{style}}}\bibliography{{best}}"
    typeset(tmp_path, "", body)
    assert "error" not in run(tmp_path, "bibtex", "main")
    typeset(tmp_path, "", body)
    assert (tmp_path / "main.bbl").read_text(encoding="ascii").count(r"\bibitem") == len(papers)


def test_biber_takes_the_export(papers, tmp_path):
    (tmp_path / "best.bib").write_text(text_of("biblatex", *papers), encoding="utf-8")
    typeset(tmp_path, r"\usepackage[sorting=none]{biblatex}\addbibresource{best.bib}", "")
    assert not re.findall("(?:WARN|ERROR) - .*", run(tmp_path, "biber", "main"))
    keys = re.findall(r"\\entry\{(.*?)\}", (tmp_path / "main.bbl").read_text(encoding="utf-8"))
    assert keys == list(map(citation_key, papers))


@pytest.mark.parametrize("format_name", ["bibtex", "biblatex", "ris", "csl-json", "csv"])
@pytest.mark.parametrize("step", [10, pytest.param(1, marks=pytest.mark.acceptance)])
def test_icml_reads_back_in_order_with_the_same_titles_and_authors(icml_papers, format_name, step):
    sent = icml_papers[::step]
    transliterated = 0
    for one, back in zip(sent, read(text_of(format_name, *sent)).papers, strict=True):
        assert (back.title, back.abstract, back.url) == (one.title, one.abstract, one.url)
        for author, author_back in zip(one.authors, back.authors, strict=True):
            assert anyascii(author_back.name) == anyascii(author.name)
            transliterated += author_back != author
    assert transliterated <= (10 if format_name == "bibtex" else 0)
