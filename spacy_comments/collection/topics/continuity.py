"""Partition a thread again without shuffling the topics that readers already know."""

import numpy as np

from ...arrays import Array
from .communities import Communities
from .discussion import NONE, membership

_LEAST_OVERLAP = 0.3
_FREE_MOVES = 0.075  # the share of earlier comments that may always change topic
_MOVES_FOR_GROWTH = 0.4  # more new evidence may overturn more
_FORESIGHT = 0.25
_CLEAR_PULL = 0.03
_COST_OF_A_MOVE = 0.02  # in modularity, were all earlier comments to move
_COST_OF_UPHEAVAL = 0.4


def inherit(labels: Array, previous: Array, known: int) -> Array:
    """Give each part the number of the topic that it continues, or a new one from `known` up."""
    new, old = membership(labels), membership(previous, known)
    overlaps, earlier_share = new.T @ old, np.mean(previous != NONE)
    # A part must hold a fair share of the old topic, and not be overrun by a new subject.
    needed = np.maximum(old.sum(axis=0), earlier_share * new.sum(axis=0)[:, None] / 2)
    overlaps[overlaps < _LEAST_OVERLAP * needed] = 0
    numbers = known + np.arange(new.shape[1])
    while overlaps.any():
        part, topic = divmod(int(overlaps.argmax()), known)
        numbers[part], overlaps[part], overlaps[:, topic] = topic, 0, 0
    return np.append(numbers, NONE)[labels]


def evolve(communities: Communities, previous: Array, known: int, growth: float) -> Array:
    """The best of: the old topics, a new partition, and the old topics with one of its parts.

    Only the end of a topic, such as to make room for a new subject, moves more earlier comments
    than `growth` allows for, and it must improve the partition greatly.
    """
    anew = communities.find()
    grafts = [np.where(anew == part, known, previous) for part in np.unique(anew[anew != NONE])]
    earlier = max(int((previous != NONE).sum()), 1)
    allowed = int(earlier * max(_FREE_MOVES, _MOVES_FOR_GROWTH * growth))

    def merit(goal: Array, step: Array) -> tuple[bool, float]:
        new_sizes = np.unique(step[step >= known], return_counts=True)[1]
        moves = ((step != previous) & (previous != NONE)).sum()
        cost = _COST_OF_A_MOVE if moves <= allowed else _COST_OF_UPHEAVAL
        # Half a split is worse than none, so a step towards one is also judged by its goal.
        now, later = communities.modularity(step), communities.modularity(goal)
        viable = bool((new_sizes >= communities.smallest).all())
        foresight = _FORESIGHT if _count(goal) > _count(previous) else 0
        return viable, now + foresight * (later - now) - cost * moves / earlier

    partitions = [*map(communities.settle, [previous, *grafts]), anew]
    goals = [inherit(labels, previous, known) for labels in partitions]
    steps = [_restrain(communities, goal, previous, allowed) for goal in goals]
    return max(zip(goals, steps, strict=True), key=lambda pair: merit(*pair))[1]


def _count(labels: Array) -> int:
    return len(np.unique(labels[labels != NONE]))


def _restrain(communities: Communities, labels: Array, previous: Array, allowed: int) -> Array:
    """Send earlier comments back to their topics, all but those most drawn to another."""
    moved = (labels != previous) & (previous != NONE) & (labels != NONE)
    free = np.flatnonzero(moved & np.isin(previous, labels))
    pulls = communities.pulls(membership(labels))
    gains = pulls[free, labels[free]] - pulls[free, previous[free]]
    room = max(allowed - (moved.sum() - len(free)), 0)
    staying = free[np.argsort(-gains, kind="stable")[min(room, (gains > _CLEAR_PULL).sum()) :]]
    labels = labels.copy()
    labels[staying] = previous[staying]
    return labels
