import json

import pytest

from recommender.conference.venues import slot_text
from recommender.paper import Paper
from seeds.files import read_path
from seeds.merging import merge
from tests.support import paper, site_row

KETTLES = paper("Kettles That Learn to Whistle", by="Ada Leaf")
POSTER = {
    "session": "Poster Session 1",
    "poster_position": "#12",
    "starttime": "2026-07-06T18:30:00-07:00",
    "endtime": "2026-07-06T20:15:00-07:00",
}


@pytest.fixture
def slots_of(tmp_path):
    def slots_of(*changes, name="icml-2026"):
        rows = [site_row(n, KETTLES, **POSTER | row) for n, row in enumerate(changes, start=1)]
        path = tmp_path / f"{name}-orals-posters.json"
        path.write_text(json.dumps({"results": rows}))
        [work] = merge([read_path(path).papers])
        assert Paper.from_record(json.loads(json.dumps(work.paper.to_record()))) == work.paper
        return list(map(slot_text, work.paper.slots))

    return slots_of


@pytest.mark.parametrize("related", [[1], []])
def test_a_paper_keeps_its_poster_and_its_talk_at_the_venues_time(slots_of, related):
    oral = {"eventtype": "Oral", "session": "Oral 1A", "poster_position": None, "paper_url": None}
    assert slots_of({}, oral | {"room_name": "Hall C", "related_events_ids": related}) == [
        "Poster Session 1 · Tue 7 Jul, 10:30–12:15 (Asia/Seoul) · board #12",
        "Oral 1A · Tue 7 Jul, 10:30–12:15 (Asia/Seoul) · Hall C",
    ]


def test_each_city_has_its_own_time(slots_of):
    rows = [{"session": f"{city} Poster Session 1"} for city in ("San Diego", "Mexico City")]
    first, second = slots_of(*rows, name="neurips-2025")
    assert "18:30–20:15 (America/Los_Angeles)" in first
    assert "19:30–21:15 (America/Mexico_City)" in second


def test_an_unknown_venue_is_shown_in_utc(slots_of):
    assert "Tue 7 Jul, 01:30–03:15 (UTC)" in slots_of({}, name="icml-2040")[0]


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ({"starttime": None}, "Poster Session 1 · board #12"),
        ({"starttime": "soon", "poster_position": 7}, "Poster Session 1 · board 7"),
        ({"starttime": "0001-01-01T00:00:00+09:00"}, "Poster Session 1 · board #12"),
        ({"endtime": 5, "session": None}, "Poster · Tue 7 Jul, 10:30–10:30"),
        ({"starttime": "2026-07-07T09:00:00"}, "Poster Session 1 · Tue 7 Jul, 09:00–12:15"),
    ],
)
def test_what_a_row_has_of_a_slot_is_kept(slots_of, row, shown):
    assert slots_of(row)[0].startswith(shown)


def test_an_empty_row_has_no_slot(slots_of):
    assert slots_of(dict.fromkeys(POSTER)) == []
