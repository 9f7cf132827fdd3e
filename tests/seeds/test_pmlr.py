import pytest

from tests.seeds.fetching import fetch
from tests.support import PMLR_PATH, invented_papers, paper, titles

PAPERS = invented_papers()[:4]


@pytest.mark.parametrize("name", ["pmlr-97", "icml-2019"])
def test_a_volume_is_known_by_its_number_or_its_year(site, name):
    site.publish_in_pmlr(PAPERS)
    site.files[PMLR_PATH.replace("306", "97")] = site.files.pop(PMLR_PATH)
    assert titles(fetch(name)[0]["pmlr"].papers) == titles(PAPERS)


def test_pmlrs_unescaped_abstracts_cost_no_paper(site):
    abstracts = ["Up 5% on <b>tea</b> & $x_1$.", "An open { brace.", "A stray } brace.", "Fine."]
    site.publish_in_pmlr(
        [
            paper(record.title, text, "No Yes")
            for record, text in zip(PAPERS, abstracts, strict=True)
        ]
    )
    found = fetch("pmlr-306")[0]["pmlr"].papers
    assert titles(found) == titles(PAPERS)
    assert (found[0].abstract, found[3].abstract) == ("Up 5% on tea & x₁.", "Fine.")


@pytest.mark.parametrize(
    ("served", "cause"),
    [(b"", "is empty"), (b"<html>Moved</html>", "a web page"), (b"We are sorry. " * 20, "damaged")],
    ids=range(3),
)
def test_only_bibtex_passes_for_a_volume(site, served, cause):
    site.files[PMLR_PATH] = served
    results, [found] = fetch("pmlr-306")
    assert not results
    assert cause in found


def test_a_real_pmlr_volume_is_read_whole(real_data):
    found = fetch(real_data / "pmlr-site")[0]["main"].papers
    assert len(found) == 773
    assert all(record.abstract and record.pages and record.venue == "ICML 2019" for record in found)
