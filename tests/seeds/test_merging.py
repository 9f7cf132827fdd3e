from dataclasses import replace

from seeds.merging import merge
from tests.support import invented_papers, paper

FIRST, *OTHERS = invented_papers()[:6]
LONG = replace(FIRST, abstract=f"{FIRST.abstract} {OTHERS[0].abstract}")


def test_a_new_title_is_joined_by_its_abstract():
    revised = replace(LONG, title="A Wholly New Name", abstract=LONG.abstract + " Code is public.")
    assert len(merge([[LONG, *OTHERS], [revised]])) == 6


def test_a_new_title_without_an_abstract_is_joined_by_venue_and_authors():
    listed = replace(FIRST, venue="ICML 2026", abstract="")
    published = replace(
        FIRST, venue="ICML 2026", title="Ageing Replay Buffers in Continual Learning"
    )
    assert len(merge([[published, *OTHERS], [listed]])) == 6


def test_two_papers_that_one_source_lists_stay_two():
    sequel = replace(LONG, title=f"{LONG.title}, Revisited")
    assert len(merge([[LONG], [LONG, sequel]])) == 2


def test_one_title_by_different_people_is_two_papers():
    papers = [paper("Deep Kettles", by="Ida Velmont"), paper("Deep Kettles", by="Osa Tarnwick")]
    assert len(merge([papers])) == 2
