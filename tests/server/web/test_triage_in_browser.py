import signal
from pathlib import Path

import feedparser
import httpx
import pytest
from playwright.sync_api import expect

from recommender import read_library
from tests.support import LIBRARY, WIDE_LIBRARY, eventually, lacking, read, titles

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"


@pytest.fixture
def service(instance, serve):
    return serve()


@pytest.fixture
def open_page(browser):
    complaints = []

    def open_page(url, **options):
        page = browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda one: "Content Security" in one.text and complaints.append(one))
        page.goto(url)
        return page

    yield open_page
    assert not complaints


def headings(page):
    return page.locator(".paper .title").all_inner_texts()


def states(page, count):
    return [card.get_attribute("data-state") for card in page.locator(".paper").all()[:count]]


def stored_marks(library):
    headers = {"Authorization": f"Bearer {library['token']}"}
    found = httpx.get(library["links"]["library"] + "/reading-list", headers=headers).json()
    return [(paper["mark"]["state"], paper["mark"]["note"]) for paper in found["items"]]


def expect_said(page, words):
    """A change is announced once the server has stored it."""
    expect(page.locator("#announcer")).to_contain_text(words)


def show_all(page):
    page.goto(page.url + "?view=all")
    return page


def export(page):
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name="Download").click()


def press(page, keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.acceptance
def test_the_first_minute_by_drop_paste_or_topics(service, open_page):
    page = open_page(service.url, timezone_id="Asia/Tokyo")
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'a')); return d }",
        LIBRARY.decode(),
    )
    page.dispatch_event(".box", "drop", {"dataTransfer": files})
    page.keyboard.press("Enter")
    link = page.get_by_label("Owner link", exact=True).input_value()
    page.get_by_role("radio", name="More").last.check()
    page.get_by_role("button", name="Show my papers").click()
    expect(page.locator(".chip.level-more")).to_have_count(1)
    expect(page.locator("#feed")).to_contain_text("07:00 JST")
    assert headings(open_page(link)) == headings(page)

    page.goto(service.url)
    box = page.get_by_label("paste what you have")
    box.fill("@misc{untitled,}")
    page.get_by_role("button", name="Rank the papers").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    expect(box).to_have_value("@misc{untitled,}")
    box.fill(LIBRARY.decode())
    page.get_by_role("button", name="Rank the papers").click()
    expect(page.locator("#report")).to_contain_text("3 entries read")

    page.goto(service.url)
    box.fill("survival analysis")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".paper .title").first).to_contain_text("Survival")


def test_a_visit_by_keyboard_ends_with_done_and_u_takes_that_back(service, open_page):
    page = open_page(service.upload(WIDE_LIBRARY)["links"]["page"])
    before = headings(page)
    press(page, "jsjx")
    expect(page.get_by_role("link", name="New 18")).to_be_visible()
    press(page, ["j"] * 19 + ["Enter"])
    expect(page.get_by_text("You cleared 18 papers")).to_be_visible()
    press(page, "u")
    expect(page.locator(".paper")).to_have_count(18)
    assert headings(page) == before[2:]

    press(page, "j")
    page.get_by_text("More of, less of").press("Enter")
    page.keyboard.type("survival analysis\n")
    expect(page.get_by_text("More: survival analysis")).to_be_visible()
    expect(page.locator(".paper:not([data-state=''])")).to_have_count(0)


@pytest.mark.parametrize("path", ["", "/reading-list", "/search?q=learning"])
def test_a_notes_letters_are_never_commands_and_u_stays_with_its_paper(service, open_page, path):
    library = service.upload(WIDE_LIBRARY)
    page = open_page(library["links"]["page"])
    address = page.url
    press(page, "jxjs")
    expect_said(page, "Saved")
    page.goto(address + path)
    press(page, [*"nsxrju", "Escape"])
    expect_said(page, "note is kept")
    assert ("saved", "sxrju") in stored_marks(library)
    press(page, "u")
    expect_said(page, "Your note stays")
    assert len(stored_marks(library)) == 1


def test_keys_pressed_while_the_page_turns_act_on_the_new_page(service, open_page):
    library = service.upload(WIDE_LIBRARY)
    page, held = show_all(open_page(library["links"]["page"])), []
    page.route("**page=2*", lambda route: held.append(route), times=1)
    page.locator(".paper").last.focus()
    press(page, [*"jsjnhi", "Escape"])
    eventually(lambda: page.title() and held)
    held[0].continue_()
    expect_said(page, "note is kept")
    assert states(page, 3) == ["saved", "saved", ""]
    assert stored_marks(library) == [("saved", "hi"), ("saved", "")]

    press(page, "m")
    page.wait_for_url("**/papers/*")
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("Page 2")
    expect(page.locator(".paper").nth(1)).to_be_focused()


