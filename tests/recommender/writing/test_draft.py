import io
import zipfile

import pytest

from recommender.errors import BibscoutError
from recommender.reading.files import File
from recommender.reading.library import parse_files
from recommender.writing.drafts import load_draft, parse_draft

BIB = """
@article{green, title = {Green Tea at Altitude}}
@article{Black, title = {Black Tea in Hard Water}}
@article{white, title = {White Tea for Beginners}}
"""
PROJECT = {
    "main.tex": r"""\documentclass{article} \input{macros} \title{On \drink}
        \begin{document} \input{parts/intro} \include{parts/method.tex} \subfile{parts/alone}
        \input parts/bare
        \import{parts/deep/}{one} % \input{parts/old}
        \bibliography{bib/refs} \end{document}""",
    "macros.tex": r"\newcommand{\drink}{Théière}",
    "parts/intro.tex": r"first \cite{green} \input{main} \input{parts/intro}",
    "parts/method.tex": "second % a comment on the last line",
    "parts/alone.tex": r"\documentclass[../main]{subfiles}\begin{document}third\end{document}",
    "parts/bare.tex": r"fourth \citep{black}",
    "parts/deep/one.tex": r"fifth \input{two}",
    "parts/deep/two.tex": "sixth",
    "parts/old.tex": r"unused \cite{white}",
    "rebuttal.tex": r"\documentclass{article} \begin{document}" + " thanks" * 200,
    "bib/refs.bib": BIB,
}


def write(folder, files, encoding="utf-8", newline="\n"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding=encoding, newline=newline)
    return folder / next(iter(files))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def upload(files):
    return parse_draft([File(name.split("/")[-1], text.encode()) for name, text in files.items()])


def keys(entries):
    return [entry.citation_key for entry in entries]


def check_project(draft):
    assert (draft.name, draft.title) == ("main.tex", "On Théière")
    assert draft.body.replace(".", "").split() == "first second third fourth fifth sixth".split()
    assert (keys(draft.cited), keys(draft.uncited)) == (["green", "Black"], ["white"])
    assert draft.warnings == []


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("cp1252", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-8", "\r"),
    ],
)
def test_a_project_in_a_folder(tmp_path, encoding, newline):
    check_project(load_draft(write(tmp_path, PROJECT, encoding, newline)))


def test_a_project_as_a_zip_or_as_files_without_their_folders():
    in_folder = {f"My paper/{name}": text for name, text in PROJECT.items()}
    check_project(parse_draft([File("paper.zip", zipped(in_folder))]))
    draft = upload(dict(reversed(PROJECT.items())))
    assert draft.warnings.pop().endswith("main.tex does not include it: rebuttal.tex, old.tex.")
    check_project(draft)


@pytest.mark.parametrize(
    "bbl",
    [
        r"""\begin{thebibliography}{1} \providecommand{\natexlab}[1]{#1} \bibitem[{Leaf(2020)}]{a}
        A.~Leaf. \newblock \bibinfo{title}{Green tea at {A}ltitude}. \newblock In \emph{Tea}.""",
        "\\entry{a}{article}{}\n  \\field{title}{Green tea at {A}ltitude}\n\\endentry",
    ],
)
def test_without_its_bib_a_project_cites_what_is_in_its_bbl(bbl):
    draft = upload({"a.tex": r"tea \cite{a} \bibliography{r}", "a.bbl": bbl})
    assert "Green tea at Altitude" in [entry.title for entry in draft.listed]
    assert draft.warnings == ["“r.bib” is not among the files."]


def test_nothing_outside_the_folder_is_read(tmp_path):
    write(tmp_path, {"secret.tex": "SECRET", "refs.bib": BIB})
    source = (
        rf"tea \input{{../secret}} \input{{{tmp_path}/secret}} \input{{link}} \input{{{'x' * 300}}}"
        r"\input{../paper/inside} \cite{green} \bibliography{../refs}"
    )
    main = write(tmp_path / "paper", {"main.tex": source, "inside.tex": "pot"})
    (main.parent / "link.tex").symlink_to(tmp_path / "secret.tex")
    draft = load_draft(main)
    assert (draft.body, draft.cited) == ("tea pot", [])
    assert draft.warnings[0] == "“../secret” is not in the draft's folder, so it was not read."
    assert draft.warnings[-2] == "“../refs.bib” is not in the draft's folder."
    assert "no bibliography that was found: green" in draft.warnings[-1]

    draft = load_draft(main, parse_files([File("refs.bib", BIB.encode())]))
    assert (keys(draft.cited), len(draft.warnings)) == (["green"], 4)


def test_a_given_file_is_cited_whole_unless_the_draft_cites_keys_from_it(tmp_path):
    other = b"@misc{other, title = {Coffee Grounds as Fertiliser}}"
    given = parse_files([File("refs.bib", BIB.encode()), File("other.bib", other)])
    draft = load_draft(write(tmp_path, {"a.tex": r"tea \cite{green}"}), given)
    assert (keys(draft.cited), keys(draft.uncited)) == (["green", "other"], ["Black", "white"])
    assert len(load_draft(write(tmp_path, {"a.txt": "tea"}), given).cited) == 4
    assert len(upload({"Pasted text": "tea", "refs.bib": BIB}).cited) == 3


