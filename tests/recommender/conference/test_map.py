import random

import numpy as np
import pytest

from recommender import Index
from recommender.conference.map import HEIGHT, WIDTH, make_map
from tests.support import paper

SUBJECTS = {
    "green tea": "leaves brewing kettle infusion aroma harvest",
    "steam engines": "boiler piston valve pressure coal railway",
    "coral reefs": "polyp lagoon bleaching algae atoll tide",
}


def map_of(papers):
    index = Index.build(papers)
    return make_map(index, np.arange(len(papers))), list(index.papers)


def test_similar_papers_share_a_region_that_is_named_for_them():
    choose = random.Random(0).sample
    made, papers = map_of(
        [
            paper(f"On {subject}: {number}", " ".join(choose(words.split(), 4)), topic=subject)
            for subject, words in SUBJECTS.items()
            for number in range(11)
        ]
    )
    for one, position in zip(papers, made.region_of, strict=True):
        assert one.topic in made.regions[position].name.lower()


@pytest.mark.parametrize("title", ["The same title", "word{}x", "{}", "深度学习{}"])
def test_papers_with_all_or_nothing_in_common_still_get_a_map(title):
    made, _ = map_of([paper(title.format(number)) for number in range(30)])
    assert ((made.points >= 0) & (made.points <= [WIDTH, HEIGHT])).all()
    assert len({region.id for region in made.regions} - {""}) == len(made.regions) > 0
