"""The MCP server, through the SDK's own client."""

import os
import sys
from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from server.cli import main
from server.mcp import create_server
from tests.commands import command
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, invented_papers, read

PAPER = invented_papers()[0]


class Assistant:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def result(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def ids(self, tool, **arguments):
        return ids_of(self.call(tool, **arguments)["papers"])

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text


def ids_of(papers):
    return [paper["id"] for paper in papers]


@pytest.fixture
def connect():
    with start_blocking_portal() as portal, ExitStack() as stack:

        def connect(server, **options):
            client = portal.wrap_async_context_manager(Client(server, **options))
            return Assistant(portal, stack.enter_context(client))

        yield connect


@pytest.fixture
def owner(client):
    return Owner(client)


@pytest.fixture
def assistant(owner, instance, connect):
    return connect(create_server(instance, None))


def test_over_stdio_a_paper_is_found_saved_and_cited(owner, connect):
    program, *arguments = command("mcp")
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    assistant = connect(server, mode="legacy")  # the handshake that most assistants use
    writes = {tool.name: not tool.annotations.read_only_hint for tool in assistant.tools()}
    assert writes == {"save_paper": True} | dict.fromkeys(
        ["recommendations", "search", "related_work", "reading_list", "bibtex"], False
    )
    [found] = assistant.ids("search", query=PAPER.title, top=1)
    assistant.call("save_paper", paper_id=found, note="für §2")
    assert [item["mark"]["note"] for item in owner.papers("/reading-list")] == ["für §2"]
    [entry] = read(assistant.result("bibtex", paper_ids=[found]).content[0].text).papers
    assert (entry.title, entry.authors) == (PAPER.title, PAPER.authors)


def test_the_tools_give_what_the_api_gives(owner, assistant):
    assert assistant.ids("recommendations", top=5, page=2) == ids_of(owner.papers())[5:10]
    interest = owner.get("/interests")["items"][0]["name"]
    assert interest in assistant.call("recommendations")["notes"][0]
    wanted = ids_of(owner.papers(interest=interest))[:10]
    assert assistant.ids("recommendations", interest=interest) == wanted
    assert assistant.ids("search", query="graph") == ids_of(owner.papers("/search", q="graph"))[:10]
    related = owner.ok("POST", "/related", data={"text": PAPER.abstract})["items"]
    assert assistant.ids("related_work", text=PAPER.abstract) == ids_of(related)[:10]


def test_an_unwanted_subject_is_not_given_as_an_interest(owner, assistant):
    owner.ok("POST", "/interests", json={"text": "federated learning", "level": "less"})
    notes = assistant.call("recommendations")["notes"]
    assert [note for note in notes if "federated" in note] == [
        "The user wants less of: federated learning."
    ]


def test_related_work_leaves_out_titles_and_what_a_file_cites(assistant, tmp_path, data_dir):
    [itself] = assistant.ids("related_work", text=PAPER.abstract, top=1)
    assert itself not in assistant.ids("related_work", text=PAPER.abstract, cited=[PAPER.title])
    (tmp_path / "refs.bib").write_text(f"@misc{{a, title = {{{PAPER.title}}}}}")
    (tmp_path / "a.md").write_text(f"{PAPER.abstract} [@a]")
    assert itself not in assistant.ids("related_work", path=str(tmp_path / "a.md"))
    assert "not a draft's file" in assistant.error("related_work", path=str(tmp_path / "refs.bib"))


def test_saving_loses_no_note_and_no_mark_and_can_be_repeated(owner, assistant):
    paper, other = owner.papers()[:2]
    owner.mark(paper, state="read", note="mine")
    for note in ("theirs", "theirs", ""):
        saved = assistant.call("save_paper", paper_id=paper["id"], note=note)
        assert (saved["mark"], saved["note"]) == ("read", "mine\n\ntheirs")
    owner.mark(other, state="dismissed")
    assistant.call("save_paper", paper_id=other["id"])
    assert assistant.ids("reading_list", state="saved") == [other["id"]]
    assert assistant.ids("reading_list", query="theirs") == [paper["id"]]


def test_a_failure_or_an_empty_result_says_why(assistant):
    assert "no such paper" in assistant.error("bibtex", paper_ids=["made-up"])
    assert "no such paper" in assistant.error("save_paper", paper_id="made-up")
    assert "choose one of bibtex" in assistant.error("bibtex", paper_ids=["a"], format="word")
    assert "either its text or its path" in assistant.error("related_work")
    assert "top" in assistant.error("search", top=0)
    assert "No paper matches" in assistant.call("search", query="zyxwvut")["notes"][-1]
    assert assistant.call("reading_list")["notes"] == ["No paper is saved yet."]
    assert "The last page is" in assistant.call("recommendations", page=99)["notes"][-1]


def test_it_keeps_to_one_library_and_sees_it_change(owner, client, instance, assistant, connect):
    paper = assistant.call("recommendations")["papers"][0]
    newer = Owner(client, OTHER_LIBRARY)
    assistant.call("save_paper", paper_id=paper["id"])
    assert (len(owner.papers("/reading-list")), newer.papers("/reading-list")) == (1, [])
    assert connect(create_server(instance, None)).ids("reading_list") == []
    assert connect(create_server(instance, owner.id)).ids("reading_list") == [paper["id"]]

    owner.upload(f"@misc{{a, title = {{{PAPER.title}}}}}".encode())
    assert assistant.call("search", query=PAPER.title)["papers"][0]["in_library"]


def test_a_new_installation_is_told_what_it_lacks(start, connect):
    from server.web.app import create_app

    assistant = connect(create_server(instance := start(), None))
    assert "run “bibscout serve mine.bib” once" in assistant.error("search", query="graph")
    Owner(create_app(instance).test_client())
    assert "must not be cited" in assistant.call("search", query="graph")["notes"][0]


def test_the_command_names_a_wrong_id_and_a_missing_extra(instance, monkeypatch):
    assert "no such library" in CliRunner().invoke(main, ["mcp", "--library", "x"]).stderr
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert 'pip install ".[mcp]"' in CliRunner().invoke(main, ["mcp"]).stderr
