"""Starting from links, ids, PDFs, a name or topics: on pages, in the API and in commands."""

import io
import json
import os
import re
import threading
from html import unescape

import pytest

from server.services.watching import reread_changed_files, watch_files
from server.store.libraries import dated_entries
from server.store.look_ups import get_look_ups, library_key
from server.web.app import create_app
from tests.arxiv_stand_in import arxiv_id, reply
from tests.journal_stand_in import JOURNAL, article_doi
from tests.look_up_stand_in import SETTINGS, Services
from tests.pdfs import ABSTRACT, paper_pdf, pdf
from tests.server.owner import Owner
from tests.support import bibscout, eventually, invented_papers, paper

OUTSIDE = [
    paper(f"Replay Buffers for {thing}", f"On {thing}.", "Ida Velmont")
    for thing in ("Kettles", "Pots", "Cups", "Spoons", "Saucers")
]
LISTED = invented_papers()[0]
LISTED_LINK = "https://openreview.net/forum?id=forum1"
PERSON = "https://www.semanticscholar.org/author/"


@pytest.fixture(autouse=True)
def services(data_dir, monkeypatch, waits):
    with Services(OUTSIDE) as stand_in:
        for setting in SETTINGS:
            monkeypatch.setenv(f"BIBSCOUT_{setting.upper()}", stand_in.url)
        stand_in.people = {"7": ("Ida Velmont", OUTSIDE[:3]), "8": ("Ida Velmont", OUTSIDE[3:])}
        yield stand_in


def stored(instance, library_id):
    with instance.database.read() as db:
        return [entry.own_title for entry, _ in dated_entries(db, library_id)]


def titles_of(*numbers):
    return [OUTSIDE[number].title for number in numbers]


def start(client, **form):
    token = re.search(r'csrf_token" value="([^"]+)', client.get("/").text)[1]
    return client.post("/libraries", data=form | {"csrf_token": token})


def made(reply):
    assert reply.status_code == 303, reply.text
    return reply.location.split("/")[2]


def hidden_fields(page):
    form = page[page.rindex("<form", 0, page.index("data-progress")) :]
    pairs = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: unescape(value) for name, value in pairs}


def test_everything_can_be_mixed_and_only_ids_leave(client, instance, services, site):
    text = f"""My SECRET notes:
- https://arxiv.org/abs/{arxiv_id(0)}v2 and doi:{article_doi(1)}, says Tove
PMID: 2
{LISTED_LINK}
arXiv:{arxiv_id(99)}
{site.url}/SECRET

{ABSTRACT}"""
    files = [
        (io.BytesIO(paper_pdf("SECRET Draft", stamp=f"arXiv:{arxiv_id(3)}v1")), "a.pdf"),
        (io.BytesIO(paper_pdf("Steam in SECRET Rooms", "On steam.")), "b.pdf"),
        (io.BytesIO(pdf()), "scan.pdf"),
    ]
    owner = Owner(client, text=text, file=files)
    assert stored(instance, owner.id) == [
        *titles_of(3), "Steam in SECRET Rooms", *titles_of(0, 1, 2), LISTED.title, "",
    ]  # fmt: skip
    report = owner.get("")["report"]
    assert [note["reason"].split(". ")[0] for note in report["skipped"]] == [
        "scan.pdf has no text on its first page, like a scan",
        f"arXiv:{arxiv_id(99)} was not found at arXiv.",
        "The link has no arXiv id, DOI or other id",
    ]
    assert (report["failed_look_ups"], len(services.requests)) == ([], 3)
    assert "SECRET" not in str(services.requests + site.requests)
    assert LISTED.title not in owner.titles()


def test_ids_are_asked_in_batches_at_the_services_rate(client, services, waits):
    Owner(client, text="\n".join(map(arxiv_id, range(250))))
    assert [path.count("2610.") for path in services.requests] == [100, 100, 50]
    assert waits[-2:] == [3, 3]