def test_a_note_typed_while_the_server_is_down_outlasts_the_tab(service, open_page):
    library = service.upload(WIDE_LIBRARY)
    page = open_page(library["links"]["page"], viewport={"width": 375, "height": 667})
    address = page.url
    page.route("**/mark", lambda route: route.abort())
    press(page, [*"nkettles", "Escape"])
    expect(page.locator("#toast")).to_contain_text("This browser keeps your note")
    toast, save = (page.locator(one).first.bounding_box() for one in ("#toast", ".marks"))
    assert toast["x"] + toast["width"] <= save["x"]

    page.goto("about:blank")
    page.close()
    page.context.new_page().goto(f"{address}/about")
    eventually(lambda: stored_marks(library) == [("saved", "kettles")], seconds=20)


def test_without_a_script_a_refused_note_is_shown_again(service, open_page):
    page = open_page(service.upload(LIBRARY)["links"]["page"], java_script_enabled=False)
    note = "kettles " * 10_000
    page.get_by_text("Details").first.click()
    page.get_by_label("Your note", exact=True).first.fill(note)
    page.get_by_role("button", name="Keep note").first.click()
    expect(page.get_by_label("not stored yet")).to_have_value(note)


def test_triage_by_keyboard_moves_nothing_and_can_be_undone(service, open_page):
    page = show_all(open_page(service.upload(WIDE_LIBRARY)["links"]["page"]))
    before, height = headings(page), page.evaluate("document.body.scrollHeight")
    press(page, "jsjxjrjx")
    press(page, "u")
    expect_said(page, "Undone")
    assert states(page, 4) == ["saved", "dismissed", "read", ""]
    assert page.evaluate("document.body.scrollHeight") == height
    press(page, "k")
    expect(page.locator(".paper").nth(2)).to_be_focused()

    page.reload()
    assert (headings(page), states(page, 4)) == (before, ["saved", "dismissed", "read", ""])
    page.get_by_role("link", name="Rank again").click()
    expect(page.get_by_text("57 papers")).to_be_visible()

    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Not for me")
    press(page, ["Escape", "/"])
    expect(page.get_by_label("Search all papers")).to_be_focused()
    page.keyboard.type("survival\n")
    expect(page.locator(".paper mark").first).to_have_text("survival", ignore_case=True)


def test_a_mark_is_undone_after_the_page_has_turned(service, open_page):
    page = show_all(open_page(service.upload(WIDE_LIBRARY)["links"]["page"]))
    last = headings(page)[-1]
    page.locator(".paper").last.focus()
    press(page, "xj")
    expect(page.locator(".pager")).to_contain_text("Page 2")
    press(page, "u")
    expect_said(page, f"Undone: {last}")
    page.get_by_role("link", name="All", exact=True).click()
    expect(page.get_by_text("60 papers")).to_be_visible()


@pytest.mark.parametrize("way_out", ["save", "save without a script", "leave"])
@pytest.mark.acceptance
def test_a_note_is_kept_however_its_writing_ends(service, open_page, way_out):
    library = service.upload(LIBRARY)
    page = open_page(library["links"]["page"], java_script_enabled="script" not in way_out)
    page.locator(".paper .title a").first.click()
    page.wait_for_url("**/papers/*")
    page.get_by_label("Your note", exact=True).first.press_sequentially("kettles")
    if way_out == "leave":
        page.goto(service.url)
    else:
        page.get_by_role("button", name="Save").first.click(delay=300)

    eventually(lambda: stored_marks(library) == [("saved", "kettles")], seconds=20)


def test_a_mark_that_cannot_be_stored_is_shown_as_such(service, open_page):
    page = open_page(service.upload(WIDE_LIBRARY)["links"]["page"])
    service.stop()
    press(page, "js")
    expect(page.locator("#toast")).to_contain_text("not stored")
    expect(page.locator(".paper").first).to_have_attribute("data-state", "")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="it freezes a process by signal")
