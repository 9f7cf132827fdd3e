"""Abstracts saved as text: one to a paragraph, under headings, with no titles."""

import re
import textwrap

from recommender.paper import UNTITLED_MARK, Paper
from recommender.text.cleaning import clean_text, without_markdown

_MIN_ABSTRACT_LENGTH = 150  # characters; a heading or a line of navigation is shorter
_MAX_WRAPPED_LINE = 200
_LABEL_LENGTH = 110

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_CONTRIBUTION = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|develop|study|show|argue|prove)\b"
)


def read_abstract_page(text: str) -> list[Paper]:
    abstracts = (without_markdown(clean_text(paragraph)) for paragraph in _paragraphs(text))
    return [
        Paper(title=UNTITLED_MARK + _label(abstract), abstract=abstract)
        for abstract in abstracts
        if len(abstract) >= _MIN_ABSTRACT_LENGTH
    ]


def _paragraphs(text: str) -> list[str]:
    """Split at blank lines, and at every line end where the lines are not wrapped."""
    paragraphs: list[str] = []
    for block in re.split(r"\n\s*\n", text):
        lines = block.split("\n")
        paragraphs += lines if max(map(len, lines)) > _MAX_WRAPPED_LINE else [block]
    return paragraphs


def _label(abstract: str) -> str:
    """Shorten the sentence that starts at “we propose” or the like, or else the first one."""
    found = _CONTRIBUTION.search(abstract)
    sentence = _SENTENCE_END.split(abstract[found.start() if found else 0 :], maxsplit=1)[0]
    label = textwrap.shorten(sentence, _LABEL_LENGTH, placeholder="…")
    if len(label) < _LABEL_LENGTH // 4:  # a script that has no spaces to break at
        label = abstract[: _LABEL_LENGTH - 1] + "…"
    return label[0].upper() + label[1:]