def test_a_failed_look_up_is_tried_again_from_the_page(client, instance, services):
    working, services.files["api"] = services.files["api"], reply(status=503)
    stamped = io.BytesIO(paper_pdf(OUTSIDE[2].title, stamp=f"arXiv:{arxiv_id(2)}")), "a.pdf"
    owner = Owner(client, text=f"{arxiv_id(0)}\n{article_doi(1)}", file=stamped)
    assert stored(instance, owner.id) == titles_of(2, 1)
    page = client.get(owner.page).text
    assert "2 links or ids</a> could not be looked up" in page
    again = hidden_fields(page)["text"]
    assert "answered 503" in owner.submit("/file", text=again).text

    services.files["api"] = working
    assert owner.submit("/file", text=again).status_code == 303
    with instance.database.read() as db:
        entries = [entry for entry, _ in dated_entries(db, owner.id)]
    assert [(one.title, one.authors) for one in entries] == [
        (OUTSIDE[number].title, OUTSIDE[number].authors) for number in (2, 1, 0)
    ]
    report = owner.get("")["report"]
    assert report["skipped"] + report["repaired"] + report["failed_look_ups"] == []


def cut_off(request):
    reply(b'{"data": [{"title": "Tw', Content_Length=1000)(request)


@pytest.mark.parametrize(
    "answer",
    [
        reply(b""),
        reply(b"<!DOCTYPE html><html><body>Sign in</body></html>"),
        reply(b'{"version": "6.9"}'),
        reply(b"[null]"),
        reply(b"Rate exceeded."),
        reply(status=429, Retry_After=3600),
        reply(status=302, Location="/api/loop"),
        cut_off,
    ],
)
def test_a_bad_reply_is_a_failure_and_never_a_miss(client, services, answer):
    services.files.update(dict.fromkeys(services.files, answer))
    wanted = [f"arXiv:{arxiv_id(0)}", f"doi:{article_doi(1)}", "PMID:2", f"{PERSON}7"]
    report = Owner(client, text="\n".join([*wanted, LISTED_LINK])).get("")["report"]
    assert (report["entries"], report["failed_look_ups"]) == (1, wanted)


def test_a_waiting_page_is_told_the_progress(client, services):
    working, release = services.files["api"], threading.Event()
    services.files["api"] = lambda request: release.wait(30) and working(request)
    sending = threading.Thread(
        target=start,
        args=[client.application.test_client()],
        kwargs={"text": arxiv_id(0), "progress": "mine"},
    )
    sending.start()
    try:
        assert "arXiv: 0 of 1" in eventually(lambda: client.get("/progress?key=mine").json["text"])
        assert client.get("/progress?key=other").json["text"] == ""
    finally:
        release.set()
        sending.join()


def test_look_ups_count_towards_an_instances_limits(instance, services):
    instance.settings = instance.settings.model_copy(update={"look_ups_per_hour": 3})
    owner = Owner(create_app(instance).test_client(), text=f"{arxiv_id(0)} {arxiv_id(1)}")
    refused = owner.call("POST", "/entries", data={"text": f"{arxiv_id(2)} {arxiv_id(3)}"})
    assert (refused.status_code, len(services.requests)) == (429, 1)
    assert owner.ok("POST", "/entries", data={"text": f"{arxiv_id(2)} {LISTED_LINK}"})["change"]


def test_a_name_asks_who_is_meant_and_keeps_what_came_with_it(client, instance):
    file = io.BytesIO(paper_pdf("Steam in Small Rooms")), "a.pdf"
    page = start(client, text=f"Ida Velmont\n{LISTED_LINK}", file=file).text
    for shown in ("Kettle Lab 7", "Kettle Lab 8", OUTSIDE[3].title, "semanticscholar.org/"):
        assert shown in page
    assert "Nobody was ticked" in start(client, **hidden_fields(page)).text
    library_id = made(start(client, **hidden_fields(page), person=f"{PERSON}7"))
    assert stored(instance, library_id) == [
        "Steam in Small Rooms",
        LISTED.title,
        *titles_of(0, 1, 2),
    ]


def test_the_api_answers_a_name_with_the_links_to_choose_from(client, instance):
    asked = client.post("/api/v1/libraries", data={"text": "Dr. Velmont, Ida"})
    assert asked.status_code == 409
    links = re.findall(r"https://\S+", asked.json["error"]["message"])
    assert stored(instance, Owner(client, text="\n".join(links)).id) == titles_of(*range(5))


