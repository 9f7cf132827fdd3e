"""An abstract as HTML, with its emphasis, links, formulas and matching phrases.

Emphasis and formulas are first swapped for private characters. What is left is cleaned as any
text is and escaped, so the only tags in the result are the ones written here.
"""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from recommender.paper import Paper
from recommender.search.spelling import Phrase, spans_of
from recommender.text.cleaning import MARKDOWN_SPANS, clean_text, without_markdown
from recommender.text.tex import replace_formulas

_OPEN = {"strong": "\ue000", "em": "\ue001", "code": "\ue002", "u": "\ue003"}
_CLOSE = "\ue004"
_FIRST_FORMULA = 0xE100
_MOST_FORMULAS = 0x700
_PRIVATE = re.compile("([\ue000-\ue7ff])")
_TAG_OF_PLACEHOLDER = {placeholder: tag for tag, placeholder in _OPEN.items()}

_TAGS = {
    **dict.fromkeys(["textbf", "bf", "bfseries", "b", "strong"], "strong"),
    **dict.fromkeys(["textit", "emph", "textsl", "it", "em", "i"], "em"),
    **dict.fromkeys(["texttt", "tt", "code"], "code"),
    **dict.fromkeys(["underline", "u"], "u"),
}
_NAMES = "|".join(_TAGS)
_BRACED = r"((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)"
_TEX_EMPHASIS = re.compile(rf"(?:\\+(?!.\b)({_NAMES}) ?\{{|\{{\\(?!.\b)({_NAMES})\b ?){_BRACED}\}}")
_HTML_EMPHASIS = re.compile(r"<(b|strong|i|em|u|code)>(.{1,500}?)</\1>", re.IGNORECASE)
# Submission sites only know TeX between dollars, so authors write $\textbf{Name}$ for plain text.
_TEXT_COMMAND = r"\\(?:text[a-z]*+(?<!style)|emph|underline(?= ?\{\\text))"
_ONLY_TEXT = re.compile(rf"{_TEXT_COMMAND}(?:(?:{_TEXT_COMMAND}|\\[%&_#]|[^\\^_])*\}})?")
_CLAUSE = re.compile(r"(?: [a-z]{2,}\b){4}")  # caught between dollars that do not pair
_DOUBLED_BACKSLASH = re.compile(r"\\\\(?=[a-zA-Z]{2}|[%{}&#_])")
_ADDRESS = re.compile(r"(https?://[\w.~:/?#@!$&*+,;=%-]*[\w/=#-])")
_NESTING = 3

_SHORTEST_GIST = 60
_SENTENCE_BREAK = re.compile(
    r"(?<=[.?!])(?<!\bal\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\b[A-Za-z]\.)\s+(?![a-z0-9(])|(?<=[。？！])"
)
_CONTRIBUTION = re.compile(
    r"\b(?:we|(?:this|our) (?:paper|work|study|article)) (?:\w+ )?"
    r"(?:propose|introduce|present|develop|show|prove|study|investigate|report|describe)",
    re.IGNORECASE,
)
# "To address this, we propose X" stands alone only as "We propose X".
_LEAD_IN = re.compile(
    r"(?:To|In|As|Here|Towards?|Motivated|Inspired|Building|Based|Thus|Therefore|Hence|Guided|Leveraging)\b"
    r"[^,\ue000-\ue004]{0,90}, we\b"
)


def abstract_html(paper: Paper, phrases: Iterable[str] = ()) -> Markup:
    text, formulas = _text_and_formulas(paper)
    return _html(text, formulas, tuple(phrases))


def gist_html(paper: Paper, phrases: Iterable[str] = ()) -> Markup:
    """One sentence of the abstract: the first that says what the paper does, or else the first."""
    text, formulas = _text_and_formulas(paper)
    sentences = _SENTENCE_BREAK.split(text)
    start = next((place for place, one in enumerate(sentences) if _CONTRIBUTION.search(one)), 0)
    # "We propose Kettle." says nothing without the sentence after it.
    length = 2 if len(sentences[start]) < _SHORTEST_GIST else 1
    sentence = " ".join(sentences[start : start + length])
    if lead_in := _LEAD_IN.match(sentence):
        sentence = "We" + sentence[lead_in.end() :]
    return _html(sentence, formulas, tuple(phrases))


def _text_and_formulas(paper: Paper) -> tuple[str, tuple[str, ...]]:
    return _prepared(paper.markup) if paper.markup else (_without_placeholders(paper.abstract), ())


@lru_cache(maxsize=512)  # a page that is ranked again has mostly the same papers
def _html(text: str, formulas: tuple[str, ...], phrases: tuple[str, ...]) -> Markup:
    return Markup("".join(_pieces(text, formulas, list(map(Phrase, phrases)))))


def _without_placeholders(text: str) -> str:
    return _PRIVATE.sub("", text)


