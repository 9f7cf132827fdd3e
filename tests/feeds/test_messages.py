import re
from dataclasses import replace

import lxml.html
import pytest

from feeds.messages import Message, write_chat, write_html, write_text
from tests.support import hits_of, paper

HOSTILE = paper(
    "<!channel> @everyone <@U1> *a* _b_ `c` ~d~ [e](https://evil.example) :tada: <img src=x>",
    "We show that a<b and <script> stay text.",
    "Osa <b>Tarnwick",
    url="https://example.org/a?b=1&c=@here)",
    pdf_url="javascript:alert(1)",
)
MANY = hits_of(
    *(paper(f"Kettle {n} " + "茶 " * 20, url=f"https://example.org/{n}") for n in range(40))
)


def test_in_mail_a_papers_text_stays_text_and_nothing_is_loaded():
    digest = Message("<i>Mine", hits_of(HOSTILE))
    page = lxml.html.fromstring(write_html(digest))
    assert not page.xpath("//img | //script | //link | //b | //i | //*[@src]")
    assert page.xpath("//a/@href") == [HOSTILE.url]
    for text in (page.text_content(), write_text(digest)):
        assert HOSTILE.title in text
        assert "Shared phrases: replay buffers." in text


def test_in_chat_a_title_cannot_become_a_mention_or_markup():
    text, _ = write_chat(Message("", hits_of(HOSTILE)), 2000)
    assert "＠everyone" in text
    assert not re.search(r"[@<>*_`~\[\]]|:tada|https://evil", text)
    assert text.endswith("https://example.org/a?b=1&c=%40here%29")


@pytest.mark.parametrize("limit", [300, 1000, 2000, 5000, 8000])
def test_chat_fits_its_limit_with_whole_links_and_counts_its_papers(limit):
    text, count = write_chat(Message("", MANY, links={"All": "https://example.org/all"}), limit)
    assert len(text.encode()) <= limit
    assert count
    shown = re.findall(r"^https://example.org/(\d+)$", text, re.MULTILINE)
    assert shown == [str(n) for n in range(count)]
    assert text.endswith("/all")


def test_chat_names_the_interest_or_else_the_shared_phrases():
    for interest, reason in (("tea", "(For “tea”)"), ("", "(replay buffers)")):
        assert reason in write_chat(Message("", [replace(MANY[0], interest=interest)]), 2000)[0]


def test_where_not_even_one_link_fits_chat_has_the_start_of_the_title():
    assert write_chat(Message("", MANY), 18) == ("• Kettle 0 茶 ", 1)
