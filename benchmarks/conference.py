"""The map of ICML 2026, and the processor time of the overview and the plan."""

import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from flask.testing import FlaskClient
from sklearn.neighbors import NearestNeighbors

from benchmarks.measuring import print_table
from benchmarks.running import ICML, paper_ids
from server.instance import Instance
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.settings import Settings
from server.web.app import create_app

_LIBRARY = "exports/language-models.bib"
_ROUNDS = 9
_NEIGHBOURS = 10


def run(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        instance = Instance(Settings(data_dir=Path(folder), offline=True))
        register_sources(instance, [str(data / ICML)])
        refresh_due_sources(instance)
        _pages(create_app(instance).test_client(), data, _map(instance))
        instance.database.close()


def _map(instance: Instance) -> str:
    """Gives the id of a region. The topics that authors chose play no part in making the map."""
    loaded = instance.catalog.latest()
    instance.maps.request(loaded, "ICML 2026")
    start = time.process_time()
    instance.make_maps()
    seconds, made = time.process_time() - start, instance.maps.read("ICML 2026")
    assert made
    topic_of = {paper.id: paper.topic for paper in loaded.index.papers}
    topics = np.array([topic_of[paper_id] for paper_id in made.ids])
    points, topics = made.points[topics != ""], topics[topics != ""]
    nearest = NearestNeighbors(n_neighbors=_NEIGHBOURS).fit(points).kneighbors()[1]
    agreement = (topics[nearest] == topics[:, None]).mean()
    chance = ((np.unique(topics, return_counts=True)[1] / len(topics)) ** 2).sum()
    print_table(
        "The map of ICML 2026",
        ("Processor time", "Neighbours with the same topic", "By chance"),
        [(f"{seconds:.0f} s", f"{agreement:.0%}", f"{chance:.0%}")],
    )
    print("\nRegions:", "; ".join(region.name for region in made.regions))
    return made.regions[0].id


def _pages(client: FlaskClient, data: Path, region: str) -> None:
    with (data / _LIBRARY).open("rb") as file:
        library = client.post("/api/v1/libraries", data={"file": file}).get_json()
    home = client.get(f"/open/{library['token']}").location
    paths = {
        "The list, as a baseline": "?view=all",
        "The overview": "/overview",
        "A region": f"/overview?region={region}",
        "The plan": "/plan",
        "The reading list": "/reading-list",
    }
    times = defaultdict(list)
    pages = (client.get(f"{home}?view=all&page={number}").text for number in (1, 2))
    unmarked = iter(paper_ids("".join(pages)))
    for _ in range(_ROUNDS):
        for name, path in paths.items():
            client.patch(
                f"/api/v1/libraries/{library['id']}/papers/{next(unmarked)}/mark",
                json={"state": "saved"},
                headers={"Authorization": f"Bearer {library['token']}"},
            )
            for visit in ("after a mark", "again"):
                start = time.process_time()
                reply = client.get(home + path)
                times[name, visit].append(1000 * (time.process_time() - start))
                assert reply.status_code == 200
    print_table(
        f"Median processor time, with {_LIBRARY}",
        ("Page", "After a mark", "Again"),
        (
            (name, *(f"{statistics.median(ms):.0f} ms" for key, ms in times.items() if name in key))
            for name in paths
        ),
    )