def test_while_semantic_scholar_refuses_the_catalogues_papers_are_used(client, instance, services):
    services.files["author"] = reply(status=429)
    name = LISTED.authors[0].name
    sent = start(client, text=name.lower())
    assert LISTED.title in stored(instance, made(sent))
    assert re.search("Semantic Scholar could not be asked.*429", client.get(sent.location).text)
    assert len(services.requests) > 1
    assert "no paper in the sources is by Ida Velmont" in start(client, text="Ida Velmont").text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Continual Learning", "Your topics"),
        ("continual learning, conformal prediction", "Your topics"),
        ("Continual learning\nconformal prediction", "Your topics"),
        ("how replay buffers prevent forgetting in small models", "Your topics"),
        ("Replay Buffers against Catastrophic Forgetting", "Pasted text"),
        ("Continual Learning\nConformal Prediction", "Pasted text"),
    ],
)
def test_topics_and_titles_are_told_apart_and_never_sent(client, services, text, name):
    made(start(client, text=text))
    assert name in client.get("/").text
    assert services.requests == []


@pytest.mark.on_both_databases
def test_a_watched_folder_asks_once_for_each_id_and_retries_failures(
    instance, services, tmp_path, clock
):
    def write(name, data):
        (folder / name).write_bytes(data)
        os.utime(folder / name, (1, 1))

    (folder := tmp_path / "papers").mkdir()
    write("links.txt", f"{arxiv_id(0)}\n{arxiv_id(99)}".encode())
    library_id = watch_files(instance, [folder])
    working, services.files["api"] = services.files["api"], reply(status=503)
    write("more.txt", arxiv_id(1).encode())
    write("steam.pdf", paper_pdf("Steam in Small Rooms"))
    reread_changed_files(instance)
    assert stored(instance, library_id) == [*titles_of(0), "Steam in Small Rooms"]

    services.files["api"] = working
    clock.advance(hours=1)
    for _ in range(2):
        reread_changed_files(instance)
    assert stored(instance, library_id) == [*titles_of(0, 1), "Steam in Small Rooms"]
    asked = [re.findall(r"2610\.\d+", path) for path in services.requests]
    assert asked == [[arxiv_id(0), arxiv_id(99)], [arxiv_id(1)], [arxiv_id(1)]]


def test_commands_take_ids_and_ask_once(services, site, tmp_path):
    site.list_on_site(invented_papers())
    (notes := tmp_path / "notes.txt").write_text(f"{arxiv_id(0)}\n{arxiv_id(99)}\n{LISTED_LINK}")
    arguments = notes, f"doi:{article_doi(1)}"
    ranked = bibscout("rank", *arguments, "--catalog", "icml-2026")
    assert f"arXiv:{arxiv_id(99)} was not found" in ranked.stderr
    assert "Entries read: 3" in ranked.stderr
    entries = json.loads(bibscout("inspect", *arguments, "--format", "json").stdout)["entries"]
    assert [one["title"] for one in entries] == [*titles_of(0), LISTED.title, *titles_of(1)]
    assert len(services.requests) == 2


