"""The index's weights and cache, and finding a library's papers in it."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from recommender import Index
from recommender.counts import Counts
from recommender.text.terms import analyze
from tests.support import invented_papers, paper, titles

CATALOG = invented_papers()
LIBRARY = [paper("Replay Buffers for Continual Learning"), paper("Catastrophic Forgetting")]
ABSTRACT = (
    "Kettles boil unevenly when their sensors drift. We calibrate each thermostat online from the "
    "whistle alone, prove that the error shrinks with every cup, and confirm this in ninety "
    "kitchens, where tea became measurably better and nobody was scalded."
)
TITLE = "Whistle: Online Calibration of Drifting Kettle Thermostats"
PUBLISHED = paper(
    TITLE,
    ABSTRACT,
    "Ida Velmont, Osa Tarnwick",
    doi="10.5555/Kettle",
    identifiers=("arxiv:2601.00001", "openreview:abc"),
)


@pytest.fixture(scope="module")
def index():
    return Index.build([PUBLISHED, *invented_papers()])


@pytest.mark.parametrize(("fillers", "min_df"), [(0, 1), (200, 2)])
def test_the_weights_are_those_of_a_plain_vectoriser(fillers, min_df):
    index = Index.build([*CATALOG, *(paper(f"Filler{n} Text") for n in range(fillers))])
    plain = TfidfVectorizer(analyzer=analyze, sublinear_tf=True, min_df=min_df)
    expected = plain.fit_transform(f"{p.title}. {p.title}. {p.abstract}" for p in index.papers)
    columns = index.columns(plain.get_feature_names_out().tolist())
    assert sorted(columns) == list(range(index.matrix.shape[1]))
    np.testing.assert_allclose(index.matrix[:, columns].toarray(), expected.toarray(), atol=1e-6)


def test_a_pair_of_words_spans_no_stop_word_or_full_stop():
    terms = analyze("Policies of Kettles. Steam Engines")
    assert terms == ["policy", "kettle", "steam", "engine", "steam engine"]


def test_terms_that_the_catalogue_lacks_shorten_a_vector(index):
    texts = ["Drifting Kettle", "Drifting Kettle among Quasars and Pulsars", "Quasars"]
    known, mixed, foreign = index.vectorize(list(map(paper, texts))).power(2).sum(axis=1)
    assert known == pytest.approx(1)
    assert foreign == 0 < mixed < 0.95


def test_counts_that_have_followed_changes_rank_as_fresh_ones(tmp_path):
    Counts.of(CATALOG[:40]).save(tmp_path / "counts.npz", ["a", 1])
    earlier, version = Counts.load(tmp_path / "counts.npz")
    kept = earlier.take(list(range(5, 40)))
    followed = Index(Counts.of(CATALOG[40:], kept))
    assert (version, len(followed.papers)) == (["a", 1], 55)
    assert followed.rank(LIBRARY, None) == Index.build(followed.papers[::-1]).rank(LIBRARY, None)


def test_the_cache_is_used_and_heals(tmp_path):
    expected = Index.build(CATALOG).rank(LIBRARY)
    Index.build(CATALOG, cache_dir=tmp_path)
    [file] = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes().replace(b"hollowmere", b"hallowmere"))
    assert Index.build(CATALOG, cache_dir=tmp_path).rank(LIBRARY) == expected
    assert b"hallowmere" not in file.read_bytes()
    healed = file.stat().st_ino
    assert Index.build(CATALOG[::-1], cache_dir=tmp_path).rank(LIBRARY) == expected
    assert [one.stat().st_ino for one in tmp_path.rglob("*.npz")] == [healed]


def test_a_changed_catalogue_is_not_served_from_the_cache(tmp_path):
    Index.build(CATALOG, cache_dir=tmp_path)
    changed = [replace(CATALOG[0], abstract="Kettles."), *CATALOG[1:]]
    [hit] = Index.build(changed, cache_dir=tmp_path).rank([paper("Kettles")], top=1)
    assert hit.paper.abstract == "Kettles."


def test_only_the_latest_catalogues_are_cached(tmp_path):
    for size in range(1, 16):
        Index.build(CATALOG[:size], cache_dir=tmp_path)
    assert len(list(tmp_path.rglob("*.npz"))) == 12


@pytest.mark.parametrize(
    "entry",
    [
        paper(TITLE.upper().replace(":", " -") + "."),
        paper(TITLE, by="Anonymous Authors"),
        paper("Another Name", doi="10.5555/kettle"),
        paper("Another Name", identifiers=("arxiv:2601.00001",)),
        paper("Another Name", identifiers=("openreview:abc",)),
        paper("Another Name", ABSTRACT.replace("ninety", "forty small"), "I. Velmont"),
        paper("Online Calibration of Drifting Kettle Thermostats", by="Osa Tarnwick"),
        paper("Whistle: On the Online Calibration for a Drifting Kettle Thermostat"),
        paper(TITLE.replace("Calibration", "Calibraton")),
        paper("Another Name", ABSTRACT, "Anonymous Authors"),
        paper(TITLE.replace("Whistle", "Boil"), by="Ida Velmont"),
        paper(f"Towards {TITLE}"),
    ],
    ids=lambda entry: entry.title[:30],
)
def test_a_paper_that_the_library_has_is_left_out(index, entry):
    assert TITLE not in titles(index.rank([entry], top=None))


@pytest.mark.parametrize(
    "entry",
    [
        paper(TITLE.replace("Kettle", "Oven"), by="Ida Velmont"),
        paper(TITLE.replace("Online", "Offline"), by="Ida Velmont"),
        paper(TITLE.replace("Whistle", "Whistle 2"), by="Ida Velmont"),
        paper(TITLE.replace("Drifting", "Drafting")),
        paper("Online Calibration of Drifting Kettle Thermostats", by="Pim Harl, Al Tarnwick"),
        paper(TITLE + ", Part II", by="Ida Velmont"),
        paper("Online Calibration of Drifting Kettle Thermostats", by="Pim Harlowen"),
        replace(invented_papers()[0], title=TITLE.partition(": ")[2], authors=PUBLISHED.authors),
    ],
    ids=lambda entry: entry.title[-30:],
)
def test_a_different_paper_with_a_similar_title_stays(index, entry):
    assert TITLE in titles(index.rank([entry], top=None))
