"""A map of papers by similarity. It holds nothing of any library.

TF-IDF, SVD and t-SNE place the papers, and k-means cuts the plane into regions.
"""

import json
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import ConvexHull
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from recommender.arrays import Floats, Integers
from recommender.conference.timetable import slug
from recommender.index import CatalogIndex
from recommender.naming import TitlePhrases
from recommender.paper import Paper

WIDTH, HEIGHT = 1000, 760
MIN_PAPERS = 30
MAX_PAPERS = 20_000

_DIMENSIONS = 100
_PERPLEXITY = 20
_ITERATIONS = 450
_ANGLE = 0.8  # of the Barnes-Hut approximation; higher is quicker
_MAX_REGIONS = 24  # more names would overlap
_MARGIN = 30
_PADDING = np.array([[-3, -3], [-3, 3], [3, -3], [3, 3]])  # gives even one paper an outline
_LONGEST_NAME = 44  # characters, up to which a name gets a second phrase


@dataclass(frozen=True)
class Region:
    id: str  # made from the name, so a link never opens another subject once a map is redrawn
    name: str
    x: int
    y: int
    outline: list[list[int]]


@dataclass(frozen=True, eq=False)
class PaperMap:
    ids: list[str]
    points: Integers  # x and y for each of `ids`
    region_of: Integers  # a position in `regions` for each of `ids`
    regions: list[Region]

    def to_json(self) -> bytes:
        regions = list(map(asdict, self.regions))
        return json.dumps(
            [self.ids, self.points.tolist(), self.region_of.tolist(), regions]
        ).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        """Raises ValueError or TypeError if the data is not from `to_json`."""
        ids, points, region_of, regions = json.loads(data)
        return cls(ids, np.array(points), np.array(region_of), [Region(**one) for one in regions])


def make_map(index: CatalogIndex, rows: Integers) -> PaperMap:

    points = _positions(index.matrix[rows])
    count = min(round(np.sqrt(len(rows) / 3)), _MAX_REGIONS, len(np.unique(points, axis=0)))
    with threadpool_limits(1, "openmp"):
        labels = KMeans(count, n_init=5, random_state=0).fit_predict(points)
    members: list[Integers] = [np.flatnonzero(labels == label) for label in range(count)]
    papers = [index.papers[row] for row in rows.tolist()]
    regions = [
        _region(name, points[inside])
        for name, inside in zip(_names(index, papers, members), members, strict=True)
    ]
    return PaperMap([paper.id for paper in papers], points, labels, regions)


def _positions(vectors: csr_array) -> Integers:

    size = vectors.shape[0]
    shared = vectors[:, np.flatnonzero(np.bincount(vectors.indices) > 1)]
    if shared.shape[1] < 3:  # no paper is more like one than another
        return _fitted(np.zeros((size, 2)))
    dimensions = min(_DIMENSIONS, size // 3, shared.shape[1] - 1)
    tsne = TSNE(
        perplexity=min(_PERPLEXITY, size / 6), max_iter=_ITERATIONS, angle=_ANGLE, random_state=0
    )
    # One thread leaves the other cores to the pages. Identical papers have no variance.
    with threadpool_limits(1, "openmp"), np.errstate(divide="ignore", invalid="ignore"):
        reduced = normalize(TruncatedSVD(dimensions, random_state=0).fit_transform(shared))
        # t-SNE fails on points that are all the same.
        reduced += np.random.default_rng(0).normal(0, 1e-4, reduced.shape)
        return _fitted(tsne.fit_transform(reduced))


def _fitted(points: Floats) -> Integers:
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.divide(points - low, span, out=np.full(points.shape, 0.5), where=span > 0)
    size = np.array([WIDTH, HEIGHT]) - 2 * _MARGIN
    return np.asarray((_MARGIN + shares * size).round(), int)


def _region(name: str, points: Integers) -> Region:

    padded = (points[:, None] + _PADDING).reshape(-1, 2)
    x, y = points.mean(axis=0).round().astype(int).tolist()
    return Region(slug(name), name, x, y, padded[ConvexHull(padded).vertices].tolist())


def _names(index: CatalogIndex, papers: list[Paper], members: list[Integers]) -> list[str]:
    """Distinct names, from the titles: abstracts add phrases about method and results."""
    titles = TitlePhrases(index, papers)
    names: dict[str, str] = {}
    for number, inside in enumerate(members, start=1):
        phrases = list(titles.distinctive(inside.tolist()))
        pairs = [f"{phrases[0]}, {second}" for second in phrases[1:]]
        short = [pair for pair in pairs[:1] if len(pair) <= _LONGEST_NAME]
        choices = [*short, *phrases[:1], *pairs, f"Region {number}"]
        name = next(name for name in choices if slug(name) and slug(name) not in names)
        names[slug(name)] = name
    return list(names.values())
