import io
import re
import zipfile

import pytest

from recommender.errors import BibscoutError
from recommender.reading.files import File
from recommender.reading.library import parse_files
from recommender.writing.drafts import PASTED, load_draft, parse_draft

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
        ("a.txt", bytes(range(4)) * 100, "binary data"),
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


CHILD = "# Leaves\n\nOolong leaves [@green].\n"
FRONT = "---\ntitle: Tea\nbibliography: refs.bib\n---\n\n"


@pytest.mark.parametrize(
    "files",
    [
        *(
            {"a.qmd": f"{FRONT}Pots.\n{line}\n", "parts/_b c.qmd": CHILD}
            for line in (
                '{{< include "parts/_b c.qmd" >}}',
                '{{< include "/parts/_B c.qmd" >}}',
                "```{include} parts/_b c.qmd\n```",
            )
        ),
        *(
            {"a.Rmd": f"{FRONT}{chunk}\n", "parts/b.Rmd": f"---\noutput: pdf\n---\n{CHILD}"}
            for chunk in (
                "```{r child='parts/b.Rmd', fig.cap='x'}\n```",
                "```{r one, echo=FALSE, child = c('parts/b.Rmd', 'parts/b.Rmd')}\n```",
                '```{r, child=here::here("parts", "b.Rmd")}\n```',
                "```{r}\n#| child: parts/b.Rmd\n```",
                "```{r}\n#| child:\n#|   - parts/b.Rmd\n```",
                "```{r, results='asis'}\ncat(knitr::knit_child('parts/b.Rmd', quiet=TRUE))\n```",
                "`r knitr::knit_child('parts/b.Rmd')`",
            )
        ),
        {
            "index.qmd": "Pots.",
            "_quarto.yml": "book:\n  title: Tea\n  chapters:\n  - index.qmd\n  - part: One\n"
            "    chapters: [parts/b.qmd]\nformat:\n  pdf:\n    bibliography: refs.bib",
            "parts/b.qmd": CHILD,
        },
        {"index.Rmd": FRONT, "_bookdown.yml": "book_filename: tea", "01-b.Rmd": CHILD},
        {"a.md": FRONT + "Oolong leaves {cite:p}`green`."},
        {
            "a.Rnw": "\\title{Tea}\n<<x, child='b.Rnw'>>=\nplot(x)\n@\n\\bibliography{refs}",
            "b.Rnw": r"Oolong leaves \cite{green}",
        },
        {
            "a.tex": r"\title{Tea} \input{Parts/B} \bibliography{REFS}",
            "parts/b.tex": r"Oolong leaves \cite{green}",
        },
        {
            "main.typ": '#set document(title: "Tea")\n#include "parts/b.typ"\n'
            '#bibliography(("refs.bib",), title: "Sources")',
            "parts/b.typ": "= Leaves <a>\nOolong _leaves_ #cite(<green>). See @a. // @white",
        },
    ],
)
def test_included_files_are_read_however_the_project_arrives(tmp_path, files):
    files = files | {"refs.bib": BIB}
    zip_ = File("paper.zip", zipped({f"paper/{name}": text for name, text in files.items()}))
    for draft in (load_draft(write(tmp_path, files)), parse_draft([zip_]), upload(files)):
        assert (draft.title, draft.warnings) == ("Tea", [])
        assert draft.body.count("Oolong leaves") == 1
        assert (keys(draft.cited), keys(draft.uncited)) == (["green"], ["Black", "white"])


@pytest.mark.parametrize(
    "source", ["{{< include b.qmd >}}", "```{r child='b.Rmd'}\n```", "```{r child=chapters}\n```"]
)
def test_a_file_that_cannot_be_included_is_reported(source):
    assert "so it was not read" in upload({"a.qmd": f"Tea\n\n{source}"}).warnings[0]


def test_files_that_are_written_out_in_the_draft():
    draft = upload(
        {
            "main.tex": rf"""\begin{{filecontents*}}[overwrite]{{\jobname.bib}}{BIB}
            \end{{filecontents*}} \begin{{filecontents}}{{b.tex}} Oolong \cite{{green}}
            \end{{filecontents}} \input{{b}} \bibliography{{\jobname}}"""
        }
    )
    assert (draft.body, keys(draft.cited), draft.warnings) == ("Oolong", ["green"], [])


@pytest.mark.parametrize(
    "files",
    [
        {"parts/one.tex": r"\input{parts/one/a}", "parts/one/a.tex": r"Oolong \cite{green}"},
        {"parts/one.tex": r"\input{shared/a}", "shared/a.tex": r"Oolong \cite{green}"},
        {
            "parts/one/one.tex": r"\input{a}",
            "a.tex": r"Oolong \cite{green}",
            "thesis.tex": r"\documentclass{book} Coffee \include{parts/one/one}",
        },
        {"parts/one.qmd": "Oolong @green.", "_quarto.yml": "bibliography: lit/refs.bib"},
        {"parts/one.typ": "Oolong @green", "main.typ": '#include "parts/one.typ"'},
    ],
)
def test_a_chapter_finds_the_root_of_its_project(tmp_path, files):
    draft = load_draft(write(tmp_path, files | {"lit/refs.bib": BIB}))
    assert (draft.body, keys(draft.cited), draft.warnings) == ("Oolong", ["green"], [])


