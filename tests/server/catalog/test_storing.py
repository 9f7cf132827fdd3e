"""A large source is stored in batches and shown when whole, and papers that left are deleted."""

import json
from types import SimpleNamespace

import pytest

from server import merging
from server.services.refreshing import load_source, refresh_due_sources, stored_sources
from server.services.sources import register_sources, remove_sources
from server.store import catalog
from tests.server.catalog.preprints import PAPERS, Reader, listed

both = pytest.mark.on_both_databases
TEAPOTS = [f"Teapot {number}" for number in range(25)]


class PowerCutError(Exception):
    pass


def cut_power():
    raise PowerCutError


@pytest.fixture
def between_batches(monkeypatch):
    """Takes the actions for the next pauses between two batches of ten papers."""
    actions = []
    monkeypatch.setattr(merging, "PAPERS_PER_WRITE", 10)
    pause = SimpleNamespace(sleep=lambda _: actions and actions.pop(0)())
    monkeypatch.setattr(merging, "time", pause)
    yield lambda *given: actions.extend(given)
    assert not actions


@pytest.fixture
def teapots(tmp_path):
    def write(titles=TEAPOTS, name="teapots.json"):
        (tmp_path / name).write_text(json.dumps([{"title": title} for title in titles]))
        return str(tmp_path / name)

    return write


def stored(instance, paper):
    with instance.database.read() as db:
        return catalog.get_paper(db, paper.id)


@both
def test_a_mark_is_saved_between_batches_and_no_paper_shows_early(
    instance, start, teapots, between_batches
):
    reader, before = Reader(instance), listed(instance)

    def use():
        reader.save(before[PAPERS[0].title])
        with instance.database.read() as db:
            assert len(catalog.listed_papers(db)) == 60

    between_batches(use, use)
    load_source(instance, teapots())
    assert (len(listed(instance)), len(reader.saved())) == (85, 1)
    assert [source.papers for source in stored_sources(instance)] == [60, 25]


@both
@pytest.mark.parametrize("titles", [TEAPOTS, TEAPOTS[:10], TEAPOTS[2:]])
def test_an_interrupted_source_is_finished_by_its_next_fetch(
    instance, teapots, between_batches, titles
):
    before = listed(instance)
    between_batches(cut_power)
    with pytest.raises(PowerCutError):
        load_source(instance, teapots())
    load_source(instance, teapots(["Urns"], "urns.json"))
    assert listed(instance).keys() == {*before, "Urns"}
    load_source(instance, teapots(titles))
    assert listed(instance).keys() == {*before, "Urns", *titles}


def test_the_sample_stays_until_the_first_source_is_whole(start, teapots, between_batches):
    instance, other = start(), start()
    seen = []
    between_batches(lambda: seen.append(other.catalog.latest().is_sample))
    load_source(instance, teapots())
    assert (seen, sorted(listed(other))) == ([True], sorted(TEAPOTS))


@both
@pytest.mark.parametrize(
    ("meanwhile", "added"),
    [
        ("refreshed", TEAPOTS[:24]),
        ("removed", []),
        ("another added", [*TEAPOTS, "Urns"]),
    ],
)
def test_a_fetch_that_is_overtaken_undoes_nothing(
    instance, start, teapots, between_batches, meanwhile, added
):
    before, name = listed(instance), teapots()
    actions = {
        "refreshed": lambda: load_source(start(), teapots(TEAPOTS[:24])),
        "removed": lambda: remove_sources(start(), [name]),
        "another added": lambda: load_source(start(), teapots([*TEAPOTS[::7], "Urns"], "b.json")),
    }
    between_batches(actions[meanwhile])
    load_source(instance, name)
    titles = [paper.title for paper in instance.catalog.latest().index.papers]
    assert sorted(titles) == sorted([*before, *added])


def test_an_interrupted_removal_is_finished_at_the_next_start(instance, teapots, between_batches):
    load_source(instance, name := teapots())
    between_batches(cut_power)
    with pytest.raises(PowerCutError):
        remove_sources(instance, [name])
    register_sources(instance, [])
    assert len(listed(instance)) == 60


@both
def test_a_paper_that_left_is_deleted_unless_needed_and_comes_back_with_its_id(instance, teapots):
    titles = ["Steam Plumes of Kettles in Kitchens and Canteens", "Urns", "Samovars"]
    name = teapots([titles[0], "Kettles Whistle", "Boiling Steam Plumes"])
    load_source(instance, name)
    reader = Reader(instance)
    assert reader.sent()
    load_source(instance, teapots(titles))
    before = listed(instance)
    reader.save(before["Urns"])

    remove_sources(instance, [name])
    assert all(stored(instance, before[title]) for title in titles)
    instance.now.advance(days=8)
    refresh_due_sources(instance)
    assert [bool(stored(instance, before[title])) for title in titles] == [True, True, False]
    load_source(instance, name)
    assert listed(instance) == before
