"""Searches and lists' filters, as typed into pages, the API and `rank`."""

import json

import lxml.html
import pytest
from click.testing import CliRunner
from werkzeug.datastructures import MultiDict

from server.cli.rank import rank
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import ABSTRACTS_PATH, paper, read, site_row

PAPERS = {
    "cache": paper("Shrinking the KV Cache", "An LLM keeps a KV cache.", "Yang Liu", year=2026),
    "caches": paper("Sharing Memory", "KV caches serve GUIs.", "Yang Moss, Ivo Liu", year=2025),
    "gui": paper("An Agent for Any GUI", "It clicks.", "Liu Yang", year=2024),
    "greek": paper("α-PFN for Entropy Search", "We present α-PFN.", "Osa Ek", year=2026),
    "diffusion": paper("Diffusion Is NOT Enough", "After Yang Liu.", "Nils Fenn", year=2023),
}  # fmt: skip
LIBRARY = b"@misc{mine, title = {Entropy Search and Diffusion in Memory}}"
FORM = {"name": "Mine", "days": "mon", "time": "07:00", "edition_size": "20", "repeats": "on"}


@pytest.fixture
def catalog(tmp_path):
    path = tmp_path / "catalog.bib"
    path.write_text(
        "".join(
            f"@misc{{{key}, title = {{{entry.title}}}, abstract = {{{entry.abstract}}},"
            f" year = {entry.year},"
            f" author = {{{' and '.join(author.name for author in entry.authors)}}}}}\n"
            for key, entry in PAPERS.items()
        ),
        encoding="utf-8",
    )
    return str(path)


@pytest.fixture
def instance(start, catalog):
    instance = start()
    register_sources(instance, [catalog])
    refresh_due_sources(instance)
    return instance


@pytest.fixture
def owner(client):
    return Owner(client, LIBRARY)


def keys(titles):
    key_of = {entry.title: key for key, entry in PAPERS.items()}
    return [key_of[title.strip()] for title in titles]


def shown(reply):
    """A page's papers, and its text."""
    page = lxml.html.fromstring(reply.text)
    titles = [heading.text_content() for heading in page.xpath("//article/*[@class='title']")]
    return keys(titles), " ".join(" ".join(page.itertext()).split())


def run_rank(tmp_path, catalog, *flags, mine=LIBRARY):
    (tmp_path / "mine.bib").write_bytes(mine)
    return CliRunner().invoke(rank, [str(tmp_path / "mine.bib"), "--catalog", catalog, *flags])


@pytest.mark.parametrize(
    ("query", "found", "understood"),
    [
        ({"q": "Yang Liu"}, ["cache", "diffusion"], "With “Yang Liu”."),
        ({"q": "Liu, Yang"}, ["cache"], "With “Liu, Yang”."),
        ({"q": "liu yang"}, ["gui"], "With “liu yang”."),
        ({"q": "Yang Liu caches"}, ["cache"], "With “Yang Liu” and “caches”."),
        ({"q": 'KV -"Yang Liu"'}, ["caches"], "With “KV”. Without “Yang Liu”."),
        ({"q": "Moss Liu"}, ["caches"], "With “Moss” and “Liu”."),
        ({"author": "Yang Liu"}, ["cache"], "By Yang Liu."),
        ({"author": "Yang Moss and Ivo Liu"}, ["caches"], "By Yang Moss and Ivo Liu."),
        ({"author": "Yang Moss and Osa Ek or Fenn"}, ["diffusion"], "Osa Ek, or by Fenn."),
        ({"author": "?"}, [], "No paper matches"),
        ({"q": "KV caches"}, ["cache", "caches"], "With “KV” and “caches”."),
        ({"q": "GUIs"}, ["gui", "caches"], "With “GUIs”."),
        ({"q": "alpha-PFN"}, ["greek"], "With “alpha-PFN”."),
        ({"q": "LLM or agent"}, ["gui", "cache"], "With “LLM” or “agent”."),
        ({"q": "Diffusion Is NOT Enough"}, ["diffusion"], "With “Diffusion Is NOT Enough”."),
    ],
)
def test_a_search_finds_what_is_there_and_says_how_it_was_read(owner, query, found, understood):
    on_page, text = shown(owner.client.get(f"{owner.page}/search", query_string=query))
    assert on_page == keys(owner.titles("/search", **query)) == found
    assert understood in text