@lru_cache(maxsize=1024)
def _prepared(markup: str) -> tuple[str, tuple[str, ...]]:
    """Plain text with placeholders for tags and formulas, and the HTML of those formulas."""
    formulas: list[str] = []

    def extract(formula: str) -> str:
        if _ONLY_TEXT.fullmatch(formula) or _CLAUSE.search(re.sub(r"\{[^{}]*\}", "", formula)):
            return formula
        if len(formulas) == _MOST_FORMULAS:
            return f"${formula}$"
        formulas.append(mathml(formula) or f'<code class="tex">{escape(formula)}</code>')
        return chr(_FIRST_FORMULA + len(formulas) - 1)

    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), markup)
    text = replace_formulas(_DOUBLED_BACKSLASH.sub(r"\\", _without_placeholders(text)), extract)
    for _ in range(_NESTING):
        text = _TEX_EMPHASIS.sub(
            lambda match: _wrapped(_TAGS[match[1] or match[2]], match[3]), text
        )
        text = _HTML_EMPHASIS.sub(lambda match: _wrapped(_TAGS[match[1].lower()], match[2]), text)
    text = clean_text(text)
    for span, tag in zip(MARKDOWN_SPANS, ("strong", "em", "em", "code"), strict=True):
        text = span.sub(_wrapped(tag, r"\1"), text)
    return without_markdown(text), tuple(formulas)


def _wrapped(tag: str, text: str) -> str:
    return f"{_OPEN[tag]}{text}{_CLOSE}"


def _pieces(text: str, formulas: tuple[str, ...], phrases: list[Phrase]) -> Iterator[str]:
    open_tags: list[str] = []
    for place, piece in enumerate(_PRIVATE.split(text)):
        if place % 2 == 0:
            yield from _linked(piece, phrases)
        elif piece in _TAG_OF_PLACEHOLDER:
            open_tags.append(_TAG_OF_PLACEHOLDER[piece])
            yield f"<{open_tags[-1]}>"
        elif piece == _CLOSE and open_tags:
            yield f"</{open_tags.pop()}>"
        elif 0 <= (number := ord(piece) - _FIRST_FORMULA) < len(formulas):
            yield formulas[number]
    yield from (f"</{tag}>" for tag in reversed(open_tags))


def _linked(text: str, phrases: list[Phrase]) -> Iterator[str]:
    for place, piece in enumerate(_ADDRESS.split(text)):
        if place % 2:
            yield f'<a href="{escape(piece)}" rel="nofollow">{escape(piece)}</a>'
            continue
        written = 0
        for start, end in spans_of(phrases, piece):
            yield f"{escape(piece[written:start])}<mark>{escape(piece[start:end])}</mark>"
            written = end
        yield escape(piece[written:])


_MATH_TAGS = set(
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mstyle mtable mtr mtd menclose mpadded mphantom".split()
)
_MATH_ATTRIBUTES = set(
    "accent fence form largeop linethickness lspace mathvariant maxsize minsize movablelimits "
    "rspace stretchy width".split()
)
# A word or a short length, so that a formula cannot push the page apart.
_HARMLESS_VALUE = re.compile(r"[a-z-]{1,30}|0|[0-2](\.\d{1,4})?em")
_DEFINITION = re.compile(r"\\(?:def|let|Declare|(?:re)?new(?:command|environment))")
_UNKNOWN_COMMAND = re.compile(r"\\[a-zA-Z]")
# What authors use from packages that the converter lacks.
_SYNONYMS = {
    "bm": "boldsymbol", "mathbbm": "mathbb", "mathds": "mathbb", "emph": "textit",
    "textsc": "text", "textnormal": "text", "nicefrac": "frac", "ensuremath": "", "xspace": "",
    "eps": "varepsilon", "symbf": "mathbf", "symbfit": "boldsymbol",
}  # fmt: skip
_COMMAND = re.compile(r"\\([a-zA-Z]+)")


def _harmless(_tag: str, _name: str, value: str) -> str | None:
    return value if _HARMLESS_VALUE.fullmatch(value) else None


_CLEANER = nh3.Cleaner(
    tags=_MATH_TAGS, attributes={"*": _MATH_ATTRIBUTES}, attribute_filter=_harmless
)


@lru_cache(maxsize=4096)
def mathml(formula: str) -> str | None:
    """None if the formula cannot be drawn."""
    if _DEFINITION.search(formula):  # macros can expand without bound
        return None
    try:
        root = convert_to_element(_COMMAND.sub(_known_name, formula))
        for element in root.iter():
            # The converter's own serialiser would unescape this text into markup.
            element.text = html.unescape(element.text or "")
            if element.tag == "mi" and re.fullmatch("[a-z]{2,}", element.text):
                element.tag = "mo"  # such as log, which would otherwise touch its argument
                element.attrib.update(lspace="0", rspace="0.17em")
        source = tostring(root, encoding="unicode")
    except Exception:  # the converter has no one type of error
        return None
    if _UNKNOWN_COMMAND.search(source) or not "".join(root.itertext()).strip():
        return None
    return _CLEANER.clean(source)


def _known_name(command: re.Match[str]) -> str:
    name = _SYNONYMS.get(command[1], command[1])
    return name and f"\\{name}"
