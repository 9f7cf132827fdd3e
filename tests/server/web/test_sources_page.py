"""`bibscout sources` and the status page."""

import re

import pytest
from click.testing import CliRunner

from seeds.sources import SOURCES
from server.cli import main
from server.services import refreshing
from server.services import sources as service
from server.services.tokens import revoke_access
from server.web.app import create_app
from tests.arxiv_stand_in import reply
from tests.journal_stand_in import (
    ISSN,
    JOURNAL,
    ONLINE_ISSN,
    crossref_row,
    europe_pmc_row,
    feed_item,
    journal_feed,
)
from tests.server.owner import Owner
from tests.support import LIST_PATH, OTHER_LIBRARY, PMLR_PATH, invented_papers, paper

URNS = paper("Counting Urns", "They are large.", "Tove Ash")
FOLLOW = {"follow_redirects": True}


def sources(*arguments):
    return CliRunner().invoke(main, ["sources", *map(str, arguments)])


def names(instance):
    return list(service.source_names(instance).values())


def post(client, path="", options=None, **form):
    token = re.search(r'name="csrf_token" value="([^"]+)"', client.get("/").text)[1]
    return client.post(f"/sources{path}", data=form | {"csrf_token": token}, **(options or {}))


def test_a_source_is_added_listed_and_removed(site, tmp_path):
    assert "no sources" in sources("list").stderr
    site.publish_in_pmlr(invented_papers())
    file = tmp_path / "more.bib"
    file.write_bytes(OTHER_LIBRARY)
    assert sources("add", "PMLR-306", file).stdout == f"pmlr-306: 60 papers.\n{file}: 1 paper.\n"
    assert re.search(r"^60 +20\d\d-.* pmlr-306$", sources("list").stdout, re.MULTILINE)

    file.unlink()
    assert sources("remove", file).stdout == f"Removed {file}.\n"
    assert "not a stored source" in sources("remove", "pmlr-306", file).stderr
    assert "No source is left" in sources("remove", "pmlr-306").stderr


def test_a_source_that_gives_nothing_is_not_added_but_the_others_are(site, start):
    site.publish_in_pmlr(invented_papers())
    result = sources("add", "pmlr-9999", "pmlr-306")
    assert result.exit_code == 1
    assert re.search("pmlr-9999 could not be loaded: .* 404 .* not added", result.stderr)
    assert names(start()) == ["pmlr-306"]


def test_the_operator_is_told_how_to_accept_a_shorter_reply(site):
    site.publish_in_pmlr(invented_papers())
    sources("add", "pmlr-306")
    site.publish_in_pmlr(invented_papers()[:9])
    assert sources("add", "pmlr-306").exit_code == 1
    assert "--accept-shorter" in sources("list").stdout
    assert sources("add", "--accept-shorter", "pmlr-306").stdout == "pmlr-306: 9 papers.\n"


def test_the_page_shows_papers_success_and_error(client):
    page = " ".join(client.get("/sources").text.split())
    assert re.search("icml-2026 .*> 60 papers · Last success .* 404", page)


def test_the_help_and_the_credits_follow_from_the_table(instance, client):
    page = client.get("/sources").text
    assert all(kind.syntax in page for kind in SOURCES if not kind.is_local)
    assert "Thank you to arXiv" not in page
    service.queue_sources(instance, ["arxiv:cs.RO", "arxiv:cs.AI"])
    assert client.get("/sources").text.count("Thank you to arXiv") == 1


def test_the_operator_adds_and_removes_an_address_and_may_click_twice(instance, client, site):
    site.publish_in_pmlr(invented_papers()[:7])
    Owner(client).become_operator(instance)
    for _ in range(2):
        assert post(client, source=f" {site.url}{PMLR_PATH} ").status_code == 303
        assert post(client, "/1/remove").status_code == 303
    refreshing.refresh_due_sources(instance)
    assert "<progress" not in client.get("/sources").text
    assert (len(names(instance)), client.get("/healthz").json["papers"]) == (1, 7)
    assert post(client, "/1/refresh").status_code == 404


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("arxiv:cs.LH", "the nearest are cs.LG"),
        ("biorxiv:neuro", "neuroscience"),
        ("www.example.org/feed", "with its https://"),
        (__file__, "Add a file with “bibscout sources add”"),
    ],
    ids=["arxiv", "biorxiv", "no scheme", "path"],
)
def test_a_refusal_gives_the_remedy_and_keeps_what_was_typed(instance, client, text, message):
    answer = post(client, source=text)
    assert (answer.status_code, names(instance)) == (400, ["icml-2026"])
    assert message in re.search('role="alert">(.*)', answer.text)[1]
    assert f'name="source" value="{text}"' in answer.text


