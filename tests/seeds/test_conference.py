import json
import re

import pytest

from seeds.merging import merge
from tests.seeds.fetching import fetch
from tests.support import ABSTRACTS_PATH, LIST_PATH, invented_papers, paper, site_row, titles

PAPERS = invented_papers()[:4]


def merged():
    results, _ = fetch("icml-2026")
    return [work.paper for work in merge(result.papers for result in results.values())]


@pytest.mark.parametrize("publish", ["list_on_site", "publish_in_pmlr"])
def test_either_part_of_the_default_is_enough(site, publish):
    getattr(site, publish)(PAPERS)
    found = merged()
    assert [(record.title, record.abstract, record.authors) for record in found] == [
        (record.title, record.abstract, record.authors) for record in PAPERS
    ]
    assert {record.venue for record in found} == {"ICML 2026"}


def test_both_parts_give_one_record_with_the_publishers_details(site):
    site.list_on_site(PAPERS)
    site.publish_in_pmlr(PAPERS[:3])
    first, *_, last = found = merged()
    assert titles(found) == titles(PAPERS)
    assert (first.pages, first.publisher, last.publisher) == ("10–19", "PMLR", "")
    assert first.url.startswith("https://proceedings.mlr.press")
    assert "openreview:forum1" in first.identifiers


def test_one_invalid_byte_spoils_no_other_character(site):
    rows = [site_row(1, paper("Schrödinger’s Kettle"), abstract="Tea # time.")]
    listing = json.dumps({"results": rows}, ensure_ascii=False).encode()
    site.files[LIST_PATH] = listing.replace(b"#", b"\xff")
    assert titles(merged()) == ["Schrödinger’s Kettle"]


@pytest.mark.parametrize("name", ["neurips-2025", "iclr-2031"])
def test_any_year_of_a_conference_site_is_known(site, name, monkeypatch):
    monkeypatch.setenv(f"BIBSCOUT_{name.partition('-')[0].upper()}_URL", site.url)
    site.list_rows([site_row(1, PAPERS[0], abstract="Inline.")])
    site.files[LIST_PATH.replace("icml-2026", name)] = site.files.pop(LIST_PATH)
    results, causes = fetch(name)
    [found] = results["site"].papers
    assert (found.venue.lower(), found.abstract, causes) == (name.replace("-", " "), "Inline.", [])


def test_a_stray_byte_costs_no_row(site):
    site.list_on_site(PAPERS)
    site.files[ABSTRACTS_PATH] = site.files[ABSTRACTS_PATH].replace(b". ", b".\xff\n", 1)
    assert all(record.abstract for record in merged())


def test_rows_of_one_submission_are_one_paper(site):
    site.list_rows([site_row(1, PAPERS[0]), site_row(1, paper("Its Other Name"), id=2)])
    assert titles(merged()) == [PAPERS[0].title]


def test_an_oral_and_its_poster_are_one_paper(site):
    oral = site_row(9, paper("An Earlier Name"), eventtype="Oral", related_events_ids=[1])
    site.list_rows([oral, site_row(1, PAPERS[0], decision="Accept (spotlight)")])
    [found] = merged()
    assert (found.title, set(found.distinctions)) == (PAPERS[0].title, {"oral", "spotlight"})


def test_names_and_text_come_out_clean(site):
    names = ["Kay O&amp;#x27;Dell", "Pim Harlowen, PhD", "R{{\\&amp;#x27;e}}mi van der Ark", "Solo"]
    row = site_row(
        1,
        paper("*Fast* $\\tau^2$-Kettles"),
        authors=[{"fullname": name} for name in names],
        abstract="We boil **2$\\times$** \\emph{faster} &amp; [share](https://example.org) A* too.",
    )
    site.list_rows([row])
    [found] = merged()
    assert found.title == "Fast τ²-Kettles"
    assert found.abstract == "We boil 2× faster & share (https://example.org) A* too."
    assert [record.family for record in found.authors] == [
        "O'Dell",
        "Harlowen",
        "van der Ark",
        "Solo",
    ]
    assert found.authors[2].given == "Rémi"
    assert ABSTRACTS_PATH not in site.requests


def test_odd_rows_cost_only_themselves(site):
    odd = {"id": 2, "name": "Odd", "authors": [None, {}], "topic": 4, "related_events_ids": None}
    site.list_rows([None, {"id": 3}, odd, site_row(4, PAPERS[1], visible=False)])
    result = fetch("icml-2026")[0]["site"]
    assert titles(result.papers) == ["Odd"]
    assert "2 rows" in result.warnings[0]
    assert "abstracts are missing" in result.warnings[1]


def test_a_truncated_list_is_refused(site):
    site.list_rows([site_row(1, PAPERS[0])], count=5000)
    results, causes = fetch("icml-2026")
    assert not results
    assert "1 of its 5,000 rows" in causes[1]


def test_icml_2026_is_whole_and_clean(icml_papers):
    assert len(merge([icml_papers])) == 6628
    assert sum("oral" in record.distinctions for record in icml_papers) == 168
    assert sum("spotlight" in record.distinctions for record in icml_papers) == 574
    names = " ".join(author.name for record in icml_papers for author in record.authors)
    assert not re.search(r"[&\\{}]|PhD", names)
    text = " ".join(f"{record.title} {record.abstract}" for record in icml_papers)
    assert not re.search(r"\*\*|\\text|\\emph|&amp;", text)


@pytest.mark.parametrize(("covered", "is_reported"), [(18, False), (12, True)])
def test_a_file_with_few_of_the_abstracts_is_reported(site, covered, is_reported):
    site.list_on_site(invented_papers()[:20])
    abstracts = list(json.loads(site.files[ABSTRACTS_PATH]).items())
    site.files[ABSTRACTS_PATH] = json.dumps(dict(abstracts[:covered])).encode()
    results, _ = fetch("icml-2026")
    assert ("only 12 of 20 papers" in " ".join(results["site"].warnings)) == is_reported
