from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.errors import TooLargeError
from recommender.reading.files import File
from recommender.writing.drafts import parse_draft


def read(source):
    return parse_draft([File("main.tex", source.encode())])


def test_a_conference_paper_gives_its_title_abstract_and_prose():
    document = read(r"""
\documentclass[twocolumn]{article}
\usepackage[accepted]{icml2026} \usepackage{xspace}
\newcommand{\method}{\textsc{Steep}\xspace}
\newtheorem{theorem}{Theorem}
% \title{An Earlier Title}
\icmltitlerunning{Short}
\begin{document}
\twocolumn[\icmltitle{\method: Brewing Tea \\ at $10^3$ Metres\thanks{A grant.}}
\begin{icmlauthorlist}\icmlauthor{Ada Leaf}{x}\end{icmlauthorlist}
\icmlaffiliation{x}{Kettle University} \icmlkeywords{oolong}]
\begin{abstract}
We gain 5\% with na\"{\i}ve Schr\"odinger pots. % TODO say more
\end{abstract}
\section{Introduction}\label{sec:intro}
Water \emph{boils} early~\citep[e.g.,][]{leaf}, as $\alpha_{\text{pressure}}$ falls\todo{check}.
\begin{equation*} x = \mathrm{softmax}(y) \end{equation*}
\begin{figure}[htbp]\includegraphics[width=\linewidth]{figs/pot}\caption{Clay pots}\end{figure}
\begin{tabular}{lcc} Baseline \cite{tabled} & 1 \end{tabular}
\section*{Acknowledgments} Generous funders.
\bibliography{refs,more.bib}
\appendix \section{Proofs} Lemmas \cite{late}.
\end{document}
Old notes \cite{never}.
""")
    assert document.title == "Steep: Brewing Tea at Metres"
    assert document.abstract == "oolong. We gain 5% with naïve Schrödinger pots"
    words = [word.strip(".,[]") for word in document.body.split()]
    assert " ".join(filter(None, words)) == "Introduction Water boils early as falls Clay pots"
    assert document.citation_keys == {"leaf", "tabled", "late"}
    assert [warning.split()[0] for warning in document.warnings[:2]] == ["“refs.bib”", "“more.bib”"]


@pytest.mark.parametrize(
    "source",
    [
        *(
            rf"\{command}{{a, b}}"
            for command in "cite Cite citet citep* citealt citealp Citeauthor citeyear citeyearpar "
            "citenum citetalias parencite Textcite autocite* footcite footcitetext smartcite "
            "supercite fullcite footfullcite citetitle notecite nocite shortcite newcite citeA "
            "onlinecite bibentry".split()
        ),
        r"\citep[see][p.~{3]}]{a} \citet [ch. 2] {b}",
        "\\cite{a,% not \\cite{c}\n  b,\n}",
        r"\cites(pre)(post)[x][y]{a}[z]{b} and {c}",
        r"\Textcites{a}{b}, \footcitetexts{a}{b}",
        r"\volcite[see]{3}[45]{a} \pvolcites{1}{a}{2}[9]{b}",
        r"\citefield{a}[format]{title} \citename{b}{author}",
        r"\textcquote[12]{a}{quoted words} \foreignblockcquote{german}{b}{Worte}",
        r"\cite<see>[p. 2]{a} \cite{*b}",
        r"\citetext{priv.\ comm.; \citealp{a}} \cite{b}{\bf c}",
        r"\setcitestyle{round} \defcitealias{c}{Paper I} \shortcites{c} \AtEveryCite{c} \cite{a,b}",
        r"\newcommand{\see}[2][e.g.]{\citep[#1][]{#2}} \see{a} \see[cf.]{b}",
        r"\newcommand\unused{\cite{c}} \def\both{\cite{a,b}} \both",
        r"\let\ct=\citep \NewDocumentCommand{\ctt}{o m}{\citet{#2}} \ct{a} \ctt[x]{b}",
        r"\let\oldcite\cite \renewcommand{\cite}[1]{\mbox{\oldcite{#1}}} \cite{a,b}",
        r"\newcommand{\ignore}[1]{} \ignore{\cite{c}" + "\n\n" + r"\cite{d}} \cite{a,b}",
        r"50\% \cite{a} \\% \cite{c}" + "\n" + r"\url{http://x.org/a%20b} \cite{b}",
        r"\verb|\cite{c}| \begin{verbatim}\cite{d}%\end{verbatim} \cite{a,b}",
        r"\begin{comment} \cite{c} \end{comment} \cite{a,b}",
        r"\iffalse \ifx\a\b \cite{c} \else \cite{d} \fi $x \iff y$ \else \cite{a} \fi \cite{b}",
        r"\newif\iflong \longtrue \iflong \cite{a} \else \cite{c} \fi \cite{b}",
        r"\newif\iflong \iflong \ifthenelse{x}{}{} \cite{c} \fi \if0 \cite{d} \fi \cite{a,b}",
        r"\ifdefined\unknown \cite{a} \else \cite{b} \fi",
        r"\def\loop{\loop\loop} \loop \cite{a,b} \endinput \cite{c}",
    ],
)
def test_the_keys_that_are_really_cited(source):
    assert read(f"Tea {source}").citation_keys == {"a", "b"}


def test_biblatex_resources_and_names_made_by_macros():
    source = r"\def\dir{bib} \addbibresource[glob=false]{\dir/a.bib} \bibliography{\jobname}"
    warnings = read(rf"Tea \cite{{a}} {source}").warnings
    assert [warning.split()[0] for warning in warnings[:2]] == ["“bib/a.bib”", "“main.bib”"]


@pytest.mark.parametrize(
    "slip", ["costs $5", r"\label{open", r"\cite[see", r"\[ x", "}}", r"\end{abstract}", "$a$$b$"]
)
def test_a_slip_costs_no_more_than_its_paragraph(slip):
    assert read(f"First {slip}\n\nOolong tea").body.endswith("Oolong tea")


def test_a_definition_that_is_never_closed_is_reported():
    assert "never closed" in read(r"Tea \newcommand{\a}{open").warnings[0]


def test_macros_cannot_fill_the_memory():
    names = [f"\\m{letter}" for letter in "abcdefghij"]
    source = rf"\def\ma{{{'tea ' * 5000}}}" + "".join(
        rf"\def{name}{{{last * 10}}}" for last, name in pairwise(names)
    )
    with pytest.raises(TooLargeError, match="expand to too much"):
        read(source + names[-1])


PIECES = (
    r"\def \a \b \let \newcommand \NewDocumentCommand \input \import \iffalse \iftrue \else \fi "
    r"\newif \cite \cites \title \section \begin \end {abstract} {document} \bibliography \verb "
    r"{ } [ ] [2] ( $ $$ # #1 % * = \ \" tea --- title: @ <!-- ``` #let #f ) // < >"
).split()


@settings(max_examples=100)
@given(
    st.lists(st.sampled_from([*PIECES, " ", "\n", "\n\n"]), max_size=30),
    st.sampled_from(["a.tex", "a.md", "a.typ"]),
)
def test_any_source_is_read_to_its_end(pieces, name):
    source = "\\title{Oolong}\n\n\\section{Pots}\n\n" + "".join(pieces)
    assert parse_draft([File(name, source.encode())]).name == name
