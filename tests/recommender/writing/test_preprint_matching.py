import json
from dataclasses import replace

import pytest

from recommender import Index, Paper
from recommender.preprints import eprint_of, is_preprint
from recommender.writing.published import find_published
from tests.support import invented_papers, paper, read

TITLE = "Sparse Kettles Boil Faster under Label Noise"
TEAM = "Tove Ash, Jürgen Müller, Yi Wen"
ABSTRACT = " ".join(f"kettle{first}{second}" for first in "abcdefgh" for second in "abcdefgh")
PUBLISHED = paper(TITLE, ABSTRACT, TEAM, year=2022, kind="conference", container="KETTLE 2022")
OTHERS = invented_papers()[:10]


def preprint(title=TITLE, by=TEAM, abstract="", **more):
    return paper(title, abstract, by, **{"container": "arXiv", "year": 2021} | more)


def outcome(entry, *catalog):
    found = find_published(Index.build([*OTHERS, *(catalog or [PUBLISHED])]), [entry])
    return "sure" if found.sure else found.doubtful[0].doubt if found.doubtful else None


def entry_with(fields, kind="article"):
    return read(f"@{kind}{{key, title = {{{TITLE}}}, {fields}}}").papers[0]


@pytest.mark.parametrize(
    ("fields", "eprint"),
    [
        ("journal={arXiv preprint arXiv:2105.01234}", "2105.01234"),  # Google Scholar
        ("journal={arXiv preprint cs/0309136}", "cs/0309136"),
        ("journal={arXiv e-prints}, pages={arXiv--2105}", ""),
        ("journal={CoRR}, volume={abs/2105.01234}", "2105.01234"),  # DBLP
        ("journal={CoRR abs/2105.01234}", "2105.01234"),
        ("eprint={2105.01234v2}, archivePrefix={arXiv}", "2105.01234"),  # arXiv
        ("doi={10.48550/ARXIV.2105.01234}, publisher={arXiv}", "2105.01234"),
        ("journal={arXiv:2105.01234 [cs, stat]}", "2105.01234"),  # Zotero
        ("number={arXiv:2105.01234}, publisher={arXiv}", "2105.01234"),
        ("note={arXiv: 2105.01234}", "2105.01234"),
        ("journal={ArXiv}, volume={abs/2105.01234}", "2105.01234"),  # Semantic Scholar
        ("journal={arXiv: Machine Learning}", ""),
        ("journal={ArXiv e-prints}, volume={2105.01234}", "2105.01234"),  # ADS
        ("journal={{arXiv}.org}, url={https://arxiv.org/pdf/2105.01234v3.pdf}", "2105.01234"),
        (r"howpublished={\url{https://arxiv.org/abs/2105.01234}}", "2105.01234"),
        ("institution={University of Ash, arXiv:2105.01234}", "2105.01234"),
        ("journal={Computing Research Repository (CoRR)}", ""),
        ("journal={bioRxiv}, doi={10.1101/2021.01.02.123456}", "10.1101/2021.01.02.123456"),
        ("journal={Available at SSRN 123456}", ""),
        ("doi={10.1000/kettle}, eprint={2105.01234}", "2105.01234"),
        ("note={cite arxiv:2105.01234Comment: 9 pages}", "2105.01234"),  # BibSonomy
        (r"note={Preprint at \url{https://arxiv.org/abs/2105.01234}}", "2105.01234"),
        ("note={9 pages, arXiv:2105.01234}", "2105.01234"),
        ("note={Preprint}, doi={10.5555/unknown-server}", ""),
        ("note={Under review at KETTLE}", ""),
        ("note={Available at SSRN 123456}", ""),
        ("addendum={Preprint}", ""),
        ("howpublished={OpenReview}", ""),
        ("howpublished={Manuscript submitted for publication}", ""),
        ("url={https://openreview.net/forum?id=Kett1e}", ""),
        ("note={working paper or preprint}", ""),  # HAL
        ("url={https://inria.hal.science/hal-01234567}", ""),
        ("eprinttype={hal}, eprint={hal-01234567}", ""),
        ("journal={NBER Working Paper Series}", ""),
        ("doi={10.5194/egusphere-2025-99901}", "10.5194/egusphere-2025-99901"),
        ("booktitle={Submitted to The Ninth Conference on Kettles}", ""),
    ],
)
def test_the_ways_of_writing_a_preprint(fields, eprint):
    assert is_preprint(entry_with(fields))
    assert eprint_of(entry_with(fields))[0] == eprint


@pytest.mark.parametrize(
    "fields",
    [
        "journal={Nature}, eprint={2105.01234}, archivePrefix={arXiv}",
        "booktitle={KETTLE}, journal={arXiv preprint arXiv:2105.01234}",
        "booktitle={ICLR 2022, arXiv:2105.01234}",
        "booktitle={arXiv:2105.01234, ICLR'2022}",
        "journal={Corr. Sci.}",
        "journal={Archiv der Mathematik}",
        "doi={10.1101/gr.123456}",
        "journal={Nature}, note={Preprint at arXiv:2105.01234}",
        "booktitle={ICLR}, url={https://openreview.net/forum?id=Kett1e}",
        "journal={Halal Research}",
        "note={Submitted in partial fulfilment of a degree}",
        "publisher={Springer}, url={https://arxiv.org/abs/2105.01234}",
        "abstract={This extends arXiv:2105.01234.}, note={See also arXiv:2105.01234}",
        "year={2021}",
    ],
)
def test_other_entries_are_left_alone(fields):
    assert outcome(entry_with(f"author={{Tove Ash}}, {fields}")) is None


