"""Feeds, drafts and libraries with faults that people have reported. Labels are model-labelled."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from server.cli import main

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def full_name(author):
    return author.get("literal") or f"{author.get('given', '')} {author['family']}".strip()


def facts_of(item):
    return {
        "title": item["title"],
        "authors": list(map(full_name, item.get("author", []))),
        "abstract": item.get("abstract", ""),
        "journal": item.get("container-title"),
        "doi": item.get("DOI"),
        "year": item.get("issued", {}).get("date-parts", [[None]])[0][0],
    }


@pytest.mark.parametrize("name", CASES)
def test_a_reported_case(name, monkeypatch):
    case = CASES[name]
    monkeypatch.chdir(FOLDER)
    result = CliRunner().invoke(main, shlex.split(case["command"])[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    assert result.stdout.strip() not in {"", "[]"}

    if "papers" in case:
        printed = list(map(facts_of, json.loads(result.stdout)))
        for expected, paper in zip(case["papers"], printed, strict=True):
            assert {field: paper[field] for field in expected} == expected
    assert [text for text in case.get("output_has", []) if text not in result.stdout] == []
    assert [text for text in case.get("output_lacks", []) if text in result.stdout] == []
    assert [text for text in case.get("messages_have", []) if text not in result.stderr] == []
    if title := case.get("no_phrases_for"):
        papers = json.loads(result.stdout)
        assert not any(paper["reasons"]["phrases"] for paper in papers if paper["title"] == title)
