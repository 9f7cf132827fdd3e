"""The overview of a conference and its map: page, API and cache."""

import re
from dataclasses import replace
from html import unescape
from itertools import combinations

import pytest
from playwright.sync_api import expect

from recommender.conference.map import PaperMap
from server.services.refreshing import load_source
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY, invented_papers, schedule_rows

PAPERS = invented_papers()


@pytest.fixture
def owner(client, site, instance):
    site.list_rows(schedule_rows(PAPERS))
    load_source(instance, "icml-2026")
    return Owner(client)


def ids(papers):
    return [paper["id"] for paper in papers]


def ready_map(owner, instance):
    owner.get("/overview/map")
    instance.make_maps()
    found = owner.get("/overview/map")
    assert found["status"] == "ready"
    return found["regions"]


def test_the_overview_agrees_with_the_list(owner):
    owner.mark(owner.papers()[0], state="saved")
    owner.mark(owner.papers()[0], state="dismissed")
    ranked, overview = owner.papers(), owner.get("/overview")
    good = [paper for paper in ranked if paper["strength"] != "weak"]
    assert (overview["conference"], overview["papers"], overview["saved"]) == ("ICML 2026", 60, 1)
    assert overview["strong"] == sum(paper["strength"] == "strong" for paper in ranked)
    assert overview["strong"] + overview["fair"] == len(good) < len(ranked)
    assert ids(owner.papers("/overview/papers")) == ids(good)
    for section in overview["interests"]:
        own = ids(paper for paper in good if paper["interest"] == section["name"])
        assert (ids(section["items"]), section["total"]) == (own[:3], len(own))
        assert ids(owner.papers("/overview/papers", interest=section["name"])) == own
    assert overview["interests"][0]["items"][0]["id"] == good[0]["id"]
    orals = ids(paper for paper in good if paper["distinctions"])
    assert ids(owner.papers("/overview/papers", section="orals")) == orals != []

    page = owner.client.get(f"{owner.page}/overview").text
    assert f"{len(good)} good matches</a>, {overview['strong']} of them strong" in page
    element_ids = re.findall(r' id="([^"]+)"', page)
    assert len(element_ids) == len(set(element_ids))


def test_papers_by_the_librarys_authors_are_listed_however_weak(client):
    names = " and ".join(author.name for author in PAPERS[7].authors)
    entry = f"@misc{{tea, title = {{Brewing Green Tea}}, author = {{{names}}}}}"
    owner = Owner(client, WIDE_LIBRARY + entry.encode())
    titles = owner.titles("/overview/papers", section="authors")
    assert PAPERS[7].title in titles
    assert len(titles) == owner.get("/overview")["authors"]["total"] < 60
    typed = Owner(client, topics="continual learning").get("/overview")
    assert (typed["authors"], typed["orals"]) == (None, None)


def test_one_conference_of_several_can_be_chosen(owner, instance, tmp_path):
    other = tmp_path / "other.bib"
    other.write_text("@article{a, title = {Replay for Continual Learning}, journal = {Tea & Cake}}")
    load_source(instance, str(other))
    instance.catalog.latest()
    assert owner.get("/overview")["papers"] == 61
    assert owner.get("/overview", conference="icml-2026")["papers"] == 60
    assert owner.get("/overview/map", conference="Tea & Cake")["status"] == "unavailable"
    page = owner.client.get(f"{owner.page}/overview", query_string={"conference": "Tea & Cake"})
    assert "Overview of Tea &amp; Cake" in page.text
    assert "A map needs at least 30 papers" in page.text
    assert (
        "no papers of “x”" in owner.call("GET", "/overview?conference=x").json["error"]["message"]
    )


def test_a_region_lists_its_papers_in_the_lists_order(owner, instance):
    page = owner.client.get(f"{owner.page}/overview").text
    assert "The map is being made" in page
    saved = owner.mark(owner.papers()[0], state="saved")
    regions, ranked = ready_map(owner, instance), owner.papers()
    points = [point for region in regions for point in region["points"]]
    assert sorted(ids(points)) == sorted(ids([saved, *ranked]))
    assert ids(point for point in points if point["saved"]) == [saved["id"]]
    strong = {paper["id"] for paper in ranked if paper["strength"] == "strong"}
    assert {point["id"] for point in points if point["strength"] == "strong"} == strong

    page = owner.client.get(f"{owner.page}/overview").text
    links = re.findall(r'<a href="([^"]+)"\s*>\s*<title>', page)
    assert len(links) == len(regions) > 1
    for region, link in zip(regions, links, strict=True):
        expected = [id_ for id_ in ids(ranked) if id_ in ids(region["points"])]
        assert ids(owner.papers("/overview/papers", region=region["id"])) == expected
        shown = owner.client.get(unescape(link)).text
        assert re.findall(r'id="paper-(\w+)"', shown) == expected[:25]
        assert ("1 saved or read" in shown) == bool(region["saved"])
    gone = owner.client.get(f"{owner.page}/overview?region=gone", follow_redirects=True)
    assert "The map has no such region" in gone.text


