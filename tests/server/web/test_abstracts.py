import re

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.text.cleaning import clean_text, without_markdown
from server.web.abstracts import abstract_html, gist_html
from tests.support import paper

TAGS = set("div strong em code u mark a math mrow mi mn mo mtext mspace mstyle".split())


def rendered(markup, *phrases):
    return str(
        abstract_html(paper("", without_markdown(clean_text(markup)), markup=markup), phrases)
    )


def tree(markup):
    return lxml.html.fromstring(f"<div>{rendered(markup)}</div>")


@pytest.mark.parametrize(
    ("markup", "html"),
    [
        ("**T**ea and *milk*", "<strong>T</strong>ea and <em>milk</em>"),
        (r"\textbf{Tea \emph{hot}} {\it now}", "<strong>Tea <em>hot</em></strong> <em>now</em>"),
        (r"$\textbf{Kettle}$ is 5\% faster", "<strong>Kettle</strong> is 5% faster"),
        ("<b>Tea</b> &amp; `pot`", "<strong>Tea</strong> &amp; <code>pot</code>"),
        ("from $5 to $10 a_b_c", "from $5 to $10 a_b_c"),
        (r"$\kettle{x}$", r'<code class="tex">\kettle{x}</code>'),
        (
            "See https://x.org/a_b_.",
            'See <a href="https://x.org/a_b_" rel="nofollow">https://x.org/a_b_</a>.',
        ),
    ],
)
def test_emphasis_and_links_are_rendered(markup, html):
    assert rendered(markup) == html


@pytest.mark.parametrize(
    ("abstract", "gist"),
    [
        (
            "Tea cools. To fix this, we propose a lid (cf. Fig. 2) after Li et al. Kettles that "
            "keeps 99.5% of the heat. It works.",
            "We propose a lid (cf. Fig. 2) after Li et al. Kettles that keeps 99.5% of the heat.",
        ),
        ("Tea cools. We propose Lid. It keeps heat. It works.", "We propose Lid. It keeps heat."),
        ("Tea <cools>", "Tea &lt;cools&gt;"),
        ("", ""),
    ],
)
def test_the_gist_is_the_sentence_that_says_what_the_paper_does(abstract, gist):
    assert gist_html(paper("", abstract)) == gist


def test_a_formula_is_mathml_also_inside_emphasis():
    [fraction] = tree(r"**at $\frac{a_*}{b_*}$ cost**").xpath("strong/math//mfrac")
    assert fraction.text_content() == "a*b*"


def test_phrases_are_marked_in_any_case_and_number_but_not_inside_words():
    assert rendered("Replay-Buffers, *policies*, replay bufferless", "replay buffer", "policy") == (
        "<mark>Replay-Buffers</mark>, <em><mark>policies</mark></em>, replay bufferless"
    )


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script>",
        "&lt;script&gt;alert(1)&lt;/script&gt;",
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{</math><img src=x onerror=alert(1)>}$",
        r"$\text{&lt;img src=x onerror=alert(1)&gt;}$",
        r"$\nonsense <img src=x onerror=alert(1)>$",
        "[x](javascript:alert(1))",
        'https://x.org/"onclick="alert(1)',
    ],
)
def test_markup_stays_text(markup):
    page = tree(markup)
    assert "alert(1)" in page.text_content()
    assert {one.tag for one in page.iter()} <= TAGS
    assert {name for one in page.iter() for name in one.attrib} <= {"href", "rel", "class"}


def test_a_formula_carries_no_link_or_style_and_defines_no_macro():
    html = rendered(
        r"$\href{javascript:x}{a} \style{position:fixed}{b} \hspace{900em}$"
        r" $\newcommand{\a}{\a\a}\a$"
    )
    assert not re.search("href|style=|900", html)
    assert html.endswith(r"\a</code>")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*"${}*_^<>&`\\ a\ue000\ue100", r"\textbf{", r"\frac", "**", "<b>", "</b>", "&#xe101;"]
        )
    )
)
def test_any_text_gives_balanced_html(pieces):
    lxml.etree.fromstring(f"<p>{rendered(''.join(pieces))}</p>".replace("&nbsp;", " "))


@pytest.mark.acceptance
def test_every_real_abstract_renders_without_raw_markup(icml_papers):
    with_abstract = [one for one in icml_papers if one.abstract]
    assert len(with_abstract) >= 5862
    drawn = as_source = 0
    for one in with_abstract:
        page = lxml.html.fromstring(f"<div>{abstract_html(one, ['language models'])}</div>")
        drawn += len(page.xpath(".//math"))
        as_source += len(page.xpath(".//code[@class='tex']"))
        prose = "".join(page.xpath(".//text()[not(ancestor::math or ancestor::*[@class='tex'])]"))
        assert not re.search(r"\*\*|\\(text|emph|math)|[\ue000-\ue7ff]", prose), one.title
    assert as_source < drawn / 50
