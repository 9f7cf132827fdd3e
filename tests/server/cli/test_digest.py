"""`bibscout digest`, and the workflow that runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import feedparser
import pytest
import yaml
from click.testing import CliRunner

from recommender.atomic_write import atomic_write
from server.cli import main
from server.services import digests
from tests.receivers import SECRET, Mailbox, Webhook
from tests.support import WIDE_LIBRARY, bibscout, invented_papers, pmlr_entry, program, read, titles
from tests.zotero_stand_in import KEY

WORKFLOW = Path(__file__).parents[3] / "docs" / "digest.yml"
SITE = Path("site")


def write_catalog(papers):
    entries = (pmlr_entry(*pair) for pair in enumerate(papers, start=1))
    Path("catalog.bib").write_text("".join(entries), encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)  # it would keep a closed stream
    Path("library.bib").write_bytes(WIDE_LIBRARY)
    write_catalog(invented_papers())


def run(*options, command="digest", library="library.bib", status=0):
    arguments = [command, library, "--catalog", "catalog.bib", *options]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


publish = partial(run, "--site", "site", "--top", "3")


def best(*options, library="library.bib"):
    printed = run("--format", "json", *options, command="rank", library=library).stdout
    return [hit["title"] for hit in json.loads(printed)]


def feed():
    parsed = feedparser.parse((SITE / "feed.xml").read_bytes())
    assert not parsed.bozo
    return parsed.entries


def picks():
    return titles(read((SITE / "picks.bib").read_bytes()).papers)


def all_text():
    return "".join(path.read_text(encoding="utf-8") for path in SITE.iterdir())


def test_each_run_adds_the_next_papers_also_from_an_empty_data_folder(data_dir):
    order = best()
    publish("--site-url", "https://example.org/papers/")
    first = feed()
    shutil.rmtree(data_dir)
    publish()
    assert [entry.title for entry in feed()] == order[3:6] + order[:3]
    assert [entry.id for entry in feed()[3:]] == [entry.id for entry in first]
    assert all(entry.link.startswith("https://proceedings.mlr.press/") for entry in feed())
    assert picks() == order[:6]
    assert all(title in (SITE / "index.html").read_text(encoding="utf-8") for title in order[:6])
    assert "https://example.org/papers/feed.xml" in all_text()
    assert os.name != "posix" or (SITE / "feed.xml").stat().st_mode & 0o044 == 0o044


def test_a_paper_is_not_sent_again_under_a_new_title_or_address():
    publish()
    revised = [replace(one, title=f"Revisiting {one.title}") for one in invented_papers()]
    before = (SITE / "sent.json").read_bytes()
    for papers in (revised, invented_papers()[::-1]):  # the order sets the addresses
        (SITE / "sent.json").write_bytes(before)
        write_catalog(papers)
        publish()
        assert len({title.removeprefix("Revisiting ") for title in picks()}) == 6


def test_a_source_that_fails_does_not_stop_the_others(site):
    failing = (
        "--catalog",
        "icml-2026",
        "--catalog",
        f"{site.url}/gone.bib",
        "--catalog",
        "lost.bib",
    )
    said = bibscout("digest", "library.bib", *failing, "--catalog", "catalog.bib", "--site", "site")
    assert (said.returncode, said.stderr.count("The other sources are used.")) == (0, 3)
    assert picks() == best()[:20]
    assert bibscout("digest", "library.bib", *failing, "--site", "site").returncode == 1
    run(*failing, command="rank", status=1)


def test_without_catalog_the_stored_sources_are_fetched_first(site):
    order = best()
    write_catalog([one for one in invented_papers() if one.title != order[0]])
    assert bibscout("sources", "add", Path("catalog.bib").resolve()).returncode == 0
    for _ in range(2):
        assert bibscout("digest", "library.bib", "--site", "site", "--top", 1).returncode == 0
        write_catalog(invented_papers())
    assert picks() == [order[1], order[0]]


def test_the_library_is_named_only_when_asked():
    entries = titles(read(WIDE_LIBRARY).papers)
    publish("--name-library")
    assert any(title in all_text() for title in entries)
    publish()
    assert not any(title in all_text() for title in entries)
    assert "Shared phrases" in feed()[0].summary


def test_filters_and_interests_choose_as_in_rank_and_each_has_its_own_history():
    for options in (("--require", "graph"), ("--interest", "graph")):
        printed = [run(*options, "--top", "1", "--format", "json").stdout for _ in range(2)]
        assert [json.loads(one)[0]["title"] for one in printed] == best(*options)[:2]


def test_with_nothing_left_the_site_says_why_once_and_no_message_is_sent():
    run("--site", "site", "--top", "all")
    sent = picks()
    with Webhook() as hook:
        for _ in range(2):
            assert "no new edition" in publish("--notify", hook.address).stderr
    assert (hook.attempts, picks(), len(feed())) == (0, sent, len(sent) + 1)
    assert "no more papers" in feed()[0].title


def test_a_message_that_failed_is_sent_by_the_next_run_and_only_to_its_address():
    order = best()
    with Mailbox() as mailbox, Webhook() as hook:
        mistyped = mailbox.address.replace(SECRET, f"{SECRET}x")
        failed = publish("--notify", mistyped, "--notify", hook.address, status=1)
        assert "code 535" in failed.stderr
        assert picks() == order[:3]
        publish("--notify", mailbox.address, "--notify", hook.address)
    mails = [mailbox.body("plain", number) for number in range(len(mailbox.messages))]
    for texts in (mails, [message["message"] for message in hook.messages]):
        assert [[one for one in order if one in text] for text in texts] == [order[:3], order[3:6]]
    assert feed()[0].link in mails[1]
    assert "Shared phrases" in mailbox.body("html")
    assert SECRET not in all_text() + failed.output


def test_what_waited_for_a_wrong_port_goes_to_the_corrected_address_alone():
    order = best()
    with Webhook() as closed:
        pass
    with Webhook() as steady, Webhook() as corrected:
        publish("--notify", steady.address, "--notify", closed.address, status=1)
        publish("--notify", steady.address, "--notify", corrected.address)
    for hook in (steady, corrected):
        texts = [message["message"] for message in hook.messages]
        assert [[one for one in order if one in text] for text in texts] == [order[:3], order[3:6]]


def test_one_refused_mailbox_holds_up_no_other_and_catches_up_later():
    with Mailbox() as mailbox:
        address = f"{mailbox.address}&to=a@example.org,b@example.org"
        mailbox.refused.add("b@example.org")
        for _ in range(2):
            failed = publish("--notify", address, status=1)
        mailbox.refused.clear()
        publish("--notify", address)
    assert "Not sent to address 1 (E-Mail, recipient 2 of 2)" in failed.stderr
    assert "@example.org" not in failed.output + all_text()
    assert mailbox.bodies_for("a@example.org") == mailbox.bodies_for("b@example.org")
    assert len(set(mailbox.bodies_for("a@example.org"))) == len(mailbox.messages) / 2 == 3


def test_ntfy_gets_every_paper_in_messages_that_it_takes(monkeypatch):
    monkeypatch.delenv("BIBSCOUT_OFFLINE", raising=False)
    with Webhook() as hook:
        address = f"ntfy://127.0.0.1:{hook.server_port}/topic?mode=private"
        run("--site", "site", "--top", "all", "--notify", address)
    texts = [message["message"] for message in hook.messages]
    assert len(texts) > 1
    assert all(len(text.encode()) <= 4096 for text in texts)
    assert len(re.findall("^• ", "\n".join(texts), re.MULTILINE)) == len(picks())


@pytest.mark.parametrize("writes", range(4))
def test_a_run_that_stops_before_any_write_loses_and_repeats_nothing(writes, monkeypatch):
    allowed = iter(range(writes))

    def stopping(path):
        if next(allowed, None) is None:
            raise SystemExit(9)
        return atomic_write(path)

    with Webhook() as hook:
        with monkeypatch.context() as patched:
            patched.setattr(digests, "atomic_write", stopping)
            publish("--notify", hook.address, status=9)
        publish("--notify", hook.address)
    assert picks() == best()[: 6 if writes else 3]
    chat = "".join(message["message"] for message in hook.messages)
    assert {chat.count(title) for title in picks()} == {1}


def test_bad_input_is_refused_and_changes_nothing():
    refused = publish("--notify", f"nonsense://{SECRET}", status=1).stderr
    assert "not an address" in refused
    assert SECRET not in refused
    with digests.open_folder(SITE, is_site=True):
        assert "Another run" in publish(status=1).stderr
    for name, cause in (("index.html", "would be overwritten"), ("sent.json", "is damaged")):
        (SITE / name).write_text("mine")
        assert cause in publish(status=1).stderr
        assert (SITE / name).read_text() == "mine"


def test_a_zotero_account_is_read_with_a_key_from_the_environment(zotero, monkeypatch):
    zotero.local_api_is_on = False
    thesis = zotero.personal.add_collection("PRIVATE thesis")
    for entry in read(WIDE_LIBRARY).papers:
        zotero.personal.add(entry.title, collections=[thesis] * ("Graph" in entry.title))
    monkeypatch.setenv("BIBSCOUT_ZOTERO_KEY", KEY)
    publish(library="zotero:PRIVATE thesis")
    assert picks() == best("--interest", "thesis", library="zotero:")[:3] != best()[:3]
    assert "PRIVATE" not in all_text()
    assert KEY not in all_text()


def test_the_workflow_passes_actionlint():
    subprocess.run([program("actionlint"), WORKFLOW], check=True)


def git(*arguments):
    identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.org")
    return subprocess.check_output([program("git"), *identity, *arguments], text=True)


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A repository with the library and one edition. The test runs in a clone of it."""
    origin = tmp_path / "origin.git"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    publish()
    git("init", "--quiet")
    git("add", "library.bib", "catalog.bib", "site/sent.json")
    git("commit", "--quiet", "--message", "Start")
    git("clone", "--quiet", "--bare", ".", origin)
    git("clone", "--quiet", origin, tmp_path / "runner")
    monkeypatch.chdir(tmp_path / "runner")
    return origin


