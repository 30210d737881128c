"""Copy-paste floods, and spam that varies a template."""

import numpy as np

from ...arrays import Array, sequence_hashes, shifted
from .discussion import Discussion

_TOLERATED = 4
_TOLERATED_SHARE = 0.005  # in a large thread, stock phrases recur by chance
_RUN = 3  # content words
_TEMPLATE_WORDS = 5
_TEMPLATE_SHARE = 0.65


def find_floods(discussion: Discussion) -> Array:
    """A mask of the texts that are posted over and over, whole or with a few words changed."""
    tolerated = max(_TOLERATED, _TOLERATED_SHARE * len(discussion))
    # A longer term follows the mention of its first word.
    starts = discussion.mentions["start"] + (discussion.mention_row << 32)
    words = starts != shifted(starts, 1, fill=-1)
    rows, columns = discussion.mention_row[words], discussion.mention_column[words]
    keys = np.zeros(len(discussion), np.uint64)
    np.add.at(keys, rows, discussion.terms[columns])
    runs = _commonest_runs(rows, discussion.terms[columns], len(discussion), tolerated)
    if runs.any():
        templated = _follow_a_template(discussion, rows, columns, runs)
        keys[templated] = runs[templated]
    family = np.unique(keys, return_inverse=True)[1]
    posts = np.bincount(family, discussion.copies)
    # Where most things are said several times, repetition marks nothing out.
    usual = np.sort(posts)[int(0.8 * (len(posts) - 1))]
    return posts[family] > max(tolerated, _TOLERATED * usual)


def _commonest_runs(rows: Array, ids: Array, size: int, tolerated: float) -> Array:
    """For each text, a number for its run of words that recurs most; 0 if none recurs much."""
    starts = np.flatnonzero(rows[: 1 - _RUN] == rows[_RUN - 1 :])
    hashes = sequence_hashes(*(ids[starts + at] for at in range(_RUN)))
    _, run, uses = np.unique(hashes, return_inverse=True, return_counts=True)
    common = uses[run] > tolerated
    commonest = np.zeros(size, int)
    np.maximum.at(commonest, rows[starts[common]], uses[run[common]] * len(uses) + run[common])
    return commonest


def _follow_a_template(discussion: Discussion, rows: Array, columns: Array, runs: Array) -> Array:
    """Which texts consist of the words that most texts with the same commonest run use."""
    rows, columns = rows[runs[rows] > 0], columns[runs[rows] > 0]
    _, group, members = np.unique(runs, return_inverse=True, return_counts=True)
    pairs = group[rows] * len(discussion.terms) + columns
    _, pair, uses = np.unique(pairs, return_inverse=True, return_counts=True)
    in_template = uses[pair] > members[group[rows]] / 2
    ordinary = ~in_template & (discussion.frequencies[columns] > 1)
    words, fixed, other = (np.bincount(rows, w, len(runs)) for w in (None, in_template, ordinary))
    # A short template counts only if it is filled with words that nobody else uses.
    return (fixed > _TEMPLATE_SHARE * words) & ((fixed >= _TEMPLATE_WORDS) | (other == 0))
