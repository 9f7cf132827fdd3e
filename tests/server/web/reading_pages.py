"""Reading a page's HTML as its user sees it, and pressing its buttons."""

import html
import re


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def titles_on(page):
    return [text_of(title) for title in re.findall(r'class="title"[^>]*>(.*?)</h\d>', page)]


def badged(page, badge):
    cards = page.split("<article")[1:]
    return [titles_on(card)[0] for card in cards if f">{badge}</span>" in card]


def link_on(page, label):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>{label}', page)[1])


def press(client, page, label, near="", **typed):
    """Send the first form that has this button and the text `near`. Returns the next page."""
    button = re.compile(rf"<button([^>]*)>{re.escape(label)}</button>")
    forms = re.findall(r"<form.*?</form>", page, re.DOTALL)
    form = next(one for one in forms if button.search(one) and near in one)
    tags = [*re.findall(r'<input type="hidden"[^>]*>', form), button.search(form)[1]]
    named = (re.search(r'name="([^"]+)" value="([^"]*)"', tag) for tag in tags)
    fields = {field[1]: html.unescape(field[2]) for field in named if field}
    action = html.unescape(re.search(r'action="([^"]+)"', form)[1])
    return client.post(action, data=fields | typed, follow_redirects=True).text
