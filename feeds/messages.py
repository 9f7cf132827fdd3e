"""An edition as a message: HTML and plain text for mail, and a short form for chat."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from feeds.rendering import byline, paper_url, render
from recommender.hit import Hit
from recommender.text.cleaning import tidy

_MAX_SUBJECT = 60  # Zulip's limit, and about what a phone shows
_MAX_CHAT_TITLE = 200
_MAX_ABSTRACTS = 25  # Gmail clips a mail at 102 kB
# What some chat service reads as a mention, markup, an emoji, an entity or a link.
_CHAT_SYNTAX = re.compile(r"[@#<>*_~`|$\\\[\]]|:(?=\S)|&(?=\w+;)")
_TO_FULL_WIDTH = 0xFEE0


@dataclass(frozen=True)
class Message:
    name: str  # of the list, or empty
    hits: Sequence[Hit]
    intro: str = ""
    links: Mapping[str, str] = field(default_factory=dict)  # by label; chat shows the first
    actions: Callable[[str], Mapping[str, str]] = lambda _: {}  # a paper's links, from its id

    @property
    def subject(self) -> str:
        count = f"{len(self.hits)} new {'paper' if len(self.hits) == 1 else 'papers'}"
        parts = ("bibscout", count if self.hits else "", tidy(self.name))
        return _shorten(" · ".join(filter(None, parts)), _MAX_SUBJECT)


def write_html(message: Message) -> str:
    return render("mail.html", message=message, max_abstracts=_MAX_ABSTRACTS)


def write_text(message: Message) -> str:
    def labelled(links: Mapping[str, str]) -> list[str]:
        return [f"{label}: {url}" for label, url in links.items()]

    blocks = [[message.intro]]
    for hit in message.hits:
        paper = hit.paper
        about = [tidy(paper.title), byline(paper), *hit.sentences(), paper_url(paper)]
        blocks.append(about + labelled(message.actions(paper.id)))
    blocks.append(labelled(message.links))
    return "\n\n".join("\n".join(filter(None, lines)) for lines in blocks).strip()


def write_chat(message: Message, max_bytes: int) -> tuple[str, int]:
    """The text, and how many of the papers fit in it. The others need another message.

    Bytes are the strictest of the ways in which services count.
    """
    intro = [chat_text(message.intro)] if message.intro else []
    footer = [f"{label}: {_chat_url(url)}" for label, url in message.links.items()][:1]
    papers = list(map(_chat_paper, message.hits))
    for count in range(len(papers), 0, -1):
        text = "\n\n".join([*intro, *papers[:count], *footer])
        if len(text.encode()) <= max_bytes:
            return text, count

    text = "\n\n".join(papers[:1] or [*intro, *footer])
    return text.encode()[:max_bytes].decode(errors="ignore"), len(papers[:1])


def chat_text(text: str) -> str:
    """Replace syntax with its full-width look-alike, since services share no way to escape it."""
    return _CHAT_SYNTAX.sub(lambda match: chr(ord(match[0]) + _TO_FULL_WIDTH), tidy(text))


def _chat_paper(hit: Hit) -> str:
    title = chat_text(_shorten(hit.paper.title, _MAX_CHAT_TITLE))
    reason = f"For “{hit.interest}”" if hit.interest else " · ".join(hit.reasons.phrases)
    lines = (f"• {title}", reason and f"({chat_text(reason)})", _chat_url(paper_url(hit.paper)))
    return "\n".join(filter(None, lines))


def _chat_url(url: str) -> str:
    return quote(url, safe=":/?=&%#+,;")


def _shorten(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1].rstrip() + "…"