def test_a_drafts_own_bibliography_is_cited_only_by_its_keys_or_by_a_star():
    assert upload({"a.tex": r"tea \bibliography{r}", "r.bib": BIB}).cited == []
    assert upload({"a.tex": r"tea \nocite{*} \bibliography{r}", "r.bib": BIB}).uncited == []


def test_a_chapter_finds_the_bibliography_beside_it(tmp_path):
    files = {
        "a.tex": r"tea \cite{white}",
        "r.bib": BIB,
        "empty.bib": "",
        "x.bib": "@misc{x,title={X}}",
    }
    draft = load_draft(write(tmp_path, files))
    assert (keys(draft.cited), keys(draft.uncited)) == (["white"], ["green", "Black"])


def test_a_new_papers_empty_bibliography_is_no_error():
    assert upload({"a.tex": r"tea \bibliography{r}", "r.bib": "% none yet"}).warnings == []


def test_markdown_with_front_matter_and_pandoc_citations():
    source = """---
title: "Tea: A *Study*"
author: Ada Leaf
abstract: |
  We steep 95% of leaves.
keywords: [oolong]
bibliography: [refs.bib]
nocite: |
  @white
---

# Results {#sec-results}

As [see -@green, p. 3; @{Black}] and @fig-pot show, [kettles](http://x.org/@no) cost $5 or $6.
Write to ada@example.org about $x_{@no}$ and `@no`. <!-- @no

@no -->

```{r}
plot(tea@no)
```
"""
    draft = upload({"a.md": source, "refs.bib": BIB + "@misc{no, title = {Not Cited}}"})
    assert (draft.title, draft.abstract) == ("Tea: A *Study*", "We steep 95% of leaves. oolong")
    assert (keys(draft.uncited), draft.warnings) == (["no"], [])
    assert "kettles cost" in draft.body
    assert not any(word in draft.body for word in ("sec", "plot", "http", "green", "Leaf"))


def test_front_matter_that_is_not_yaml_is_reported():
    draft = upload({"a.md": "---\ntitle: Tea: A Study\n---\nOolong leaves."})
    assert "not valid YAML" in draft.warnings[0]
    assert "Oolong" in draft.body


@pytest.mark.parametrize(
    ("text", "title", "words"),
    [
        ("Tea at Altitude\nWe gain 5% with clay pots.", "Tea at Altitude", 9),
        ("# Tea at Altitude\n\n\tWe gain 5% with clay pots.", "Tea at Altitude", 9),
        ("Tea at Altitude\n\nAbstract\nWe gain 5% with clay pots.", "Tea at Altitude", 9),
        ("We gain 5% with\nclay pots \\citep{a}.", "", 6),
        ("green tea", "green tea", 2),
    ],
)
def test_pasted_text(text, title, words):
    draft = upload({"Pasted text": text})
    assert (draft.title, draft.words) == (title, words)


@pytest.mark.parametrize(
    "source",
    [
        "Tea\n\nReferences\n[1] A. Leaf, “Is It Hot? Green Tea at Altitude,” in Tea, 2020.",
        "Tea\n\n## 7 References\n\n- Leaf, A. (2020). Is it hot? Green tea at altitude. *Tea*.",
        r"""\section{Tea} \cite{a} \begin{thebibliography}{9} \bibitem[Leaf(2020)]{a} A.~Leaf.
        \newblock Is it hot? {G}reen tea at altitude. \newblock In Tea. \end{thebibliography}""",
    ],
)
def test_a_typed_list_of_references_gives_titles_and_is_not_the_subject(source):
    draft = upload({"draft": source})
    assert "is it hot green tea at altitude" in [entry.title.lower() for entry in draft.listed]
    assert (draft.words, draft.warnings) == (1, [])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"%PDF-1.7 x", "a.pdf is a PDF, not a draft's text; paste its title"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
        ("a.zip", zipped({"figure.png": ""}), "a zip with no draft in it"),
        ("a.zip", zipped(PROJECT)[:200], "damaged or cut off"),
        ("a.bib", BIB.encode(), "is a bibliography"),
        ("a.txt", BIB.encode(), "is a bibliography"),
        ("a.txt", "tea pots".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("a.html", b"<!DOCTYPE html><p>tea", "a web page"),
        ("a.txt", b" \n", "a.txt has no text"),
        ("a.tex", rb"\input{body} % tea", "“body” is not .* a.tex has no text"),
        ("a.tex", b"tea " * (1 << 20) + b"x", "more than the limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_draft_is_refused_by_name(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    for read in (lambda: load_draft(tmp_path / name), lambda: parse_draft([File(name, data)])):
        with pytest.raises(BibscoutError, match=message):
            read()
