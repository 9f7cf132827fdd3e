"""Finding a conference's volume in PMLR's list."""

import pytest

from tests.seeds.fetching import fetch
from tests.support import LIST_PATH, invented_papers, site_row, titles

PAPERS = invented_papers()[:4]


def list_volumes(site, descriptions):
    """Follows the template from which PMLR generates the file."""
    site.files["/proceedings.yaml"] = (
        "".join(
            f'\n- volume: {volume}\n  url:  "https://proceedings.mlr.press/v{volume}"\n'
            f'  yaml:  "https://proceedings.mlr.press/v{volume}/assets/bib/citeproc.yaml"\n'
            f'  description: "{description}"'
            for volume, description in descriptions.items()
        ).encode()
        + b"    \n"
    )


@pytest.fixture
def icml_2027(site):
    site.list_rows([site_row(1, PAPERS[0], abstract="Inline.")])
    site.files[LIST_PATH.replace("2026", "2027")] = site.files.pop(LIST_PATH)
    site.publish_in_pmlr(PAPERS)


@pytest.mark.parametrize(
    ("name", "description", "venue"),
    [
        ("aistats-2025", "Proceedings of AISTATS 2025", "AISTATS 2025"),
        ("colt-2019", "COLT 2019 Proceedings", "COLT 2019"),
        ("uai-2031", "UAI 2031", "UAI 2031"),
        ("corl-2025", "Proceedings of CoRL 2025", "CoRL 2025"),
    ],
)
def test_a_conference_is_found_among_its_workshops(site, name, description, venue):
    site.publish_in_pmlr(PAPERS)
    others = {309: f'"Tea" at {venue}', 308: f"Proceedings of {venue} Workshop on Tea", "r5": ""}
    list_volumes(site, others | {306: description})
    papers = fetch(name)[0]["pmlr"].papers
    assert titles(papers) == titles(PAPERS)
    assert {paper.venue for paper in papers} == {venue}


def test_an_unlisted_year_is_told_from_a_cut_off_list(site):
    list_volumes(site, {306: "Proceedings of UAI 2025", 244: "Proceedings of UAI 2024"})
    assert "PMLR lists no volume for UAI 2031" in fetch("uai-2031")[1][0]
    site.files["/proceedings.yaml"] = site.files["/proceedings.yaml"][:-20]
    assert "cut off" in fetch("uai-2024")[1][0]


@pytest.mark.usefixtures("icml_2027")
def test_a_later_icml_gains_its_volume_once_pmlr_lists_it(site):
    list_volumes(site, {300: "Proceedings of AISTATS 2027"})
    results, causes = fetch("icml-2027")
    assert (list(results), causes) == (["site"], [])
    list_volumes(site, {306: "Proceedings of ICML 2027"})
    assert titles(fetch("icml-2027")[0]["pmlr"].papers) == titles(PAPERS)


@pytest.mark.usefixtures("icml_2027")
def test_the_site_is_enough_while_pmlrs_list_is_down():
    results, [cause] = fetch("icml-2027")
    assert list(results) == ["site"]
    assert "proceedings.yaml answered 404" in cause