def test_the_spelling_that_matched_is_highlighted(owner):
    for typed, written in {"alpha-PFN": "α-PFN", "GUI": "GUIs"}.items():
        assert f"<mark>{written}</mark>" in owner.client.get(f"{owner.page}/search?q={typed}").text


@pytest.mark.parametrize(
    ("name", "typed", "leading", "total", "understood"),
    [
        ("follow", "Yang Liu and Liu Yang", {"cache", "gui"}, 5, "Following Yang Liu; Liu Yang."),
        ("require", "-diffusion", {"cache", "caches", "gui", "greek"}, 4, "Without “diffusion”."),
        ("require", "KV caches, GUI", {"caches"}, 1, "With “KV caches” and “GUI”."),
        ("exclude", "LLM or agent", {"caches", "greek", "diffusion"}, 3,
         "Without “LLM” or “agent”."),
        ("year", "2025-", {"cache", "caches", "greek"}, 3, "Published in 2025 or later."),
        ("year", "2023-2024", {"gui", "diffusion"}, 2, "Published from 2023 to 2024."),
    ],
)  # fmt: skip
def test_the_form_the_api_and_rank_read_a_filter_alike(
    owner, tmp_path, catalog, name, typed, leading, total, understood
):
    address = owner.submit("/lists/new", **FORM, **{name: typed}).location
    on_page, text = shown(owner.client.get(f"{address}?view=all"))
    made = owner.new_list(**{name: [typed]})
    ranked = run_rank(tmp_path, catalog, "--format", "json", f"--{name}", typed)
    assert (set(on_page[: len(leading)]), len(on_page)) == (leading, total)
    assert keys(owner.titles(made["links"]["recommendations"])) == on_page
    assert keys(hit["title"] for hit in json.loads(ranked.stdout)) == on_page
    assert understood in text
    assert understood in ranked.stderr
    assert made[name] == [typed]
    form = lxml.html.fromstring(owner.client.get(f"{address}/edit").text)
    assert form.get_element_by_id(name).value.strip() == typed


def test_the_form_sent_back_as_it_is_shown_changes_nothing(owner):
    made = owner.new_list(distinction=["oral"], require=["cache"], schedule="mon,thu 18:00")
    path = f"/lists/{made['id']}/edit"
    page = lxml.html.fromstring(owner.client.get(f"{owner.page}{path}").text)
    shown = MultiDict(page.get_element_by_id("name").xpath("ancestor::form")[0].form_values())
    assert shown.getlist("days") == ["mon", "thu"]
    assert owner.client.post(f"{owner.page}{path}", data=shown).status_code == 303
    stored = owner.get(made["links"]["list"])
    assert {name: stored[name] for name in made} == made


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("year", "last year", "not a year"),
        ("year", "2026-2024", "not a year"),
        ("year", "20242026", "not a year"),
        ("follow", "-Osa Ek", "leave an author out"),
        ("exclude", "or", "nothing to look for"),
        ("distinction", "poster", "oral"),
    ],
)
def test_a_filter_that_cannot_be_read_is_refused(owner, tmp_path, catalog, name, typed, cause):
    reply = owner.submit("/lists/new", **FORM, **{name: typed})
    assert reply.status_code >= 400
    assert cause in reply.text
    assert cause in owner.call("POST", "/lists", json={name: [typed]}).json["error"]["message"]
    assert cause in str(run_rank(tmp_path, catalog, f"--{name}", typed).exception)
    assert len(owner.get("/lists")["items"]) == 1


