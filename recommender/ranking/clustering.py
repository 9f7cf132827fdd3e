"""Grouping a library's entries by topic, with no randomness."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array, diags_array
from scipy.spatial.distance import squareform

from recommender.ranking.arrays import Floats, Integers, rows_per_column, unit_rows

_MOST_CLUSTERS = 40
_SMALLEST_CLUSTER = 3
_MOST_LINKED = 4000  # linkage costs the square of this; other entries join the nearest centre
_NEIGHBOURS = 12
_MOST_LINKS = 10 * _NEIGHBOURS
_TWINS = 0.65  # the cosine of two clusters' centres from which they are one topic


def cluster(vectors: csr_array) -> Integers:
    """A cluster's number for each row; -1 for a row that shares no term with any cluster."""
    rows = vectors.shape[0]
    wanted = min(round(np.sqrt(rows) * 0.55 + 2), _MOST_CLUSTERS)
    if rows < 2 * _SMALLEST_CLUSTER:
        return np.zeros(rows, np.int64)
    shared = unit_rows(vectors[:, np.flatnonzero(rows_per_column(vectors) > 1)])
    linked = np.unique(np.linspace(0, rows - 1, min(rows, _MOST_LINKED)).astype(int))
    labels = np.full(rows, -1)
    tree = linkage(_distances(shared[linked]), "ward")
    labels[linked] = fcluster(tree, wanted, "maxclust") - 1
    labels = _nearest_centres(shared, _with_twins_joined(shared, labels))
    return labels if labels.max() >= 0 else np.zeros(rows, np.int64)


def _distances(vectors: csr_array) -> Floats:
    """Entries are close if their neighbours are: two titles on one topic may share no word."""
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    neighbours = min(_NEIGHBOURS, max(len(cosines) // 8, 2))
    nearest = np.partition(cosines, -neighbours, axis=1)[:, -neighbours, None]
    linked = (cosines >= nearest) & (cosines > 0)
    # Titles that differ only in a number all tie, and a dense graph would take minutes.
    for row in np.flatnonzero(linked.sum(axis=1) > _MOST_LINKS):
        ties = np.flatnonzero(cosines[row] == nearest[row])
        linked[row, ties] = False
        linked[row, ties[row % (step := len(ties) // neighbours) :: step]] = True
    links = csr_array(np.where(linked, cosines, 0))
    links += links.T
    graph = csr_array(links + diags_array(links.max(axis=1).toarray().ravel()))
    # The cosines between the rows of graph², by sparse products alone: the graph is symmetric.
    products = graph @ (graph @ (graph @ graph).toarray())
    lengths = np.maximum(np.sqrt(products.diagonal()), 1e-9)
    products /= lengths
    products /= lengths[:, None]
    # Rounded, so that the last bits of a product cannot reorder the merges.
    distances: Floats = np.sqrt(np.maximum(2 - 2 * squareform(products, checks=False), 0)).round(4)
    return distances


def _centres(vectors: csr_array, labels: Integers) -> tuple[Integers, csr_array]:
    """The labels of the clusters that are large enough, and a unit-length row for each."""
    kept = np.flatnonzero(np.bincount(labels[labels >= 0]) >= _SMALLEST_CLUSTER)
    return kept, unit_rows(csr_array(labels == kept[:, None], dtype=np.float32) @ vectors)


def _with_twins_joined(vectors: csr_array, labels: Integers) -> Integers:
    """Linkage splits a large topic to reach the wanted number of clusters."""
    kept, centres = _centres(vectors, labels)
    if len(kept) < 2:
        return labels
    distances = squareform(np.maximum(1 - (centres @ centres.T).toarray(), 0), checks=False)
    joined = fcluster(linkage(distances, "complete"), 1 - _TWINS, "distance")
    return np.where(np.isin(labels, kept), joined[np.searchsorted(kept, labels) % len(kept)], -1)


def _nearest_centres(vectors: csr_array, labels: Integers) -> Integers:
    kept, centres = _centres(vectors, labels)
    if not len(kept):
        return np.full(len(labels), -1)
    cosines = vectors @ centres.T.toarray()
    return np.where(cosines.max(axis=1) > 0, cosines.argmax(axis=1), -1)
