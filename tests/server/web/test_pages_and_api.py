import io
import re

import feedparser
import pytest

from server.services.sources import register_sources
from server.web.app import create_app
from tests.support import LIBRARY, OTHER_LIBRARY, WIDE_LIBRARY, read, titles

pytestmark = pytest.mark.on_both_databases


def form(*files):
    return {"file": [(io.BytesIO(data), "/PRIVATE-DIR/mine.bib") for data in files]}


def upload(client, *files):
    reply = client.post("/api/v1/libraries", data=form(*files or [LIBRARY]))
    assert reply.status_code == 201
    return reply.json["links"], {"Authorization": f"Bearer {reply.json['token']}"}


def stored_bytes(data_dir):
    return b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())


def test_an_upload_gives_a_report_and_links_that_agree(client):
    links, auth = upload(client, WIDE_LIBRARY, OTHER_LIBRARY)
    assert client.get(links["library"], headers=auth).json["report"]["entries"] == 22
    first = client.get(links["recommendations"], headers=auth).json
    second = client.get(first["next"], headers=auth).json
    ranked = [item["title"] for item in first["items"] + second["items"]]
    assert (first["total"], first["sample"], len(ranked)) == (60, False, 50)
    assert titles(read(client.get(links["bibtex"], headers=auth).data).papers) == ranked
    for name in ("rss", "atom"):
        feed = feedparser.parse(client.get(links[name]).data)
        fitting = [item["title"] for item in first["items"] if item["strength"] != "weak"]
        assert [entry.title for entry in feed.entries] == fitting[:20]


def test_an_export_can_be_longer_or_in_another_format(client):
    links, auth = upload(client)
    reply = client.get(links["bibtex"] + "?top=all&format=ris", headers=auth)
    assert reply.data.count(b"TY  - CONF") == 60
    assert "bibscout.ris" in reply.headers["Content-Disposition"]


@pytest.mark.parametrize(
    ("link", "query", "named"),
    [
        ("bibtex", "top=0", "top"),
        ("bibtex", "format=docx", "csl-json"),
        ("recommendations", "page=x", "page"),
        ("recommendations", "per_page=100000", "per_page"),
    ],
)
def test_a_bad_query_names_what_is_wrong(client, link, query, named):
    links, auth = upload(client)
    reply = client.get(f"{links[link]}?{query}", headers=auth)
    assert reply.status_code == 400
    assert named in reply.json["error"]["message"]


def test_exported_keys_avoid_the_librarys_own(client):
    links, auth = upload(client)
    key = read(client.get(links["bibtex"], headers=auth).data).papers[0].citation_key
    client.put(links["library"], data=form(LIBRARY + b"@misc{%s,}" % key.encode()), headers=auth)
    assert read(client.get(links["bibtex"], headers=auth).data).papers[0].citation_key == f"{key}-2"


def test_a_newer_file_changes_the_ranking_and_keeps_the_feed(client):
    links, auth = upload(client)
    before = feedparser.parse(client.get(links["rss"]).data).entries
    newer = form(OTHER_LIBRARY) | {"confirm": "true"}
    assert client.put(links["library"], data=newer, headers=auth).json["links"] == links
    best = client.get(links["recommendations"], headers=auth).json["items"][0]
    assert best["title"].startswith("Survival Analysis")
    after = feedparser.parse(client.get(links["rss"]).data).entries
    assert {entry.id for entry in before} <= {entry.id for entry in after}


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [(b"", 400, "is empty"), (b"%PDF-1.4", 400, "a PDF"), (b" " * 2**21, 413, "limit of 1 MiB")],
    ids=["empty", "pdf", "oversized"],
)
def test_a_refused_upload_changes_nothing(instance, start, monkeypatch, data, status, cause):
    monkeypatch.setenv("BIBSCOUT_MAX_UPLOAD_MIB", "1")
    client = create_app(start()).test_client()
    links, auth = upload(client)
    before = client.get(links["library"], headers=auth).json
    for reply in (
        client.post("/api/v1/libraries", data=form(data)),
        client.put(links["library"], data=form(data), headers=auth),
    ):
        assert reply.status_code == status
        assert cause in reply.json["error"]["message"]
    assert client.get(links["library"], headers=auth).json == before


