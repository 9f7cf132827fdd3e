import csv
import io
import json
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from anyascii import anyascii
from markdown_it import MarkdownIt

from recommender import Author
from recommender.export.entries import NotedPaper, citation_key
from recommender.export.formats import export
from recommender.export.tex import _COMMANDS
from tests.support import hits_of, lacking, paper, program, read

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
EVERY_SIGN = paper(
    " ".join(_COMMANDS) + " ệ ǘ ő ą x̂ xₜ⁻¹ Ж 🙂 CE⁴L ơ ‐ ″ ĸ ħ",
    by="Łukasz Ørn, Đức Ångström, Γιώργος Ξένος, _x &y, ıl ßo",
)


def text_of(format_name, *papers, keys=()):
    return export(hits_of(*papers), format_name, keys).decode()


def test_classic_bibtex_uses_commands_and_the_publishers_details():
    text = text_of("bibtex", PUBLISHED)
    for line in (
        r"title = {{$\beta$}-{VAEs} for {\'E}lan: 50\% of {R}\&{D} at {T{$^{2}$}} in",
        r"author = {{\v S}imon, {\'E}mile and Zhou, Xin}",
        r"abstract = {Costs fall ≥ 3× in a caf{\'e}.}",
        "pages = {10--19}",
        "url = {https://example.org/a_b%20c#d}",
        "annote = {bibscout rank 1. A fair match for “tea”. Shared phrases: replay buffers.",
    ):
        assert f"  {line}" in text
    assert r" in {$\mathbb{R}$}}," in text
    assert "  note" not in text


@pytest.mark.parametrize(
    ("protected", "abstract"),
    [
        ("Fast {Bayesian} Tea by {Markov} Chain {Monte} {Carlo}", ""),
        ("Kettles Meet {Schrödinger} Bridges and {Laplacians} on {Lie} Groups", ""),
        ("Why Green Kettles Lie: A Study of {A}* Search in {C}++ with {Llama3}", ""),
        ("Brewing with {Tarnwick} Kettles", "Kettles boil. We heat Tarnwick kettles."),
        ("Brewing in {Upper} {Tarnwick}", "We brew in Upper Tarnwick."),
        ("Brewing with Large Tea Models", "We use Large Tea Models (LTMs)."),
        ("Brewing with Slow Kettles", "We call them Slow Kettles, as kettles go."),
        ("Brewing without kettles in {Tarnwick}", ""),
    ],
)
def test_names_and_symbols_keep_their_capitals_and_other_words_do_not(protected, abstract):
    title = re.sub("[{}]", "", protected)
    assert f"title = {{{protected}}}," in text_of("biblatex", paper(title, abstract))


def test_csl_json_has_the_note_and_the_pdf_where_zotero_keeps_them():
    noted = NotedPaper(replace(PUBLISHED, pdf_url="https://example.org/a.pdf"), "Try\n  DOI: 10")
    [item] = json.loads(export([noted], "csl-json"))
    assert item["note"] == "Annotation: Try DOI: 10\nPDF: https://example.org/a.pdf"
    assert item["annote"] == noted.note


def test_markdown_keeps_a_notes_spacing():
    note = "Plan:\n\n    a  b\n```\n<i>"
    html = MarkdownIt().render(export([NotedPaper(PUBLISHED, note)], "markdown").decode())
    assert f"<pre><code>{note.replace('<i>', '&lt;i&gt;')}\n</code></pre>" in html


def test_biblatex_is_utf8():
    text = text_of("biblatex", PUBLISHED)
    assert "author = {Šimon, Émile and 周, 欣}" in text
    assert "date = {2026}" in text


@pytest.mark.parametrize(
    ("format_name", "signs"),
    [
        ("bibtex", ["publisher = {arXiv}", "eprint = {2105.01234}"]),
        ("biblatex", ["publisher = {arXiv}", "eprinttype = {arxiv}"]),
        ("ris", ["PB  - arXiv", "M2  - type: preprint", "M2  - arXiv: 2105.01234"]),
        ("csl-json", ['"publisher": "arXiv"', '"number": "arXiv:2105.01234"']),
        ("csv", ['"preprint","","","","","","arXiv"']),
    ],
)
def test_a_preprint_names_its_server_and_no_conference(format_name, signs):
    text = text_of(format_name, paper("Tea", venue="arXiv", identifiers=("arxiv:2105.01234",)))
    assert all(sign in text for sign in signs)
    assert "event" not in text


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


def require_tex_packages(*names):
    for name in names:
        if subprocess.run([program("kpsewhich"), f"{name}.sty"], capture_output=True).returncode:
            lacking(f"TeX's {name} package is not installed")


def typeset(folder, preamble, body):
    require_tex_packages("url")
    (folder / "main.tex").write_text(
        r"\documentclass{article}\usepackage{url}"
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


@pytest.mark.acceptance
@pytest.mark.parametrize(("with_abstracts", "most_lowered"), [(True, 0.1), (False, 0.2)])
def test_plain_bst_prints_icmls_names_with_capitals(
    icml_papers, with_abstracts, most_lowered, tmp_path
):
    """A name is a word that at least two abstracts, and nine in ten, capitalise in mid-sentence."""
    uses = Counter(
        word
        for sent in icml_papers
        for word in set(re.findall(r"(?<=[a-z,] )[A-Za-z]{2,}\b", sent.abstract))
    )
    names = {
        word.lower()
        for word in uses
        if word.istitle() and uses[word] >= max(2, 9 * uses[word.lower()])
    }
    papers = [sent if with_abstracts else replace(sent, abstract="") for sent in icml_papers]
    (tmp_path / "best.bib").write_text(text_of("bibtex", *papers), encoding="utf-8")
    (tmp_path / "main.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{best}\n")
    run(tmp_path, "bibtex", "main")
    items = (tmp_path / "main.bbl").read_text(encoding="ascii").split(r"\bibitem")[1:]
    printed = re.findall(r"\w+", " ".join(item.split(r"\newblock")[1] for item in items))
    lowered = [word for word in printed if word in names]
    total = sum(word.lower() in names for word in printed)
    print(f"{len(lowered)} of {total} names are printed in lower case")
    assert len(lowered) <= most_lowered * total
    assert not {"bayesian", "markov", "monte", "carlo"}.intersection(lowered)


def test_biber_and_pdflatex_take_the_export(papers, tmp_path):
    """A thousand at a time, since pdfLaTeX's memory holds only a few thousand abstracts."""
    require_tex_packages("biblatex", "etoolbox", "logreq", "kvoptions")
    starts = range(0, len(papers), 1000)
    parts = [papers[start : start + 1000] for start in starts]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(typeset_with_biber, parts, (tmp_path / str(start) for start in starts)))


def typeset_with_biber(papers, folder):
    folder.mkdir()
    (folder / "best.bib").write_text(text_of("biblatex", *papers), encoding="utf-8")
    document = (
        r"\usepackage[sorting=none]{biblatex}\addbibresource{best.bib}",
        r"\printbibliography",
    )
    typeset(folder, *document)
    assert not re.findall("(?:WARN|ERROR) - .*", run(folder, "biber", "main"))
    keys = re.findall(r"\\entry\{(.*?)\}", (folder / "main.bbl").read_text(encoding="utf-8"))
    assert keys == list(map(citation_key, papers))
    typeset(folder, *document)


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