@pytest.mark.parametrize(
    "by",
    [
        "T. Ash, J. Mueller, Y. Wen",
        "Wen Yi, Jurgen Muller",
        "Tove Ash",
        "Tove Ash, Jochen Müller",
        "Tove B. Ash, Jürgen Müller, Yi Wen, Ola Birch, Pia Elm",
    ],
)
def test_the_same_title_and_authors_match(by):
    assert outcome(preprint(TITLE.upper(), by)) == "sure"


@pytest.mark.parametrize(
    ("entry", "doubt"),
    [
        (preprint(by="Ola Birch"), "no author in common"),
        (preprint(by="Yu Wen"), "no author in common"),
        (preprint(by="Tove Ash, Ola Birch, Pia Elm"), "half of their authors"),
        (preprint(by=""), "names no authors"),
        (preprint(by="Anonymous"), "names no authors"),
        (preprint(year=2025), "older than the preprint"),
        (preprint(f"{TITLE} and Drift"), "title differs"),
        (preprint(f"{TITLE}: Part II"), "title differs"),
        (preprint(f"Steam: {TITLE}"), "title differs"),
        (preprint(TITLE.replace("Sparse", "Dense")), "title differs"),
    ],
)
def test_doubtful_matches_say_why(entry, doubt):
    assert doubt in outcome(entry)


def test_the_year_is_that_of_the_first_version():
    assert outcome(preprint(year=2025, identifiers=("arxiv:2105.01234",))) == "sure"


def test_a_short_title_needs_years_that_are_near():
    talk = replace(PUBLISHED, title="Deep Kettles")
    assert outcome(preprint("Deep Kettles"), talk) == "sure"
    assert "far apart" in outcome(preprint("Deep Kettles", year=2012), talk)


def test_a_new_title_is_found_by_spelling_abstract_or_id():
    assert outcome(preprint("Sparse Kettle Boils Faster under the Label Noise")) == "sure"
    assert outcome(preprint("On Hot Water", abstract=ABSTRACT)) == "sure"
    assert "no author in common" in outcome(preprint("On Hot Water", "Ola Birch", ABSTRACT))
    linked = replace(PUBLISHED, identifiers=("arxiv:2105.01234",))
    assert outcome(preprint("Hot Sparse Kettles", identifiers=linked.identifiers), linked) == "sure"


def test_an_id_that_was_copied_from_another_entry_is_not_trusted():
    linked = replace(PUBLISHED, identifiers=("arxiv:2105.01234",))
    entry = preprint("Teapots Pour Slowly", identifiers=linked.identifiers)
    assert "quite different" in outcome(entry, linked)
    sibling = replace(PUBLISHED, title="Sparse Kettles Boil Graphs", abstract="")
    assert "fits as well" in outcome(replace(entry, title=sibling.title), linked, sibling)
    assert "another preprint" in outcome(preprint(identifiers=("arxiv:2106.00001",)), linked)


def test_another_preprint_or_a_blog_post_is_no_published_version():
    for venue in ("arXiv", "Kettle Blog"):
        assert (
            outcome(preprint(), replace(PUBLISHED, kind="other", container="", venue=venue)) is None
        )


def test_the_paper_by_the_same_authors_wins_over_a_namesake():
    namesake = paper(TITLE, by="Ola Birch", year=2022, kind="article", container="Tea")
    found = find_published(Index.build([namesake, PUBLISHED, *OTHERS]), [preprint()])
    assert [match.paper for match in found.sure] == [PUBLISHED]


@pytest.mark.parametrize(
    ("first", "second", "doubt"),
    [
        ("booktitle={ICLR 2022}", "booktitle={ICML 2022}, pages={1--9}", "2022) fits as well"),
        ("booktitle={ICML Workshop on Tea}", "booktitle={ICML}", "(ICML Workshop on Tea) fits"),
        ("booktitle={ICLR}, year=2021", "booktitle={ICLR}, year=2022", "(ICLR, 2022) fits as well"),
        ("journal={Tea}, doi={10.1000/a}", "journal={Tea}, doi={10.1000/b}", "fits as well"),
        (
            "booktitle={NeurIPS}",
            "booktitle={Advances in Neural Information Processing Systems}",
            "",
        ),
        ("journal={J. Mach. Learn. Res.}", "journal={Journal of Machine Learning Research}", ""),
        ("booktitle={ICML}", "journal={arXiv}", ""),
    ],
)
def test_a_paper_at_two_venues_is_doubtful_though_its_records_are_merged(first, second, doubt):
    start = f"@inproceedings{{key, title = {{{TITLE}}}, author = {{Tove Ash}}, "
    [merged] = read(f"{start}{first}}}\n{start}{second}}}").papers
    assert Paper.from_record(json.loads(json.dumps(merged.to_record()))) == merged
    assert (doubt or "sure") in outcome(preprint(), merged)
    assert not merged.pages or merged.container == "ICML 2022"