def test_an_upload_without_a_file_names_the_field(client):
    assert "“file”" in client.post("/api/v1/libraries").json["error"]["message"]


@pytest.mark.sqlite_only
def test_notes_paths_and_tokens_are_not_stored_and_deleting_leaves_nothing(client, data_dir):
    links, auth = upload(client)
    assert b"Buffers against" in stored_bytes(data_dir)
    assert b"PRIVATE" not in stored_bytes(data_dir)
    assert auth["Authorization"].split()[1].encode() not in stored_bytes(data_dir)

    assert client.delete(links["library"], headers=auth).status_code == 204
    assert b"Buffers against" not in stored_bytes(data_dir)
    assert client.get(links["library"], headers=auth).status_code == 401
    assert client.get(links["rss"]).status_code == client.get(links["page"]).status_code == 404


def test_a_browser_holds_several_libraries(client):
    pages = [
        client.get(upload(client, data)[0]["page"]).location for data in (LIBRARY, OTHER_LIBRARY)
    ]
    assert all(page in client.get("/").text for page in pages)


def test_a_page_past_the_end_leads_to_the_last(client):
    page = client.get(upload(client)[0]["page"]).location
    assert client.get(f"{page}?view=all&page=99").location.endswith("page=3")


def test_feeds_answer_conditional_requests(client):
    links, auth = upload(client)
    headers = client.get(links["rss"]).headers
    unchanged = {"If-None-Match": headers["ETag"]}
    for condition in (unchanged, {"If-Modified-Since": headers["Last-Modified"]}):
        assert client.get(links["rss"], headers=condition).status_code == 304
    client.put(links["library"], data=form(LIBRARY, OTHER_LIBRARY), headers=auth)
    assert client.get(links["rss"], headers=unchanged).status_code == 200


def test_markup_from_a_source_or_a_library_stays_text(start, tmp_path):
    source = tmp_path / "source.bib"
    source.write_text(
        "@misc{a, title={<script>alert(1)</script> kettles}, url={javascript:alert(1)},"
        " author={{<img src=x>}}, abstract={<iframe> kettles}}"
    )
    instance = start()
    register_sources(instance, [str(source)])
    client = create_app(instance).test_client()
    links, _ = upload(client, b"@misc{b, title={<marquee> kettles}}")
    page = client.get(client.get(links["page"]).location + "?view=all")
    assert "&lt;script&gt;alert(1)" in page.text
    assert "&lt;marquee&gt;" in page.text
    assert not re.search("<script>|<img src=x|<iframe|<marquee|javascript:", page.text)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_an_interest_can_be_ranked_and_exported_alone(client):
    links, auth = upload(client, WIDE_LIBRARY)
    interests = client.get(links["library"] + "/interests", headers=auth).json["items"]
    query = {"interest": next(one["name"] for one in interests if "graph" in one["name"])}
    best = client.get(links["recommendations"], query_string=query, headers=auth).json["items"][0]
    assert "graph" in best["abstract"]
    assert best["interest"] == query["interest"]
    exported = client.get(links["bibtex"], query_string=query, headers=auth).data
    assert read(exported).papers[0].title == best["title"]
    page = client.get(links["page"]).location
    assert f">{query['interest']}</h1>" in client.get(page, query_string=query).text
    assert client.get(page, query_string={"interest": "gone"}).location == f"{page}?view=all"
    assert client.get(links["bibtex"] + "?interest=gone", headers=auth).status_code == 404


def test_a_library_that_little_fits_is_told_so_and_gets_no_weak_match(client):
    links, auth = upload(client, b"@misc{a, title = {Rates of Type Ia Supernovae in Galaxies}}")
    assert client.get(links["recommendations"], headers=auth).json["little_fits"]
    page = client.get(links["page"]).location
    assert "sources fits this list" in client.get(page).text
    assert "Little here fits" in client.get(f"{page}?view=all").text
    [notice] = feedparser.parse(client.get(links["rss"]).data).entries
    assert "Little in bibscout's sources fits" in notice.title


def test_the_openapi_document_lists_the_api(client):
    paths = client.get("/api/v1/openapi.json").json["paths"]
    assert set(paths["/api/v1/libraries/{library_id}"]) == {"get", "put", "delete"}
