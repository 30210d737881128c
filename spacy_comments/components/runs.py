"""Runs of words that two texts share, found in near-linear time by hashing n-grams."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, concatenated_ranges, sequence_hashes

# A seed that the source repeats more often is matched at its first places only, which keeps the
# cost linear on text such as "ha ha ha ha".
MAX_REPEATS = 16


@dataclass(frozen=True)
class Side:
    """Words to match. No run crosses a change of `group`, and both sides must agree on `key`."""

    position: Array  # of each word in the thread, increasing
    word: Array
    group: Array
    key: Array


@dataclass(frozen=True)
class Runs:
    query: Array  # the position where each run starts, on either side
    source: Array
    length: Array

    def __len__(self) -> int:
        return len(self.length)

    def __getitem__(self, selection: Array) -> "Runs":
        return Runs(self.query[selection], self.source[selection], self.length[selection])


def shared_runs(query: Side, source: Side, shortest: int) -> Runs:
    """Every maximal run of at least `shortest` words."""
    query_at, query_hashes = _seeds(query, shortest)
    source_at, source_hashes = _seeds(source, shortest)
    order = np.argsort(source_hashes, kind="stable")
    source_at, source_hashes = source_at[order], source_hashes[order]
    first = np.searchsorted(source_hashes, query_hashes)
    found = np.flatnonzero(np.append(source_hashes, np.uint64(0))[first] == query_hashes)
    found = found[first[found] < len(source_hashes)]
    last = np.searchsorted(source_hashes, query_hashes[found], side="right")
    counts = np.minimum(last - first[found], MAX_REPEATS)
    in_query = np.repeat(query_at[found], counts)
    in_source = source_at[concatenated_ranges(first[found], counts)]
    # Seeds of one run follow each other on one diagonal.
    order = np.lexsort((in_query, in_source - in_query))
    in_query, in_source = in_query[order], in_source[order]
    opens = (np.diff(in_query, prepend=-2) != 1) | (np.diff(in_source, prepend=-2) != 1)
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=len(in_query)) + shortest - 1
    return Runs(in_query[starts], in_source[starts], lengths)


def _seeds(side: Side, size: int) -> tuple[Array, Array]:
    count = max(len(side.word) - size + 1, 0)
    windows = [side.word[at : at + count] for at in range(size)]
    whole = side.group[:count] == side.group[size - 1 : size - 1 + count]
    return side.position[:count][whole], sequence_hashes(side.key[:count], *windows)[whole]
