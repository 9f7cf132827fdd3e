import json
import re
import threading

import pytest

from seeds import download
from seeds.download import Downloader
from seeds.merging import merge
from seeds.sources import Sites, fetch_source
from tests.support import (
    ABSTRACTS_PATH,
    LIST_PATH,
    PMLR_PATH,
    invented_papers,
    paper,
    site_row,
    titles,
)

PAPERS = invented_papers()[:4]


def fetch(source, site=None):
    sites = site and Sites(dict.fromkeys(["icml", "neurips", "iclr"], site.url), site.url, "", "")
    downloader = Downloader(offline=True, progress=lambda *_: None)
    harvests, errors = fetch_source(str(source), sites, downloader)
    return harvests, list(map(str, errors))


def merged(site):
    harvests, _ = fetch("icml-2026", site)
    return [work.paper for work in merge(one.papers for one in harvests.values())]


@pytest.mark.parametrize("publish", ["list_on_site", "publish_in_pmlr"])
def test_either_part_of_the_default_is_enough(site, publish):
    getattr(site, publish)(PAPERS)
    found = merged(site)
    assert [(one.title, one.abstract, one.authors) for one in found] == [
        (one.title, one.abstract, one.authors) for one in PAPERS
    ]
    assert {one.venue for one in found} == {"ICML 2026"}


def test_both_parts_give_one_record_with_the_publishers_details(site):
    site.list_on_site(PAPERS)
    site.publish_in_pmlr(PAPERS[:3])
    first, *_, last = found = merged(site)
    assert titles(found) == titles(PAPERS)
    assert (first.pages, first.publisher, last.publisher) == ("10–19", "PMLR", "")
    assert first.url.startswith("https://proceedings.mlr.press")
    assert "openreview:forum1" in first.identifiers


@pytest.mark.parametrize("name", ["neurips-2025", "iclr-2031", "icml-2027"])
def test_any_year_of_a_conference_site_is_known(site, name):
    site.list_rows([site_row(1, PAPERS[0], abstract="Inline.")])
    site.files[LIST_PATH.replace("icml-2026", name)] = site.files.pop(LIST_PATH)
    harvests, causes = fetch(name, site)
    [found] = harvests["site"].papers
    assert (found.venue.lower(), found.abstract, causes) == (name.replace("-", " "), "Inline.", [])


@pytest.mark.parametrize("name", ["pmlr-97", "icml-2019"])
def test_a_volume_is_known_by_its_number_or_its_year(site, name):
    site.publish_in_pmlr(PAPERS)
    site.files[PMLR_PATH.replace("306", "97")] = site.files.pop(PMLR_PATH)
    assert titles(fetch(name, site)[0]["pmlr"].papers) == titles(PAPERS)


def test_pmlrs_unescaped_abstracts_cost_no_paper(site):
    abstracts = ["Up 5% on <b>tea</b> & $x_1$.", "An open { brace.", "A stray } brace.", "Fine."]
    site.publish_in_pmlr(
        [paper(one.title, text, "No Yes") for one, text in zip(PAPERS, abstracts, strict=True)]
    )
    found = fetch("pmlr-306", site)[0]["pmlr"].papers
    assert titles(found) == titles(PAPERS)
    assert (found[0].abstract, found[3].abstract) == ("Up 5% on tea & x₁.", "Fine.")


@pytest.mark.parametrize(
    ("served", "cause"),
    [(b"", "is empty"), (b"<html>Moved</html>", "a web page"), (b"We are sorry. " * 20, "damaged")],
    ids=range(3),
)
def test_only_bibtex_passes_for_a_volume(site, served, cause):
    site.files[PMLR_PATH] = served
    harvests, [found] = fetch("pmlr-306", site)
    assert not harvests
    assert cause in found


def test_a_stray_byte_costs_no_row(site):
    site.list_on_site(PAPERS)
    site.files[ABSTRACTS_PATH] = site.files[ABSTRACTS_PATH].replace(b". ", b".\xff\n", 1)
    assert all(one.abstract for one in merged(site))


def test_rows_of_one_submission_are_one_paper(site):
    site.list_rows([site_row(1, PAPERS[0]), site_row(1, paper("Its Other Name"), id=2)])
    assert titles(merged(site)) == [PAPERS[0].title]


