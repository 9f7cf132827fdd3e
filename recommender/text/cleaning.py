"""Cleaning BibTeX fields, text with HTML or TeX in it, and Markdown, to plain Unicode."""

import html
import re
import unicodedata
from html.entities import html5

from ftfy import fix_encoding

from recommender.text.tex import as_script, tex_to_text

# Controls, soft hyphens, zero-width and direction marks, lone surrogates and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_COMBINING = re.compile("[\u0300-\u036f]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WIDE_COLON = re.compile("：(?<=[a-zA-Z0-9].)(?=[a-zA-Z ])")  # left by a Chinese keyboard
# Garbled UTF-8 has two such characters in a row, unless a no-break space has become a space.
_MAY_BE_MOJIBAKE = re.compile(r"[^\0-\x7f](?:[^\0-\x7f]|(?<=[ÂÃ]) )")

_URL = r"https?://[^\s{}]+|\\url\{[^{}]*\}"
_TIE = re.compile(rf"{_URL}|\\.|(?<=[^\s(])(~)")
_TYPED_PUNCTUATION = re.compile(rf"{_URL}|(?<!\S)--[a-z]|(---|--|``|(?<=\S)'')")
_TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”"}
_DOUBLED_ESCAPE = re.compile(r"\\\\(?=[%&#_])")

_ENTITY = re.compile(r"https?://\S+|(&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});)")
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|sc|scp|tt|code|sub|sup|inf|italic|bold|small"
_BLOCK_TAGS = r"p|br|div|ul|ol|li|h[1-6]|inline-formula|tex-math|jats:(?:p|title|sec|list[\w-]*)"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)){0,10}"""
# Only known tags are removed, since abstracts contain "a<b", "<think>" and "<script>" as text.
_TAG = re.compile(
    rf"</?(?:({_BLOCK_TAGS})|{_INLINE_TAGS}|(?:jats|mml):[\w-]+){_ATTRIBUTES}\s*/?>", re.IGNORECASE
)
_SCRIPT_TAG = re.compile(r"<((?:jats:)?(?:sub|sup|inf))>([^<>]{1,20})</\1>", re.IGNORECASE)

_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((https?://[^\s()]+)\)")
MARKDOWN_SPANS = (  # bold, two kinds of italics, and code
    re.compile(r"\*\*\*?(?=[^*])(.{1,400}?)\*\*\*?"),
    re.compile(r"(?<![\w*])\*(?=[^\s*])([^*]{1,300})(?<=\S)\*"),
    re.compile(r"(?<![\w/])__?(?=[^\s_])([^_]{1,200})(?<=\S)__?(?![\w/])"),
    re.compile(r"`([^`']{1,100})`"),
)
# What is left of \emph{...} or 1{,}000 once an author removes the command; not a set's braces.
_BRACED_WORDS = re.compile(r"(?<![\^_])\{(,|(?=[^{}]{0,200}[a-zA-Z]{4})[^{},|]{4,200})\}")
_MAX_ESCAPE_LAYERS = 4


def tidy(text: str) -> str:
    """Text on one line, without invisible characters or ligatures. Nothing is decoded."""
    text = text.replace("\n", " ").replace("\t", " ")  # often all that is not printable
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    elif text.isascii() and "  " not in text:
        return text.strip()
    if not text.isascii():
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = _WIDE_COLON.sub(": ", text).replace("\u2010", "-").replace("\u2011", "-")
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def repair_mojibake(text: str) -> str:
    """Text with "Ã©" as "é". Call it before `tidy`, which removes parts of such sequences."""
    if text.isascii() or not _MAY_BE_MOJIBAKE.search(text):
        return text
    return fix_encoding(text)


def clean_text(text: str) -> str:
    """Plain text from text that may hold HTML and TeX, perhaps escaped more than once."""
    if not text:
        return text
    text = tidy(repair_mojibake(text))
    for _ in range(_MAX_ESCAPE_LAYERS):
        if not _has_markup(text):
            break
        decoded = tidy(_decode_one_layer(text))
        if decoded == text:
            break
        text = decoded
    return text


def clean_bibtex(field: str) -> str:
    """Plain text from a BibTeX field. It is decoded twice, since Zotero escapes TeX on export."""
    if "\\" not in field and "$" not in field and "~" not in field:
        return clean_text(field.replace("{", "").replace("}", ""))
    field = tidy(repair_mojibake(field))
    if "~" in field:
        field = _TIE.sub(lambda match: " " if match[1] else match[0], field)
    return clean_text(tex_to_text(field, braces_group=True))


def without_markdown(text: str) -> str:
    """Clean text without the emphasis and links that submission sites allow."""
    if "](" in text:
        text = _MARKDOWN_LINK.sub(_link_as_text, text)
    if "*" in text or "_" in text or "`" in text:
        for span in MARKDOWN_SPANS:
            text = span.sub(r"\1", text)
        text = tidy(text.replace("**", ""))
    return _BRACED_WORDS.sub(r"\1", text) if "{" in text else text


def markup_of(plain: str, source: str) -> str:
    """The tidied source of `plain`, or "" if the two are the same."""
    source = tidy(source)
    return source if source != plain else ""


def fold(text: str) -> str:
    """Lower case without accents, for comparing."""
    if text.isascii():
        return text.lower()
    return _COMBINING.sub("", unicodedata.normalize("NFKD", text).casefold())


def _has_markup(text: str) -> bool:
    """On an abstract, `in` is many times faster than a regular expression."""
    return (
        "\\" in text
        or "$" in text
        or "<" in text
        or "&" in text
        or "--" in text
        or "``" in text
        or "''" in text
    )


def _decode_one_layer(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_entity_as_text, text)
    if "<" in text:
        text = _SCRIPT_TAG.sub(lambda tag: as_script(tag[2], raised=tag[1][-1] in "pP"), text)
        text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    if "\\" in text or "$" in text:
        text = tex_to_text(_DOUBLED_ESCAPE.sub(r"\\", text), braces_group=False)
    if "--" in text or "``" in text or "''" in text:
        text = _TYPED_PUNCTUATION.sub(lambda match: _TYPOGRAPHY.get(match[1], match[0]), text)
    return text


def _entity_as_text(match: re.Match[str]) -> str:
    entity = match[1]
    if entity is None:  # a URL, where only the ampersand can have been escaped
        return match[0].replace("&amp;", "&").replace("&gt;", ">").replace("&quot;", '"')
    return html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def _link_as_text(match: re.Match[str]) -> str:
    label, url = match.groups()
    return url if label in url else f"{label} ({url})"
