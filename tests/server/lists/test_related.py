import io
import json
import logging

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from server.cli import main
from tests.server.owner import Owner
from tests.support import invented_papers, read

CLOSEST = invented_papers()[0]
ABSTRACT = f"Zyxwvut {' '.join(CLOSEST.abstract.split()[::-1])}"


def entry(key, title):
    return f"@misc{{{key}, title = {{{title}}}}}\n"


def send(owner, text="", **files):
    uploads = [(io.BytesIO(data.encode()), name.replace("_", ".")) for name, data in files.items()]
    return owner.call("POST", "/related", data={"text": text, "file": uploads})


def run(*arguments, **options):
    return CliRunner().invoke(main, ["related", *map(str, arguments)], **options)


def titles_of(items):
    return [item["title"] for item in items]


@pytest.fixture
def owner(client):
    return Owner(client)


def test_the_command_the_api_and_the_page_agree(owner, tmp_path):
    first, second, third = titles_of(send(owner, ABSTRACT).json["items"])[:3]
    assert first == CLOSEST.title
    files = {
        "main_tex": r"\documentclass{article}\begin{document}\input{a}\bibliography{refs}",
        "a_tex": rf"{ABSTRACT} \citep{{one}} % \cite{{two}}",
        "refs_bib": entry("one", first) + entry("two", second),
    }
    for name, text in files.items():
        (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")

    reply = send(owner, **files).json
    marked = {item["title"]: item.get("uncited_key") for item in reply["items"]}
    assert (first in marked, marked[second], marked[third]) == (False, "two", None)
    assert "Entries cited: 1 of 2. Papers left out as cited: 1." in reply["summary"]

    result = run(tmp_path / "main.tex", "--format", "json")
    printed = json.loads(result.stdout)
    assert titles_of(printed) == list(marked)
    assert printed[0].items() <= reply["items"][0].items()
    assert reply["summary"] in result.stderr

    uploads = [(io.BytesIO(text.encode()), name.replace("_", ".")) for name, text in files.items()]
    page = owner.submit("/related", file=uploads).text
    places = [page.index(f'id="paper-{item["id"]}"') for item in reply["items"]]
    assert places == sorted(places)
    assert "Not cited: two" in page


def test_the_page_groups_papers_by_section_and_the_api_names_it(owner):
    other = invented_papers()[40]
    draft = f"# First\n\n{CLOSEST.abstract}\n\n# Second & last\n\n{other.abstract}"
    items = send(owner, draft).json["items"]
    sections = {item["title"]: item["section"] for item in items}
    assert (sections[CLOSEST.title], sections[other.title]) == ("First", "Second & last")
    page = owner.submit("/related", text=draft).text
    first, second = page.split('class="section">First<')[1].split('"section">Second &amp; last<')
    for item in items:
        assert f'id="paper-{item["id"]}"' in (first if item["section"] == "First" else second)


def test_the_command_takes_an_abstract_as_an_argument_or_on_stdin(instance, tmp_path):
    (cited := tmp_path / "cited.bib").write_text(entry("a", CLOSEST.title), encoding="utf-8")
    table = run(ABSTRACT, "--top", 3).stdout
    assert CLOSEST.title in table
    assert "Shared phrases" in table
    assert run("-", "--top", 3, input=ABSTRACT).stdout == table
    assert CLOSEST.title not in run(ABSTRACT, "--cited", cited).stdout


def test_the_command_overwrites_no_file_that_the_draft_uses(instance, tmp_path):
    (draft := tmp_path / "a.tex").write_text(r"graph \cite{a} \bibliography{refs}")
    (bib := tmp_path / "refs.bib").write_text(entry("a", "Tea"))
    assert "is an input and would be lost" in run(draft, "-o", bib).stderr
    assert bib.read_text() == entry("a", "Tea")
    assert "is a folder; name the draft's main file" in run(tmp_path).stderr
    assert "b.tex does not exist" in run(tmp_path / "b.tex").stderr
    assert "a text of 12 words or more" in run("graph neural networks").stderr


def test_the_library_marks_papers_and_exports_avoid_its_keys_and_the_drafts(client, tmp_path):
    paper = send(Owner(client), ABSTRACT).json["items"][0]
    key = read(client.get(f"/api/v1/papers/{paper['id']}/export").data).papers[0].citation_key
    owner = Owner(client, entry(key, CLOSEST.title).encode())
    bib = entry(f"{key}-2", "Oolong") + entry("unlike", "Rooibos")
    reply = send(owner, ABSTRACT, refs_bib=bib).json
    assert [item["id"] for item in reply["items"] if item["owned"]] == [paper["id"]]
    assert reply["taken"] == [f"{key}-2"]

    chosen = {"paper": [reply["items"][2]["id"], paper["id"], paper["id"]], "taken": reply["taken"]}
    exported = read(owner.call("GET", "/related/export", query_string=chosen).data).papers
    assert [one.title for one in exported] == [reply["items"][2]["title"], CLOSEST.title]
    assert exported[1].citation_key == f"{key}-3"

    (cited := tmp_path / "refs.bib").write_text(entry(key.upper(), "Oolong"))
    assert f"{{{key}-2," in run(ABSTRACT, "--cited", cited, "--format", "bibtex").stdout


def test_the_draft_is_neither_stored_nor_logged(owner, data_dir, caplog):
    caplog.set_level(logging.DEBUG)
    assert send(owner, ABSTRACT).json["items"]
    assert owner.submit("/related", text=ABSTRACT).status_code == 200
    assert run(ABSTRACT).exit_code == 0
    stored = b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())
    assert b"zyxwvut" not in stored.lower()
    assert "zyxwvut" not in caplog.text.lower()


def test_what_is_no_draft_is_refused_and_typed_text_stays_text(owner):
    assert "No draft was sent" in send(owner).json["error"]["message"]
    assert "a.pdf is a PDF" in send(owner, a_pdf="%PDF-1.7").json["error"]["message"]
    refused = owner.submit("/related", text="1 < 2")
    assert (refused.status_code, "1 &lt; 2</textarea>" in refused.text) == (400, True)
    page = owner.submit("/related", text=rf"\section{{A}} {ABSTRACT} \cite{{<img src=x>}}").text
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page
    assert "No paper is ticked" in owner.client.get(f"{owner.page}/related/export").text


def test_in_a_browser_from_a_draft_to_an_export_and_back(owner, serve, browser):
    page = browser.new_context().new_page()
    page.goto(f"{serve().url}/open/{owner.token}")
    page.get_by_role("link", name="Writing").click()
    page.get_by_label("Title and abstract").fill(ABSTRACT)
    page.get_by_role("button", name="Find related work").click()
    page.wait_for_load_state()
    first, export = page.locator(".paper").first, page.locator("#chosen button")
    expect(export).to_be_disabled()
    first.get_by_label("Export").check()
    first.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status").filter(has_text="Saved")).to_be_attached()

    first.get_by_role("link", name=CLOSEST.title).click()
    expect(page.locator("h1")).to_have_text(CLOSEST.title)
    page.go_back()
    expect(page.locator("#ticked")).to_have_text("1 ticked")
    expect(first).to_have_attribute("data-state", "saved")
    with page.expect_download() as download:
        export.click()
    assert [one.title for one in read(download.value.path().read_bytes()).papers] == [CLOSEST.title]
