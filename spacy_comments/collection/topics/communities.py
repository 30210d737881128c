"""Cut a graph into the communities that it has, however many and however unequal."""

import numpy as np

from ...arrays import Array, Matrix
from .cut import cut
from .discussion import NONE, membership
from .space import Space

# Two parts are one if they have this share of the edges that chance would put between them.
_RESOLUTION = 0.75
# Or if their comments have in common this share of what sets each part apart from the thread.
_SAME_SUBJECT = 0.25
_PIECES_A_TOPIC = 2
_FEWEST_PIECES = 10
_PIECE_SIZE = 6
_SMALLEST = 2
_SMALLEST_SHARE = 0.025
_LAST_RESOLUTION = 0.5  # once the parts are settled, a large one is no worse than a small
_PLAINLY_NEARER = 1.5
_ROUNDS = 6
_SHARPNESS = 5
_STEP = 0.7  # a whole step would let neighbours swap sides for ever


class Communities:
    """Labels count from 0. A vertex with no edge has none."""

    def __init__(self, graph: Matrix, space: Space, most: int) -> None:
        self.graph, self.space, self.most = graph, space, most
        self.smallest = max(_SMALLEST, _SMALLEST_SHARE * graph.shape[0])
        self.degrees = graph @ np.ones(graph.shape[0], np.float32)
        self._shares = self.degrees / max(self.degrees.sum(), 1e-9)
        self._inverse = 1 / np.maximum(self.degrees, 1e-9)

    def find(self) -> Array:
        """METIS makes parts of equal size, so it cuts too many, which then trade and merge."""
        size = len(self.degrees)
        small_thread = min(size // 3, 3)
        pieces = max(_FEWEST_PIECES, _PIECES_A_TOPIC * self.most)
        labels = cut(self.graph, min(pieces, max(size // _PIECE_SIZE, small_thread)), imbalance=300)
        # At the full resolution, no piece swallows the others before they have taken shape.
        labels = self._merge(self._refine(labels, 1), 1)
        return self._merge(self._refine(self._recentre(labels), _LAST_RESOLUTION), 1)

    def settle(self, labels: Array) -> Array:
        """The nearest good partition, with no merger that it can do without."""
        return self._merge(self._refine(self._merge(labels, np.inf), _RESOLUTION), np.inf)

    def pulls(self, members: Array, resolution: float = _RESOLUTION) -> Array:
        """For each part, the share of each vertex's edges that lead there, less chance's."""
        chance = self._shares @ members
        return self._inverse[:, None] * (self.graph @ members) - resolution * chance

    def modularity(self, labels: Array) -> float:
        members = membership(labels)
        return float(self._shares @ (self.pulls(members) * members).sum(axis=1))

    def _refine(self, labels: Array, resolution: float) -> Array:
        """Let every vertex lean, round after round, towards the part that pulls hardest."""
        members = membership(labels)
        members = members[:, members.any(axis=0)]
        if members.shape[1] == 0:
            return labels
        for _ in range(_ROUNDS if members.shape[1] > 1 else 1):
            pulls = self.pulls(members, resolution)
            leanings = np.exp(_SHARPNESS * pulls)
            members += _STEP * (leanings / leanings.sum(axis=1, keepdims=True) - members)
        return np.where(self.degrees > 0, pulls.argmax(axis=1), NONE)

    def _recentre(self, labels: Array) -> Array:
        """Free a clique that METIS put in the wrong part, where its own edges would hold it."""
        if labels.max() == NONE:
            return labels
        closeness = self.space.closeness(labels) * _PLAINLY_NEARER ** membership(labels)
        return np.where(labels != NONE, closeness.argmax(axis=1), NONE)

    def _merge(self, labels: Array, close: float) -> Array:
        """Join the closest parts while there are too many, one is too small, or two are one."""
        members = membership(labels)
        sums = np.array([members.T @ (self.graph @ members), self.space.summed_likeness(members)])
        sizes, target = members.sum(axis=0), np.arange(members.shape[1])
        while len(parts := np.flatnonzero(sizes)) > 1:
            edges, likeness = sums[:, parts[:, None], parts]
            closeness = _closeness(edges, likeness, sizes[parts])
            if sizes[parts].min() < self.smallest:
                one = sizes[parts].argmin()
                other = closeness[one].argmax()
            elif len(parts) > self.most or closeness.max() > close:
                one, other = divmod(closeness.argmax(), len(parts))
            else:
                break
            one, other = parts[one], parts[other]
            sums[:, other] += sums[:, one]
            sums[:, :, other] += sums[:, :, one]
            sizes[other], sizes[one] = sizes[other] + sizes[one], 0
            target[target == one] = other
        return np.append(target, NONE)[labels]


def _closeness(edges: Array, likeness: Array, sizes: Array) -> Array:
    """Over 1 for two parts that are one. Edges alone would split a large, uniform subject."""
    degrees = np.maximum(edges.sum(axis=1), 1e-9)
    lifts = edges * degrees.sum() / (degrees[:, None] * degrees)
    means = likeness / np.maximum(sizes[:, None] * sizes - np.diag(sizes), 1)
    # Beyond what all of the thread's comments have in common.
    usual = means @ sizes / sizes.sum()
    means += usual @ sizes / sizes.sum() - usual - usual[:, None]
    within = np.sqrt(np.maximum(means.diagonal(), 0.01))
    kinship = means / (within[:, None] * within) * (sizes[:, None] > 1) * (sizes > 1)
    closeness = np.maximum(lifts / _RESOLUTION, kinship / _SAME_SUBJECT)
    np.fill_diagonal(closeness, -np.inf)
    return closeness