def run_workflow(**values):
    """Runs the workflow's commands but for the installation, and returns the step that failed."""
    workflow = yaml.safe_load(WORKFLOW.read_text(encoding="utf-8"))
    installed = f'pip() {{ :; }}; bibscout() {{ "{sys.executable}" -m server "$@"; }}\n'
    given = {"CATALOG": "catalog.bib ./catalog.bib", "PYTHONPATH": str(WORKFLOW.parents[1])}
    for step in workflow["jobs"]["digest"]["steps"]:
        own = {name: values.get(name, "") for name in step.get("env", ())}
        environment = os.environ | workflow["env"] | given | own
        script = installed + step.get("run", "")
        if subprocess.run([program("bash"), "-ec", script], env=environment).returncode:
            return step["name"]
    return None


def test_the_workflow_carries_on_from_what_its_last_run_committed(origin):
    with Mailbox() as mailbox:
        values = {"SITE_URL": "https://example.org/papers", "BIBSCOUT_NOTIFY": mailbox.address}
        assert run_workflow(IS_PRIVATE="true", **values) is None
    assert picks() == best()[:8]
    assert picks()[3] in mailbox.body()
    assert "https://example.org/papers/" in mailbox.body()
    assert git("-C", origin, "show", "HEAD:site/sent.json") == (SITE / "sent.json").read_text()


def test_the_workflow_stops_in_a_public_repository_that_holds_the_library(origin):
    assert run_workflow(IS_PRIVATE="false") == "Check that the library is private"


def test_the_workflow_sends_nothing_that_it_could_not_record(origin):
    shutil.rmtree(origin)
    with Webhook() as hook:
        failed = run_workflow(IS_PRIVATE="true", BIBSCOUT_NOTIFY=hook.address)
    assert (failed, hook.attempts) == ("Check that what is sent can be recorded", 0)
