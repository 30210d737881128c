"""METIS, kept away from the graphs that it mishandles."""

import numpy as np

from ...arrays import Array, Matrix

_WEIGHT_LEVELS = 1000


def cut(graph: Matrix, parts: int, sizes: Array | None = None, imbalance: int = 30) -> Array:
    """The part of each vertex of a symmetric graph without loops, or -1 if it has no edge.

    A part may outweigh the mean by `imbalance` thousandths.
    """
    import pymetis

    linked = np.diff(graph.indptr) > 0
    labels = np.where(linked, 0, -1)
    # Asked for nearly as many parts as there are vertices, METIS complains on standard output.
    parts = min(parts, int(linked.sum()) // 2)
    if parts > 1:
        number = np.cumsum(linked) - 1
        adjacency = pymetis.CSRAdjacency(
            np.append(0, graph.indptr[1:][linked]), number[graph.indices]
        )
        labels[linked] = pymetis.part_graph(
            parts,
            adjacency,
            vweights=None if sizes is None else _capped(sizes[linked], parts),
            eweights=np.ceil(graph.data / graph.data.max() * _WEIGHT_LEVELS).astype(int),
            recursive=True,
            options=pymetis.Options(seed=0, ufactor=imbalance),
        ).vertex_part
    return labels


def _capped(sizes: Array, parts: int) -> Array:
    """It also complains if one vertex is so heavy that a bisection leaves a side empty."""
    return np.minimum(sizes, max(np.sort(sizes)[:-parts].sum() // parts, 1))