def test_a_chapter_reads_only_drafts_and_bibliographies_above_its_folder(tmp_path):
    files = {"one/one.tex": r"\input{one/a} \input{key}", "one/a.tex": "Oolong", "key": "SECRET"}
    assert load_draft(write(tmp_path, files)).body == "Oolong"


def test_typst_without_its_code_and_with_a_hayagriva_bibliography():
    source = """#import "@preview/paper:0.1.0": paper
#let pot(x) = { x + 1 }
#show: paper.with(
  title: [Tea *at* Altitude], authors: ((name: "Ada Leaf", email: "ada@example.org"),),
  abstract: [We gain 5% @green.], keywords: ("oolong",), bibliography: bibliography("refs.yml"),
)
= Pots
#emph[Clay] pots $x^2 "in" y$ hold `code` heat, see @fig:pot and https://example.org/x. /* @no */
#figure(table(columns: 2)[Cell][Cell], caption: [Glazes]) <fig:pot>
#theorem(title: "Steam")[It rises.]
= Acknowledgements
Generous funders.
"""
    bib = "green:\n  title: Green Tea\n  author: Leaf, Ada\nno:\n  title: {value: Coffee}"
    draft = upload({"main.typ": source, "refs.yml": bib})
    assert (draft.title, draft.abstract) == ("Tea at Altitude", "We gain 5%. oolong")
    words = re.findall(r"\w+", draft.body)
    assert " ".join(words) == "Pots Clay pots hold heat see and Glazes It rises"
    assert ([one.title for one in draft.cited], keys(draft.uncited)) == (["Green Tea"], ["no"])


@pytest.mark.parametrize(
    "thanks",
    [
        r"\prefacesection{Acknowledgments} Mother.",
        r"\addchap*{Preface and Acknowledgements} Mother.",
        r"\subsubsection*{Acknowledgments} Mother.",
        r"\paragraph{Funding.} Mother.",
        r"\begin{dedication} Mother. \end{dedication}",
        "\\acknowledgements{Father.\n\nMother.}",
        r"\chapter{Appendix A} \section{Proofs} Mother.",
    ],
)
def test_front_and_back_matter_is_not_the_subject(thanks):
    draft = upload({"a.tex": rf"{thanks} \chapter{{Funding Tea Farms}} Oolong"})
    assert draft.body == "Funding Tea Farms. Oolong"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.tex", r"\chapter{Tea} Oolong \section{Pots} Clay \chapter{Coffee} Beans"),
        ("a.tex", r"\section{Tea} Oolong \subsection{Pots} Clay \section*[C]{Coffee} Beans"),
        ("a.md", "# Tea\nOolong\n## Pots\nClay\n# Coffee\nBeans"),
        ("a.md", "# Drinks\n## Tea\nOolong\n### Pots\nClay\n## Coffee {#c}\nBeans"),
        ("a.typ", "= Tea\nOolong\n== Pots\nClay\n= Coffee <c>\nBeans"),
        ("a.txt", "Drinks\n\n1 Tea\nOolong\n\n1.1 Pots\nClay\n\n2 Coffee\n\nBeans"),
    ],
)
def test_the_sections_are_the_largest_parts_that_there_are_several_of(name, source):
    tea, coffee = upload({name: source}).sections
    assert (tea.title.split()[-1], coffee.title.split()[-1]) == ("Tea", "Coffee")
    assert tea.text.endswith("Clay")
    assert coffee.text.endswith("Beans")


@pytest.mark.parametrize("zip_it", [False, True])
def test_pasted_text_is_used_beside_a_file(zip_it):
    files = {"a.tex": r"Oolong \cite{green} \bibliography{r}", "r.bib": BIB}
    sent = [File(name, text.encode()) for name, text in files.items()]
    pasted = File(PASTED, b"Tea at Altitude\nWe steep leaves in clay pots for a long time.")
    draft = parse_draft([pasted, *([File("a.zip", zipped(files))] if zip_it else sent)])
    assert (draft.title, draft.body, draft.warnings) == ("Tea at Altitude", "Oolong", [])
    assert (draft.abstract[:8], keys(draft.cited)) == ("We steep", ["green"])


def test_chapters_that_come_without_a_main_document_are_all_read():
    draft = upload({"1.tex": r"\chapter{Tea} Oolong", "2.tex": r"\chapter{Coffee} Beans"})
    assert {section.title for section in draft.sections} == {"Tea", "Coffee"}


def test_a_zip_of_thousands_of_parts():
    parts = {f"parts/{number}.tex": "tea" for number in range(3000)}
    main = {"main.tex": "".join(rf"\input{{{name}}}" for name in parts)}
    assert parse_draft([File("a.zip", zipped(main | parts))]).words == 3000


def test_a_zip_of_too_many_parts_is_refused():
    parts = {f"parts/{number}.tex": "tea" for number in range(5001)}
    main = {"main.tex": "".join(rf"\input{{{name}}}" for name in parts)}
    with pytest.raises(BibscoutError, match="more than 5,000 files"):
        parse_draft([File("a.zip", zipped(main | parts))])