def test_marks_wait_for_a_frozen_server_and_so_does_the_export(service, open_page):
    library = service.upload(WIDE_LIBRARY)
    page = show_all(open_page(library["links"]["page"]))
    before, warnings = headings(page), []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    service.process.send_signal(signal.SIGSTOP)
    press(page, "jsjsjsjsjx")
    expect(page.get_by_text("Not stored yet…")).to_have_count(5)
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Reading list").click()
    export(page)
    expect(page.locator("#toast")).to_contain_text("5 changes are not stored")
    assert warnings == ["beforeunload"]

    with page.expect_download() as download:
        service.process.send_signal(signal.SIGCONT)
    expect(page.get_by_text("Not stored").filter(visible=True)).to_have_count(0)
    assert stored_marks(library) == [("saved", "")] * 4
    assert titles(read_library(download.value.path()).papers)[:24] == before[:4] + before[5:]


def test_a_click_or_key_acts_once_and_on_the_paper_meant(service, open_page):
    library = service.upload(WIDE_LIBRARY)
    page = open_page(library["links"]["page"])
    page.get_by_role("button", name="Save").first.dblclick()
    press(page, "jr")
    expect_said(page, "Marked read")
    page.route("**/mark", lambda route: route.abort(), times=1)
    press(page, "u")
    expect(page.locator(".paper .progress").nth(1)).to_have_text("Not stored")
    press(page, "u")
    expect_said(page, "Undone")
    assert states(page, 2) == ["saved", ""]

    page.reload()
    page.locator(".paper .title a").nth(2).click()
    press(page, "x")
    expect_said(page, "Not for me")
    page.go_back()
    expect(page.locator(".paper").nth(2)).to_have_attribute("data-state", "dismissed")

    page.go_forward()
    page.locator(".paper").last.focus()
    press(page, "j")
    expect(page.locator(".pager")).to_contain_text("Page 2")
    press(page, "r")
    expect_said(page, "Marked read")
    assert states(page, 2) == ["dismissed", "read"]


def test_a_failed_undo_does_not_bring_back_a_mark_undone_since(service, open_page):
    library = service.upload(WIDE_LIBRARY)
    page = open_page(library["links"]["page"])
    first, held = headings(page)[0], []
    press(page, "jxjsr")
    expect_said(page, "Marked read")
    page.route("**/mark", lambda route: held.append(route), times=1)
    press(page, "uu")
    eventually(lambda: page.title() and held)  # Playwright runs handlers only during its calls
    held[0].abort()
    expect_said(page, "Undone")

    press(page, "u")
    expect_said(page, f"Undone: {first}")
    assert states(page, 2) == ["", ""]
    assert stored_marks(library) == []


def test_a_note_survives_a_reload_and_a_stale_tab(service, open_page):
    library = service.upload(LIBRARY)
    page = open_page(library["links"]["page"])
    page.locator(".paper .title a").first.click()
    page.wait_for_load_state()
    stale = page.context.new_page()
    stale.route("**/marks?*", lambda route: route.abort())
    stale.goto(page.url)

    page.get_by_label("Your note", exact=True).first.press_sequentially("\n  one  two")
    page.reload()
    expect(page.get_by_label("Your note", exact=True).first).to_have_value("\n  one  two")
    eventually(lambda: stored_marks(library) == [("saved", "\n  one  two")], seconds=20)

    stale.get_by_label("Your note", exact=True).first.fill("three")
    stale.get_by_role("button", name="Keep note").first.click()
    expect(stale.locator("#toast")).to_contain_text("changed elsewhere")
    expect(stale.get_by_label("Your note", exact=True).first).to_have_value("\n  one  two\n\nthree")
    assert stored_marks(library) == [("saved", "\n  one  two\n\nthree")]


def test_pages_fit_a_phone_with_large_text(service, open_page):
    link = service.upload(WIDE_LIBRARY)["links"]["page"]
    page = open_page(link, viewport={"width": 360, "height": 700})
    library = page.url
    press(page, "js")
    expect_said(page, "Saved")
    for path in ("", "/reading-list", "/search?q=graph", "/about", "/lists/new"):
        page.goto(library + path)
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_triage_without_a_script_keeps_the_order_and_the_place(service, open_page):
    page = open_page(service.upload(WIDE_LIBRARY)["links"]["page"], java_script_enabled=False)
    before, card = headings(page), page.locator(".paper").nth(12)
    for pressed in ("true", "false"):
        card.get_by_role("button", name="Not for me").click()
        expect(card.get_by_role("button", name="Not for me")).to_have_attribute(
            "aria-pressed", pressed
        )
        expect(card).to_be_in_viewport()
        assert headings(page) == before


