"""Grouping a library's entries by topic, with no randomness."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

from recommender.arrays import Floats, Integers, best_few
from recommender.counts import count_texts
from recommender.index import CatalogIndex, select_columns
from recommender.paper import Paper
from recommender.text.terms import subject_title

MIN_SIZE = 3  # entries

_TITLE_WEIGHT = 3
_ABSTRACT_LENGTH = 600  # characters; the rest is about results

_MAX_CLUSTERS = 24  # before merging
_MAX_LINKED = 1500  # linkage is quadratic in this; the other entries join the nearest cluster
_NEIGHBOURS = 12

_COMPARED_PAPERS = 100  # at the top of each cluster's ranking
_COMPARED_SHARE = 0.05  # of a small catalogue
_FEWEST, _MOST = 5, 8  # clusters that a varied library should end with
# Two clusters are merged from this likeness on: always, above `_FEWEST` clusters, above `_MOST`.
_SAME, _ALIKE, _RELATED = 0.6, 0.3, 0.05


def library_vectors(entries: Sequence[Paper]) -> csr_array:
    """TF-IDF within the library, so that its topics do not depend on the catalogue's field."""
    titles = count_texts(list(map(subject_title, entries)))
    counts = _TITLE_WEIGHT * titles + count_texts(
        [one.abstract[:_ABSTRACT_LENGTH] for one in entries]
    )
    hashes, entries_with = np.unique(counts.indices, return_counts=True)
    if not len(shared := hashes[entries_with >= 2]):
        return csr_array((len(entries), 1), dtype=np.float32)
    return csr_array(
        TfidfTransformer(sublinear_tf=True).fit_transform(select_columns(counts, shared))
    )


def cluster(
    index: CatalogIndex, own_vectors: csr_array, vectors: csr_array, rows: Integers
) -> list[Integers]:
    """Group some entries. One that shares no term with the others is in no cluster.

    `own_vectors` are the entries' `library_vectors`, and `vectors` have the index's columns.
    """
    usable = rows[np.diff(own_vectors.indptr)[rows] > 0]
    if len(usable) < 2 * MIN_SIZE:
        return [rows] if len(rows) else []
    linked = usable[np.unique(np.linspace(0, len(usable) - 1, _MAX_LINKED).astype(int))]
    count = np.clip(round(0.55 * np.sqrt(len(usable)) + 2), _FEWEST, _MAX_CLUSTERS)
    labels = fcluster(linkage(_distances(own_vectors[linked]), "ward"), count, "maxclust")

    clusters = _large(linked[labels == label] for label in np.unique(labels)) or [usable]
    clusters = _large(join_nearest(own_vectors, clusters, usable)) or [usable]
    return _merge_alike(index, clusters, own_vectors, vectors)


def join_nearest(
    vectors: csr_array, clusters: Sequence[Integers], rows: Integers, min_cosine: float = 0
) -> list[Integers]:
    """For each cluster, those of `rows` that are nearest to it, and nearer than `min_cosine`."""
    if not clusters:
        return []
    cosines = (vectors[rows] @ centroids(vectors, clusters).T).toarray()
    nearest = np.where(cosines.max(axis=1) > min_cosine, cosines.argmax(axis=1), -1)
    return [rows[nearest == label] for label in range(len(clusters))]


def centroids(vectors: csr_array, clusters: Sequence[Integers]) -> csr_array:
    """A row of length one for each cluster."""
    members = np.zeros((len(clusters), vectors.shape[0]), np.float32)
    for label, rows in enumerate(clusters):
        members[label, rows] = 1
    return csr_array(normalize(csr_array(members) @ vectors))


def _distances(vectors: csr_array) -> Floats:
    """Distances that compare entries' neighbours, as two titles on a topic may share no word."""
    count = min(_NEIGHBOURS, max(vectors.shape[0] // 8, 2))
    graph = csr_array(kneighbors_graph(vectors, count, mode="distance", metric="cosine"))
    graph.data = 1 - graph.data
    graph += graph.T
    graph += diags_array(graph.max(axis=1).toarray().ravel())
    points = normalize((graph @ graph).toarray())
    # Rounded, so that the last bits of a product cannot reorder the merges.
    distances = np.sqrt(np.maximum(2 - 2 * points @ points.T, 0)).round(3)
    return np.asarray(squareform(distances, checks=False))


def _large(clusters: Iterable[Integers]) -> list[Integers]:
    return [rows for rows in clusters if len(rows) >= MIN_SIZE]


def _merge_alike(
    index: CatalogIndex, clusters: list[Integers], own_vectors: csr_array, vectors: csr_array
) -> list[Integers]:
    """Merge clusters that rank the same papers, and then related ones while there are too many."""
    count = int(np.clip(_COMPARED_SHARE * len(index.papers), 1, _COMPARED_PAPERS))

    def best_papers(rows: Integers) -> set[int]:
        scores = index.cosines(centroids(vectors, [rows]))[0]
        return {row for row in best_few(scores, count).tolist() if scores[row] > 0}

    tops = list(map(best_papers, clusters))
    while True:
        shared = np.array([[len(one & other) / count for other in tops] for one in tops])
        means = centroids(own_vectors, clusters)
        likeness = (shared + (means @ means.T).toarray()) / 2
        np.fill_diagonal(likeness, 0)
        if len(clusters) > _MOST:
            is_due = likeness >= _RELATED
        else:
            is_due = np.minimum(shared, likeness) >= (_ALIKE if len(clusters) > _FEWEST else _SAME)
        if not is_due.any():
            return clusters

        # A large cluster is a little like everything, so it would swallow the others one by one.
        sizes = np.array(list(map(len, clusters)))
        urgency = likeness / np.sqrt(np.add.outer(sizes, sizes) * np.minimum.outer(sizes, sizes))
        kept, merged = sorted(np.unravel_index((urgency * is_due).argmax(), urgency.shape))
        clusters[kept] = np.union1d(clusters[kept], clusters.pop(merged))
        tops.pop(merged)
        tops[kept] = best_papers(clusters[kept])