def test_a_server_that_stalls_is_given_up(site, monkeypatch):
    monkeypatch.setattr(download, "_SILENT_SECONDS", 0.05)
    given_up = threading.Event()
    site.files[PMLR_PATH] = lambda _: given_up.wait(60)
    assert "did not answer in time" in fetch("pmlr-306", site)[1][0]
    given_up.set()


def test_an_oral_and_its_poster_are_one_paper(site):
    oral = site_row(9, paper("An Earlier Name"), eventtype="Oral", related_events_ids=[1])
    site.list_rows([oral, site_row(1, PAPERS[0], decision="Accept (spotlight)")])
    [found] = merged(site)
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
    [found] = merged(site)
    assert found.title == "Fast τ²-Kettles"
    assert found.abstract == "We boil 2× faster & share (https://example.org) A* too."
    assert [one.family for one in found.authors] == ["O'Dell", "Harlowen", "van der Ark", "Solo"]
    assert found.authors[2].given == "Rémi"
    assert ABSTRACTS_PATH not in site.requests


def test_odd_rows_cost_only_themselves(site):
    odd = {"id": 2, "name": "Odd", "authors": [None, {}], "topic": 4, "related_events_ids": None}
    site.list_rows([None, {"id": 3}, odd, site_row(4, PAPERS[1], visible=False)])
    harvest = fetch("icml-2026", site)[0]["site"]
    assert titles(harvest.papers) == ["Odd"]
    assert "2 rows" in harvest.warnings[0]
    assert "abstracts are missing" in harvest.warnings[1]


def test_a_truncated_list_is_refused(site):
    site.list_rows([site_row(1, PAPERS[0])], count=5000)
    harvests, causes = fetch("icml-2026", site)
    assert not harvests
    assert "1 of its 5,000 rows" in causes[1]


def test_offline_stops_a_redirect_that_would_leave_the_machine(site):
    def redirect(request):
        request.send_response(302)
        request.send_header("Location", "http://elsewhere.invalid/")
        request.end_headers()

    site.files[LIST_PATH] = redirect
    assert fetch(site.url + LIST_PATH)[1] == ["downloads are switched off by BIBSCOUT_OFFLINE"]


def test_a_download_has_a_size_limit(site, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 100)
    site.list_on_site(PAPERS)
    assert "is larger than" in fetch(site.url + LIST_PATH)[1][0]


@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n"])
def test_abstracts_saved_as_text_get_a_marked_label(tmp_path, between):
    abstracts = [f"{one.abstract} {one.abstract}" for one in PAPERS]
    (tmp_path / "page.txt").write_bytes(between.join(["论文列表", *abstracts]).encode())
    found = fetch(tmp_path / "page.txt")[0]["main"].papers
    assert [one.abstract for one in found] == abstracts
    assert found[0].title.startswith("[Untitled abstract] Continual learning methods replay")
    assert not any(one.authors or one.url or one.own_title for one in found)


def test_a_folder_says_which_files_it_left_out(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"title": "Kept"}]))
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7")
    harvest = fetch(tmp_path)[0]["main"]
    assert titles(harvest.papers) == ["Kept"]
    assert "b.pdf is a PDF" in harvest.warnings[0]


def test_icml_2026_is_whole_and_clean(icml_papers):
    assert len(merge([icml_papers])) == 6628
    assert sum("oral" in one.distinctions for one in icml_papers) == 168
    assert sum("spotlight" in one.distinctions for one in icml_papers) == 574
    names = " ".join(author.name for one in icml_papers for author in one.authors)
    assert not re.search(r"[&\\{}]|PhD", names)
    text = " ".join(f"{one.title} {one.abstract}" for one in icml_papers)
    assert not re.search(r"\*\*|\\text|\\emph|&amp;", text)


def test_saved_abstracts_that_icml_lists_do_not_appear_twice(real_data, icml_papers):
    pages = fetch(real_data / "abstract-pages")[0]["main"].papers
    assert len(merge([pages])) == 49
    for lists in ([icml_papers, pages], [pages, icml_papers]):
        assert sum(not work.paper.own_title for work in merge(lists)) == 6


def test_a_real_pmlr_volume_is_read_whole(real_data):
    found = fetch(real_data / "pmlr-site")[0]["main"].papers
    assert len(found) == 773
    assert all(one.abstract and one.pages and one.venue == "ICML 2019" for one in found)