def test_feeds_and_journals_are_shown_by_title(journals, instance, client, site):
    journals.crossref = [crossref_row(1, invented_papers()[0], instance.now().date())]
    for path in ("/a.xml", "/b.xml"):
        site.files[path] = journal_feed([feed_item(2, invented_papers()[1], "Tea. " * 100)])
        refreshing.load_source(instance, site.url + path)
    assert not refreshing.load_source(instance, f"issn:{ISSN}").errors
    assert names(instance)[1:] == [JOURNAL, f"{JOURNAL} (3)", f"{JOURNAL} (4)"]
    assert f"issn:{ISSN}" not in client.get("/sources").text + sources("list").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{url}/typo.xml", "404"),
        ("issn:2167-8359", "knows no journal"),
        ("icml-2099", "404"),
        ("Annals of Nothing", "neither a known name"),
        ("Kettle Notes", f"issn:{ISSN} for {JOURNAL}"),
    ],
)
def test_a_wrong_source_is_refused_and_leaves_no_warning(
    journals, instance, client, site, text, cause
):
    Owner(client).become_operator(instance)
    problems = service.catalog_status(instance).problems
    answer = post(client, source=text.format(url=site.url))
    assert (answer.status_code, names(instance)) == (400, ["icml-2026"])
    assert cause in re.search('role="alert">(.*)', answer.text)[1]
    assert service.catalog_status(instance).problems == problems


def test_a_source_whose_server_is_busy_is_kept_and_loads_later(instance, client, site, clock):
    site.files[PMLR_PATH] = reply(status=503)
    assert "goes on trying" in post(client, options=FOLLOW, source="pmlr-306").text
    site.publish_in_pmlr(invented_papers()[:7])
    clock.advance(minutes=2)
    refreshing.refresh_due_sources(instance)
    assert service.source_statuses(instance)[-1].papers == 7


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("the kettle letters", ""),
        (ISSN, ""),
        ("{url}/home", f'<meta name="citation_issn" content="{ISSN}">'),
        ("{url}/home", f"<p>Online ISSN: <b>{ONLINE_ISSN}</b></p>"),
        ("{url}/home", '<link rel="alternate" type="application/rss+xml" href="feed.xml">'),
    ],
)
@pytest.mark.parametrize("by_command", [False, True], ids=["page", "command"])
def test_a_journal_is_added_by_its_name_or_its_web_page(
    journals, instance, client, clock, text, page, by_command
):
    journals.crossref = [crossref_row(1, URNS, clock().date())]
    journals.files["feed.xml"] = journal_feed([feed_item(1, URNS)])
    journals.files["home"] = f"<!DOCTYPE html><html>{page}</html>".encode()
    text = text.format(url=journals.url)
    if by_command:
        assert sources("add", text).stdout.endswith(": 1 paper.\n")
    else:
        Owner(client).become_operator(instance)
        assert f"Added “{JOURNAL}”, with 1 paper." in post(client, options=FOLLOW, source=text).text
    assert names(instance) == ["icml-2026", JOURNAL]
    assert sources("remove", JOURNAL).exit_code == 0


@pytest.mark.parametrize(
    ("heading", "offer"),
    [
        ("", f"issn:{ISSN}"),
        ("<description>urns: Latest results from PubMed</description>", "pubmed:urns"),
    ],
)
def test_a_disallowed_feed_says_so_at_once_and_offers_the_same_papers(
    journals, instance, client, clock, heading, offer
):
    journals.crossref = [crossref_row(1, URNS, clock().date())]
    journals.europe_pmc = [europe_pmc_row(1, URNS, clock().date())]
    journals.files["feed.xml"] = journal_feed([heading, feed_item(1, URNS)], "Latest Results")
    journals.files["robots.txt"] = b"User-agent: *\nDisallow: /feed"
    assert f"sources add {offer}" in sources("add", journals.feed_url).stderr
    Owner(client).become_operator(instance)
    button = f'<button name="source" value="{offer}"'
    assert button in client.get("/sources").text
    assert button not in post(client, options=FOLLOW, source=offer).text
    assert [source.papers for source in service.source_statuses(instance)] == [60, 1, 1]
    assert client.get("/healthz").json["papers"] == 61