def test_a_map_is_made_once_and_again_only_if_its_file_is_lost(owner, instance, start):
    regions = ready_map(owner, instance)
    assert Owner(owner.client, topics="graphs").get("/overview/map")["status"] == "ready"
    (path,) = instance.settings.cache_dir.rglob("maps/*")
    for damage, status in [
        (lambda: None, "ready"),
        (lambda: path.write_bytes(path.read_bytes().replace(b'"name"', b'"nome"')), "pending"),
        (path.unlink, "pending"),
    ]:
        damage()
        restarted = start()
        owner.client = create_app(restarted).test_client()
        assert owner.get("/overview/map")["status"] == status
        assert ready_map(owner, restarted) == regions


def test_names_of_regions_that_are_close_together_do_not_overlap(owner, instance, browser):
    ready_map(owner, instance)
    (path,) = instance.settings.cache_dir.rglob("maps/*")
    made = PaperMap.from_json(path.read_bytes())
    crowded = [
        replace(region, name="video generation, gaussian splatting", x=300 + 90 * place, y=300)
        for place, region in enumerate(made.regions)
    ]
    path.write_bytes(replace(made, regions=crowded).to_json())

    page = browser.new_context(java_script_enabled=False).new_page()
    html, style = (
        owner.client.get(at).text for at in (f"{owner.page}/overview", "/static/style.css")
    )
    page.set_content(f"{html}<style>{style}</style>")
    boxes = [name.bounding_box() for name in page.locator("#map text").all()]
    assert len(boxes) > 2
    for one, other in combinations(boxes, 2):
        assert any(
            one[start] + one[size] <= other[start] or other[start] + other[size] <= one[start]
            for start, size in (("x", "width"), ("y", "height"))
        )


def test_new_papers_bring_a_new_map_and_new_boards_do_not(owner, instance, site):
    ready_map(owner, instance)
    site.list_rows([row | {"poster_position": "#1"} for row in schedule_rows(PAPERS)])
    load_source(instance, "icml-2026")
    instance.catalog.latest()
    assert owner.get("/overview/map")["status"] == "ready"

    site.list_on_site([*PAPERS, replace(PAPERS[0], title="Brewing Green Tea", abstract="Leaves.")])
    load_source(instance, "icml-2026")
    instance.catalog.latest()
    earlier = owner.get("/overview/map")
    assert earlier["status"] == "pending"
    assert sum(len(region["points"]) for region in earlier["regions"]) == 60
    assert sum(len(region["points"]) for region in ready_map(owner, instance)) == 61


def test_a_map_that_fails_says_so_and_the_rest_of_the_page_works(owner, instance):
    instance.settings.index_dir.mkdir(parents=True, exist_ok=True)
    (instance.settings.index_dir / "maps").write_text("in the way of the folder")
    owner.get("/overview/map")
    instance.make_maps()
    page = owner.client.get(f"{owner.page}/overview").text
    assert "The map could not be made" in page
    assert "The best for each interest" in page


def test_the_map_arrives_by_itself_and_opens_a_region_by_keyboard_without_a_script(
    instance, serve, browser
):
    link = serve().upload(WIDE_LIBRARY)["links"]["page"]
    page = browser.new_page()
    page.goto(link)
    page.locator("#more > summary").click()
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_text("The map is being made")).to_be_visible()
    expect(page.locator("#map svg")).to_be_visible(timeout=90_000)

    plain = browser.new_context(java_script_enabled=False).new_page()
    plain.goto(link)
    plain.goto(page.url)
    name = plain.locator(".regions a").first.inner_text()
    plain.locator(".verdict a").first.focus()
    plain.keyboard.press("Tab")
    expect(plain.locator("#map svg a").first).to_be_focused()
    plain.keyboard.press("Enter")
    expect(plain.get_by_role("heading", level=1)).to_have_text(name)
    expect(plain.locator(".paper").first).to_be_in_viewport()