def test_a_second_list_has_its_own_feed_and_export(service, open_page):
    page = open_page(service.upload(LIBRARY)["links"]["page"])
    first_feed = page.get_by_label("RSS address").input_value()
    page.locator("#more > summary").click()
    page.get_by_role("link", name="Add a list").click()
    page.get_by_label("Name").fill("Graphs")
    page.get_by_label("Must mention").fill("graph")
    page.get_by_text("More options").click()
    page.get_by_label("Time", exact=True).fill("18:30")
    page.get_by_label("Also send").check()
    page.get_by_role("button", name="Make the list").click()
    expect(page.locator("#feed")).to_contain_text("18:30")
    address = page.get_by_label("RSS address").input_value()
    feed = feedparser.parse(httpx.get(address).content)
    assert address != first_feed
    assert "Graphs" in feed.feed.title
    assert titles(feed.entries) == headings(page)
    show_all(page)
    with page.expect_download() as download:
        export(page)
    assert titles(read_library(download.value.path()).papers) == headings(page)

    page.get_by_role("link", name="Library", exact=True).click()
    page.get_by_role("button", name="Make a list of it").first.click()
    expect(page.get_by_role("navigation", name="Your lists").get_by_role("link")).to_have_count(3)


def test_a_saved_paper_takes_a_note_and_its_bibtex_is_copied(service, open_page):
    link = service.upload(LIBRARY)["links"]["page"]
    page = open_page(link, permissions=["clipboard-read", "clipboard-write"])
    title, note = headings(page)[0], "</textarea><img src=x onerror=alert(1)> sx"
    page.get_by_role("button", name="Save").first.click()
    expect_said(page, "Saved")
    page.get_by_role("link", name="Reading list").click()
    page.wait_for_url("**/reading-list")  # until its scripts have run, the form is sent as a page
    page.get_by_text("Details").click()
    page.get_by_label("Your note", exact=True).first.press_sequentially(note)
    page.get_by_role("button", name="Keep note").first.click()
    expect_said(page, "note is kept")
    page.reload()
    expect(page.get_by_label("Your note", exact=True).first).to_have_value(note)

    page.get_by_text("Details").click()
    page.get_by_role("link", name="BibTeX").click()
    expect_said(page, "copied")
    assert titles(read(page.evaluate("navigator.clipboard.readText()")).papers) == [title]
    with page.expect_download() as download:
        export(page)
    assert "onerror" in download.value.path().read_text()


def test_every_page_is_accessible_and_fits_in_light_and_dark(service, open_page):
    if not AXE.exists():
        lacking("axe-core is not installed; `make node-tools` does that")
    page = open_page(service.upload(WIDE_LIBRARY + b"@misc{untitled,}")["links"]["page"])
    library = page.url
    edit = page.locator(".choices a").first.get_attribute("href")
    press(page, "jsjx")
    expect_said(page, "Not for me")
    paper = page.locator(".paper").first.get_attribute("id").removeprefix("paper-")
    ranked = page.url
    own = [
        "?view=all",
        "/welcome",
        "/versions",
        "/related",
        "/about",
        "/delete",
        "/plugin",
        "/zotero",
        "/lists/new",
        "/reading-list",
        "/search?q=graph",
        f"/papers/{paper}",
    ]
    page.goto(f"{library}/reading-list")
    page.get_by_text("Share", exact=True).click()
    page.get_by_role("button", name="Make the link").click()
    link = page.locator("#shared-link").input_value().removeprefix(service.url)
    shared = ["/", "/nowhere", "/sources", f"/papers/{paper}", link]
    shared.append(edit.replace("/edit", "/recipients"))
    for url in [ranked, *(library + one for one in own), *(service.url + one for one in shared)]:
        page.goto(url)
        if url == ranked:
            page.get_by_text("Details").first.click()
            page.get_by_text("Follow", exact=True).click()
        page.evaluate(AXE.read_text(encoding="utf-8"))
        for width, scheme in [(1280, "light"), (375, "dark")]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            assert [(one["id"], one["nodes"][0]["html"]) for one in found] == [], url
            assert page.evaluate("document.documentElement.scrollWidth") <= width, url


def test_the_first_screen_has_five_papers_and_a_phones_has_two(service, open_page):
    page = open_page(service.upload(WIDE_LIBRARY)["links"]["page"])
    for size, papers in [({"width": 375, "height": 740}, 2), ({"width": 1280, "height": 800}, 5)]:
        page.set_viewport_size(size)
        expect(page.locator(".paper").nth(papers - 1)).to_be_in_viewport(ratio=1)
    reasons = page.locator(".reasons").first
    expect(reasons).to_be_hidden()
    press(page, "jo")
    expect(reasons).to_be_visible()