@pytest.mark.on_both_databases
def test_removing_the_only_chosen_source_gives_every_source_again(instance, client, site):
    site.publish_in_pmlr([URNS])
    refreshing.load_source(instance, "pmlr-306")
    owner = Owner(client).become_operator(instance)
    owner.call("PUT", "/sources", json={"chosen": ["pmlr-306"]})
    owner.call("POST", "/lists", json={"name": "Mine", "sources": ["pmlr-306"]})
    assert sources("remove", "pmlr-306").exit_code == 0
    assert owner.get("/sources")["chosen"] == []
    lists = owner.get("/lists")["items"]
    assert [bool(owner.get(f"/lists/{one['id']}/recommendations")["items"]) for one in lists] == [
        True
    ] * 2


def test_a_list_warns_in_a_few_words_of_a_source_that_fails(instance, client, site, clock):
    owner = Owner(client)
    site.files.clear()
    clock.advance(days=8)
    refreshing.refresh_due_sources(instance)
    page = client.get(owner.page).text
    assert ("ICML 2026 could not be updated since" in page, site.url in page) == (True, False)


def test_the_summary_names_the_largest_sources(instance, site):
    assert service.catalog_status(instance).summary == "60 papers of ICML 2026"
    site.publish_in_pmlr([URNS])
    refreshing.load_source(instance, "pmlr-306")
    assert service.catalog_status(instance).summary == "61 papers of ICML 2026 and pmlr-306"


def test_a_folder_is_called_by_its_venue_if_it_has_only_one(site, start, tmp_path):
    site.list_on_site(invented_papers())
    folder, instance = tmp_path / "saved", start()
    folder.mkdir()
    (folder / LIST_PATH.rpartition("/")[2]).write_bytes(site.files[LIST_PATH])
    service.register_sources(instance, [str(folder)])
    assert service.catalog_status(instance).summary == "60 papers of ICML 2026"

    (folder / "other.bib").write_text("@article{a, title = {Counting Urns}, journal = {Urns}}")
    service.register_sources(instance, [str(folder)])
    assert service.catalog_status(instance).summary == "61 papers of saved"


def test_the_operator_manages_sources_through_the_api(instance, client, site):
    site.publish_in_pmlr(invented_papers()[:7])
    added = client.post("/api/v1/sources", json={"name": "PMLR-306"})
    assert (added.status_code, added.json["name"], added.json["loading"]) == (202, "pmlr-306", True)
    refreshing.refresh_due_sources(instance)
    assert client.delete("/api/v1/sources/1").status_code == 204
    [source] = client.get("/api/v1/sources").json["items"]
    assert (source["papers"], source["loading"], source["problem"]) == (7, False, "")
    assert client.post(f"/api/v1/sources/{source['id']}/refresh").json["loading"]
    assert client.post(f"/api/v1/sources/{10**30}/refresh").status_code == 404
    assert client.post("/api/v1/sources", json={"name": "arxiv:nonsense"}).status_code == 400


def test_another_site_in_the_operators_browser_changes_nothing(instance, client):
    headers = {"Origin": "https://other.example"}
    assert client.post("/api/v1/sources/1/refresh", headers=headers).status_code == 403
    assert client.post("/sources", data={"source": "iclr-2026"}).status_code == 400
    assert [source.requested for source in refreshing.stored_sources(instance)] == [False]


@pytest.mark.parametrize(
    "options",
    [
        {"environ_base": {"REMOTE_ADDR": "192.0.2.7"}},
        {"headers": {"X-Forwarded-For": "192.0.2.7"}},
        {"headers": {"Forwarded": "for=192.0.2.7"}},
        {"headers": {"X-Real-IP": "192.0.2.7"}},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
    ],
)
def test_other_visitors_see_the_status_and_change_nothing(instance, client, options):
    Owner(client).become_operator(instance)  # a printed link may have been passed on
    page = client.get("/sources", **options).text
    assert ("60 papers" in page, "Refresh now" in page) == (True, False)
    replies = [
        *(
            post(client, path, options, source="iclr-2026")
            for path in ("", "/1/refresh", "/1/remove")
        ),
        client.get("/api/v1/sources", **options),
        client.post("/api/v1/sources", json={"name": "iclr-2026"}, **options),
        client.post("/api/v1/sources/1/refresh", **options),
        client.delete("/api/v1/sources/1", **options),
    ]
    assert {one.status_code for one in replies} == {403}
    assert names(instance) == ["icml-2026"]