@pytest.mark.parametrize(("choice", "has_known"), [("ignore", True), ("hide", False)])
def test_a_list_can_do_without_known_authors(client, catalog, tmp_path, choice, has_known):
    library = LIBRARY.replace(b"title", b"author = {Osa Ek}, title")
    owner = Owner(client, library)
    assert "in your library Osa Ek" in shown(owner.client.get(f"{owner.page}?view=all"))[1]
    address = owner.submit("/lists/new", **FORM, known_authors=choice).location
    on_page, text = shown(owner.client.get(f"{address}?view=all"))
    assert ("greek" in on_page) == has_known
    assert "in your library Osa Ek" not in text
    made = owner.new_list(known_authors=[choice])
    assert keys(owner.titles(f"/lists/{made['id']}/recommendations")) == on_page
    ranked = run_rank(tmp_path, catalog, "--format=json", "--known-authors", choice, mine=library)
    assert keys(hit["title"] for hit in json.loads(ranked.stdout)) == on_page
    assert "greek" in keys(owner.titles())


def test_a_list_can_be_limited_to_orals_or_spotlights(site, start, tmp_path):
    site.list_rows(
        [
            site_row(1, PAPERS["greek"], decision="Accept (oral)"),
            site_row(2, PAPERS["diffusion"], decision="Accept (spotlight)"),
            site_row(3, PAPERS["caches"], decision="Accept (regular)"),
        ]
    )
    site.files[ABSTRACTS_PATH] = b"{}"
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    owner = Owner(create_app(instance).test_client(), LIBRARY)

    address = owner.submit("/lists/new", **FORM, distinction=["oral", "spotlight"]).location
    on_page, text = shown(owner.client.get(f"{address}?view=all"))
    assert set(on_page) == {"greek", "diffusion"}
    assert "Only orals and spotlights." in text
    orals = owner.new_list(distinction=["oral"], follow=["Osa Ek, Nils Fenn"])
    assert keys(entry.title for entry in owner.feed(orals)) == ["greek"]
    ranked = run_rank(tmp_path, "icml-2026", "--format", "json", "--distinction", "oral")
    assert keys(hit["title"] for hit in json.loads(ranked.stdout)) == ["greek"]


def test_rank_writes_no_file_when_no_paper_passes(tmp_path, catalog):
    output = tmp_path / "picks.bib"
    output.write_text("earlier picks")
    ranked = run_rank(tmp_path, catalog, "--year", "1999", "-o", str(output))
    assert "No paper passes" in ranked.stderr
    assert "picks.bib was not written" in ranked.stderr
    assert output.read_text() == "earlier picks"


def test_the_form_takes_an_interest_by_its_whole_name_only(client):
    owner = Owner(client, topics="entropy search; sharing memory")
    assert owner.submit("/lists/new", **FORM, interest="entropy").status_code >= 400
    address = owner.submit("/lists/new", **FORM, interest="entropy search").location
    owner.submit(f"{address.removeprefix(owner.page)}/edit", **FORM, interest="entropy search")
    assert [made["interest"] for made in owner.get("/lists")["items"]] == [None, "entropy search"]


def test_a_search_page_exports_its_papers(owner):
    page = lxml.html.fromstring(owner.client.get(f"{owner.page}/search?q=GUIs").text)
    [form] = [form for form in page.forms if "export" in (form.action or "")]
    exported = owner.client.get(form.action, query_string=form.form_values())
    assert keys(entry.title for entry in read(exported.data).papers) == ["gui", "caches"]


def test_a_sentence_is_ranked_by_similarity_and_that_is_said(owner):
    sentence = "how to shrink the KV cache of an LLM on phones"
    assert owner.get("/search", q=sentence)["by_similarity"]
    assert keys(owner.titles("/search", q=sentence))[0] == "cache"
    assert "ranked by similarity" in owner.client.get(f"{owner.page}/search?q={sentence}").text
    assert "cache" not in keys(owner.titles("/search", q=f"{sentence} -keeps"))
    assert not owner.get("/search", q="cache")["by_similarity"]