def test_a_command_lists_the_people_of_a_name_and_sends_the_key(services, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_SEMANTIC_SCHOLAR_KEY", "kettle")
    result = bibscout("inspect", "Ida Velmont")
    assert f"{PERSON}7  Ida Velmont, Kettle Lab 7, 3 papers" in result.stderr
    assert (result.returncode, services.keys) == (1, ["kettle"])


def test_cited_papers_can_be_given_as_links(site):
    site.list_on_site(invented_papers())
    arguments = "related", LISTED.abstract, "--catalog", "icml-2026", "--top", 1
    assert LISTED.title in bibscout(*arguments).stdout
    result = bibscout(*arguments, "--cited", LISTED_LINK)
    assert (result.returncode, LISTED.title in result.stdout) == (0, False)


PREPRINTS = "".join(
    f"@article{{p{number}, title = {{{one.title}}}, author = {{Velmont, Ida}}, note = {{SECRET}},"
    f" journal = {{arXiv preprint arXiv:{arxiv_id(number)}}}, year = 2026}}\n"
    for number, one in enumerate(OUTSIDE)
).encode()


@pytest.fixture
def appeared(services):
    """The first is in a journal, the second has a stranger's DOI, and two have only a venue."""
    at_icml = {"externalIds": {"DBLP": "conf/icml/Velmont24"}, "venue": "ICML", "year": 2023}
    rows = [{"externalIds": {"DOI": article_doi(number)}, "venue": "Wrong"} for number in (0, 5)]
    rows += [at_icml, at_icml, {"venue": "arXiv.org"}]
    services.publications = {f"ARXIV:{arxiv_id(n)}": row for n, row in enumerate(rows)}
    services.papers.append((5, paper("Moss on Stones", by="Kai Lund")))


def test_the_command_looks_preprints_up_only_when_asked(services, appeared, tmp_path):
    (library := tmp_path / "mine.bib").write_bytes(PREPRINTS)
    arguments = "published", library, "--catalog", "sample", "--format", "bibtex"
    assert "--look-up asks" in bibscout(*arguments).stderr
    assert services.requests == []

    result = bibscout(*arguments, "--look-up")
    assert (result.stdout.count(JOURNAL), result.stdout.count("arXiv preprint")) == (1, 4)
    assert "Wrong" not in result.stdout
    assert "Published: 1. Doubtful: 1." in result.stderr
    assert "2 appeared at ICML 2024. For the records: --catalog icml-2024" in result.stderr
    assert services.posted == list(services.publications)

    services.files["paper"] = cut_off
    failed = bibscout(*arguments, "--look-up")
    assert failed.stdout.encode() == PREPRINTS
    assert "Semantic Scholar could not be asked" in failed.stderr


@pytest.mark.on_both_databases
def test_a_look_up_of_preprints_is_kept_for_its_library_alone(client, instance, services, appeared):
    other, owner = Owner(client, PREPRINTS), Owner(client, PREPRINTS)
    assert "Look up where they appeared" in client.get(f"{owner.page}/about").text
    assert services.requests == []

    page = client.get(owner.submit("/published/look-up").location).text
    assert "<b>1</b> of your 5 preprints" in page
    assert "2 appeared at ICML 2024." in page
    is_hosted = bool(instance.settings.database_url)
    assert ("add <code>icml-2024" if is_hosted else 'name="source" value="icml-2024"') in page
    file = {"file": (io.BytesIO(PREPRINTS), "mine.bib")}
    assert owner.call("POST", "/published", data=file).text.count(JOURNAL) == 1
    assert other.get("/published")["items"] == []

    found = other.ok("POST", "/published/look-up")
    assert found == owner.get("/published")
    assert found["venues"] == [{"name": "ICML 2024", "preprints": 2, "source": "icml-2024"}]
    owner.ok("DELETE")
    keys = [library_key(one.id, f"arxiv:{arxiv_id(0)}") for one in (owner, other)]
    with instance.database.read() as db:
        assert list(get_look_ups(db, keys)) == keys[1:]


@pytest.mark.parametrize("failing", ["paper", "works"])
@pytest.mark.parametrize(
    "answer", [reply(b""), reply(b"<html>Sign in"), reply(b"[null]"), reply(status=503), cut_off]
)
def test_a_failed_look_up_of_preprints_says_so_and_can_be_repeated(
    client, services, appeared, failing, answer
):
    owner = Owner(client, PREPRINTS)
    working, services.files[failing] = services.files[failing], answer
    found = owner.ok("POST", "/published/look-up")
    assert (found["items"], len(found["warnings"])) == ([], 1)
    services.files[failing] = working
    found = owner.ok("POST", "/published/look-up")
    assert ([one["venue"] for one in found["items"]], found["warnings"]) == ([JOURNAL], [])


def test_a_look_up_of_preprints_counts_towards_the_limits(instance, services):
    instance.settings = instance.settings.model_copy(update={"look_ups_per_hour": 3})
    owner = Owner(create_app(instance).test_client(), PREPRINTS)
    assert (owner.call("POST", "/published/look-up").status_code, services.requests) == (429, [])