def test_nobody_is_the_operator_under_another_name_or_on_an_open_port(client, start, monkeypatch):
    assert "Refresh now" in client.get("/sources").text
    assert "Refresh now" not in client.get("/sources", base_url="http://papers.example").text
    monkeypatch.setenv("BIBSCOUT_HOST", "0.0.0.0")
    assert "Refresh now" not in create_app(start()).test_client().get("/sources").text


def test_an_address_needs_a_printed_link_since_a_bare_proxy_looks_local(instance, client, site):
    visitor = Owner(client)
    url, hook = site.url + PMLR_PATH, site.url.replace("http", "json")
    site.publish_in_pmlr(invented_papers())
    [stored] = service.queue_sources(instance, [f"{site.url}/operator.xml"])
    targets = f"/lists/{visitor.get('/lists')['items'][0]['id']}/targets"

    def statuses():
        api = "http://localhost/api/v1/sources"
        replies = [
            post(client, source=url),
            visitor.call("POST", api, json={"name": url}),
            post(client, f"/{stored.id}/refresh"),
            visitor.call("POST", f"{api}/{stored.id}/refresh"),
            post(client, f"/{stored.id}/remove"),
            visitor.call("POST", targets, json={"address": hook}),
        ]
        return [one.status_code for one in replies]

    assert statuses() == [403, 403, 403, 403, 403, 400]
    assert visitor.call("DELETE", f"http://localhost/api/v1/sources/{stored.id}").status_code == 403
    visitor.submit(targets, address=hook)
    assert (len(names(instance)), visitor.get(targets)["items"]) == (2, [])
    assert all("bibscout open" in client.get(page).text for page in ("/sources", visitor.page))

    visitor.become_operator(instance)
    assert client.post("/api/v1/sources", json={"name": url}).status_code == 403  # no cookies
    assert statuses() == [303, 202, 303, 202, 303, 201]
    revoke_access(instance, visitor.id)
    assert post(client, source=url).status_code == 403


def test_the_operator_stays_one_on_an_open_port(instance, start, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_HOST", "0.0.0.0")
    owner = Owner(create_app(start()).test_client())
    assert post(owner.client, source="iclr-2026").status_code == 403
    assert post(owner.become_operator(instance).client, source="iclr-2026").status_code == 303


def test_refresh_now_during_a_fetch_gives_another(instance, client, site, monkeypatch):
    fetch = instance.fetcher.fetch

    def fetch_while_pressed(*arguments, **options):
        report = fetch(*arguments, **options)
        site.list_on_site([*invented_papers(), paper("Counting Kettles", "They whistle.")])
        post(client, "/1/refresh")
        return report

    post(client, "/1/refresh")
    with monkeypatch.context() as patch:
        patch.setattr(instance.fetcher, "fetch", fetch_while_pressed)
        refreshing.refresh_due_sources(instance)
    assert "<progress" in client.get("/sources").text
    refreshing.refresh_due_sources(instance)
    [source] = client.get("/api/v1/sources").json["items"]
    assert (source["papers"], source["loading"]) == (61, False)


def test_no_page_shows_a_folder_or_a_password(instance, client, site, tmp_path):
    folder = tmp_path / "hush"
    folder.mkdir()
    listing = folder / "icml-2026-orals-posters.json"
    listing.write_bytes(next(iter(site.files.values())))
    (folder / "gone.bib").write_bytes(OTHER_LIBRARY)
    url = site.url.replace("//", "//ida:hush@") + "/a.bib?key=hush"
    service.queue_sources(instance, [str(listing), str(folder / "gone.bib"), str(folder), url])
    (folder / "gone.bib").unlink()
    refreshing.refresh_due_sources(instance)
    assert all(source.problem for source in service.source_statuses(instance))
    for path in ("/sources", "/", "/api/v1/sources"):
        assert not re.search(rf"hush[/@]|=hush|{tmp_path.name}", client.get(path).text)
