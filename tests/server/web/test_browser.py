import feedparser
import httpx
import pytest
from playwright.sync_api import expect

from recommender import read_library
from tests.support import (
    ABSTRACTS_PATH,
    LIBRARY,
    LIST_PATH,
    eventually,
    invented_papers,
    titles,
)


def upload(page, name, data, button="Rank the papers"):
    page.set_input_files("[type=file]", {"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name=button).click()


def shown_titles(page):
    page.wait_for_selector(".paper")
    return page.locator(".paper .title").all_inner_texts()


@pytest.mark.acceptance
def test_a_real_library_goes_through_list_feed_and_export(real_data, site, serve, browser):
    for path in (LIST_PATH, ABSTRACTS_PATH):
        site.files[path] = (real_data / "icml-site" / path.lstrip("/")).read_bytes()
    service = serve()
    eventually(lambda: service.health() == {"papers": 6628, "sample": False})
    page = browser.new_page()
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    page.goto(service.url)
    upload(page, "mine.bib", (real_data / "exports/language-models.bib").read_bytes())
    expect(page.locator("#report")).to_contain_text("660 entries read")
    page.get_by_role("link", name="Skip this").click()
    new = shown_titles(page)
    for size, papers in [({"width": 375, "height": 667}, 2), ({"width": 1280, "height": 800}, 5)]:
        page.set_viewport_size(size)
        expect(page.locator(".paper").nth(papers - 1)).to_be_in_viewport(ratio=1)

    feed = feedparser.parse(httpx.get(page.get_by_label("RSS address").input_value()).content)
    assert [entry.title for entry in feed.entries] == new

    page.get_by_role("link", name="All", exact=True).click()
    page.wait_for_url("**view=all")
    first_page = shown_titles(page)
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    exported = titles(read_library(download.value.path()).papers)
    page.get_by_role("link", name="Next →").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of")
    assert exported == first_page + shown_titles(page)
    assert exported[:20] == new
    assert not complaints


def test_the_whole_job_works_offline_on_the_sample_without_javascript(serve, browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(serve().url)
    page.get_by_role("button", name="Try the sample library").click()
    assert all(title.startswith("[Invented sample]") for title in shown_titles(page))
    eventually(lambda: page.reload() and "--catalog FILE" in page.inner_text("main"))

    page.get_by_text("More of, less of").click()
    page.get_by_label("A subject").fill("survival analysis")
    page.keyboard.press("Enter")
    expect(page.get_by_text("More: survival analysis")).to_be_visible()
    page.get_by_role("button", name="Done with all").click()
    page.get_by_role("button", name="Show more now").click()
    assert shown_titles(page)

    feed = page.get_by_label("RSS address").input_value()
    page.get_by_role("link", name="Library", exact=True).first.click()
    upload(page, "newer.bib", LIBRARY, "Replace the library")
    expect(page.get_by_text("Your library is updated")).to_be_visible()
    assert page.get_by_label("RSS address").input_value() == feed

    page.get_by_role("link", name="Library", exact=True).click()
    page.get_by_role("link", name="Delete this library").click()
    page.get_by_role("button", name="Delete everything").click()
    expect(page.get_by_text("are deleted")).to_be_visible()
    assert httpx.get(feed).status_code == 404


def test_chips_scroll_on_a_phone_and_the_page_does_not(serve, browser):
    page = browser.new_page(viewport={"width": 375, "height": 667})
    page.goto(serve().url)
    page.get_by_role("button", name="Try the sample library").click()
    page.locator("summary.chip").last.click()
    page.get_by_role("button", name="Off").click()
    expect(page.locator(".level-off")).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_wrong_files_are_explained_and_change_nothing(serve, browser, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_MAX_UPLOAD_MIB", "1")
    page = browser.new_page()
    link = serve().upload(LIBRARY)["links"]["page"]
    for data, message in [
        (b"", "wrong.bib is empty"),
        (b"%PDF-1.7\n", "wrong.bib is damaged"),
        (b" " * 2_000_000, "larger than the limit of 1 MiB"),
    ]:
        page.goto(link)
        page.get_by_role("link", name="Library", exact=True).click()
        upload(page, "wrong.bib", data, "Replace the library")
        expect(page.get_by_text(message)).to_be_visible()
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator("#report")).to_contain_text("3 entries read")


def test_a_refusal_stays_when_the_page_finishes_loading(serve, browser, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_MAX_UPLOAD_MIB", "1")
    page, held = browser.new_page(), []
    page.goto(serve().upload(LIBRARY)["links"]["page"])
    page.route("**/keys.js", lambda route: held.append(route))
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.get_by_role("button", name="Copy")).to_be_visible()  # page.js has run
    upload(page, "large.bib", b" " * 2_000_000, "Replace the library")
    refusal = page.get_by_text("larger than the limit of 1 MiB")
    expect(refusal).to_be_visible()

    page.evaluate("addEventListener('pageshow', () => (window.isShown = true))")
    held[0].continue_()
    eventually(lambda: page.evaluate("window.isShown"))
    assert refusal.is_visible()


def test_the_page_swaps_the_sample_for_real_papers_when_the_download_ends(site, serve, browser):
    site.list_on_site(invented_papers())
    listing, released = site.files[LIST_PATH], []

    def slowly(request):
        eventually(lambda: released)
        request.send_response(200)
        request.end_headers()
        request.wfile.write(listing)

    site.files[LIST_PATH] = slowly
    page = browser.new_page()
    page.goto(serve().upload(LIBRARY)["links"]["page"])
    expect(page.get_by_role("progressbar")).to_be_visible()
    released.append(True)
    expect(page.locator(".paper .title").first).not_to_contain_text("Invented", timeout=60_000)
