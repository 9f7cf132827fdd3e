import re

import pytest

from recommender import Author
from recommender.export.formats import export
from seeds.merging import merge
from tests.anthology_stand_in import collection, paper_element, volume
from tests.seeds.fetching import fetch
from tests.support import hits_of, invented_papers, titles

PAPERS = invented_papers()[:4]


@pytest.fixture
def anthology(site, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_ACL_URL", site.url)
    return site


def fetch_elements(anthology, *elements):
    anthology.files["/2025.acl.xml"] = collection("2025.acl", volume("long", elements))
    return fetch("acl-2025")[0]["main"]


def publish_with_findings(anthology):
    main = volume("main", map(paper_element, PAPERS[:2]))
    anthology.files["/2025.emnlp.xml"] = collection(
        "2025.emnlp", main, colocated="2025.findings-emnlp"
    )
    anthology.files["/2025.findings.xml"] = collection(
        "2025.findings",
        volume("acl", [paper_element(PAPERS[2])]),
        volume("emnlp", [paper_element(PAPERS[3])]),
    )


def test_an_event_includes_its_own_findings_only(anthology):
    publish_with_findings(anthology)
    papers = fetch("emnlp-2025")[0]["main"].papers
    assert titles(papers) == titles([*PAPERS[:2], PAPERS[3]])
    assert [paper.venue for paper in papers] == ["EMNLP 2025"] * 2 + ["EMNLP 2025 Findings"]
    assert papers[2].url == "https://aclanthology.org/2025.findings-emnlp.1/"


def test_missing_findings_cost_no_other_paper(anthology):
    publish_with_findings(anthology)
    del anthology.files["/2025.findings.xml"]
    result = fetch("emnlp-2025")[0]["main"]
    assert (len(result.papers), result.complete) == (2, False)
    assert re.match("The Findings are missing, as .* 404", result.warnings[0])


def test_markup_becomes_plain_text(anthology):
    [paper] = fetch_elements(
        anthology,
        "<title><fixed-case>T</fixed-case>ea<fixed-case>BERT</fixed-case> &amp; <i>Co</i></title>"
        "<author><first>Ida</first><last>van Müller</last><affiliation>U</affiliation></author>"
        "<author><first/><last>Solo</last></author>"
        "<abstract>It is <tex-math>2\\times</tex-math> <b>faster</b>.<par/>Yes.</abstract>",
    ).papers
    assert (paper.title, paper.abstract) == ("TeaBERT & Co", "It is 2× faster. Yes.")
    assert paper.authors == (Author("van Müller", "Ida"), Author("Solo"))


def test_retracted_papers_stay_out_and_untitled_ones_are_counted(anthology):
    retracted = paper_element(PAPERS[1]) + '<retracted date="2025-09-01"/>'
    result = fetch_elements(anthology, paper_element(PAPERS[0]), retracted, "<pages>1</pages>")
    assert titles(result.papers) == [PAPERS[0].title]
    assert result.warnings == ["1 of the Anthology's records could not be read."]


def test_a_real_event_is_whole_clean_and_cited_as_the_anthology_does(anthology, real_data):
    capture = real_data / "captures/acl-2022.acl-without-long.xml"
    anthology.files["/2022.acl.xml"] = capture.read_bytes()
    papers = [work.paper for work in merge([fetch("acl-2022")[0]["main"].papers])]
    assert len(papers) == 171
    assert all(paper.abstract and paper.authors and paper.venue == "ACL 2022" for paper in papers)
    assert not re.search(r"\\[a-z]|</", " ".join(paper.title + paper.abstract for paper in papers))
    entry = export(hits_of(papers[0]), "bibtex").decode()
    for detail in (
        "@inproceedings{",
        "Ben Zaken, Elad",
        "(Volume 2: Short Papers)",
        "Muresan, Smaranda",
        "{1--9}",
        "10.18653/v1/2022.acl-short.1",
        "https://aclanthology.org/2022.acl-short.1/",
    ):
        assert detail in entry


def test_any_workshop_can_be_given_as_a_file(real_data):
    papers = fetch(real_data / "captures/acl-2022.naloma.xml")[0]["main"].papers
    assert (len(papers), papers[0].venue, papers[0].pages) == (5, "NALOMA 2022", "1–10")
