"""The indexed articles of one language, with the term statistics that they share."""

import math
from collections.abc import Callable
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ...arrays import Array
from .postings import Postings, Vocabulary
from .profile import FIRST_TOPIC, TEXT, Profile, thread_weights
from .settings import day_of, day_range

_BATCH = 1024  # profiles whose terms are numbered together
_POSTINGS_A_CANDIDATE = 400  # what a search reads, however many articles there are
_VACANT = Profile("", None, None, None, "", 0, (), (), *[b""] * 7)

Field = Callable[[Profile], Array]  # a weight in [0, 1] for each of a profile's terms


class Frequencies:
    """How many documents of one type there are, and how many hold each column."""

    def __init__(self) -> None:
        self.documents = 0
        self.holding = np.zeros(1, np.int32)

    def count(self, columns: Array, rows: Array, sign: int) -> None:
        self.documents += sign * len(rows)
        self.holding[columns] += sign * (rows > 0).sum(axis=0, dtype=np.int32)

    def idf(self, columns: Array) -> Array:
        """Lucene's classic inverse document frequency."""
        return 1 + np.log((self.documents + 1) / (self.holding[columns] + 1))

    def rarity(self, columns: Array) -> Array:
        """An idf that is 1 for a term of one document, and near 0 for a term of all."""
        most = self.documents + 2
        return np.log(most / (self.holding[columns] + 1)) / math.log(most / 2)


class Overlap(NamedTuple):
    """The terms that some articles share with a source."""

    article: Array  # which of the articles, ascending
    source_term: Array
    cell: Array  # the place among all the articles' terms, end to end


class Allowed(NamedTuple):
    mask: Array  # over the slots
    share: float  # of the live articles


class Shelf:
    """Each article has a slot. A removed article's slot stays empty, and a changed one moves."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.profiles: list[Profile] = []
        self.columns: list[Array] = []
        self.weights: list[Array] = []  # `thread_weights`
        self.days = np.zeros(0)
        self.keys = np.zeros(0, np.uint64)  # hashes of the ids, to break ties
        self.is_live = np.zeros(0, bool)
        self.vocabulary = Vocabulary()
        self.texts, self.clusters, self.threads = Frequencies(), Frequencies(), Frequencies()
        self._pending: dict[str, Profile] = {}
        self._postings: dict[Field, Postings] = {}
        self._ranges: dict[tuple[str | None, str | None], Allowed] = {}
        self._slot_scratch = self._column_scratch = np.zeros(1, np.int32)

    def put(self, profile: Profile) -> None:
        self._pending[profile.id] = profile
        if len(self._pending) >= _BATCH:
            self.settle()

    def remove(self, id: str) -> None:
        if self._pending.pop(id, None) is None:
            slot = self.slots.pop(id)
            self._count(slot, -1)
            self.is_live[slot], self.profiles[slot] = False, _VACANT
            self.columns[slot], self.weights[slot] = np.zeros(0, np.int32), np.zeros(0)
            self._ranges.clear()

    @property
    def is_mostly_empty(self) -> bool:
        return 2 * len(self.slots) < len(self.profiles)

    def compacted(self) -> "Shelf":
        """The same articles, without the postings and terms that removed ones left behind."""
        shelf = Shelf()
        for profile in chain(map(self.profile, self.slots.values()), self._pending.values()):
            shelf.put(profile)
        return shelf

    def settle(self) -> None:
        """Give slots to the profiles that were put. Everything below needs this done."""
        if not self._pending:
            return
        added, self._pending = list(self._pending.values()), {}
        terms = [profile.terms for profile in added]
        columns = self.vocabulary.add(np.concatenate(terms))
        self.columns += np.split(columns, np.cumsum([*map(len, terms)])[:-1])
        width = len(self.vocabulary)
        for frequencies in (self.texts, self.clusters, self.threads):
            frequencies.holding = np.pad(frequencies.holding, (0, width - len(frequencies.holding)))
        for slot, profile in enumerate(added, len(self.profiles)):
            self.slots[profile.id] = slot
            self.profiles.append(replace(profile, packed_terms=b""))  # the columns say the same
            self.weights.append(thread_weights(profile).astype(np.float16))
            self._count(slot, 1)
        keys = b"".join(blake2b(profile.id.encode(), digest_size=8).digest() for profile in added)
        self.keys = np.append(self.keys, np.frombuffer(keys, "<u8"))
        self._ranges.clear()
        self.days = np.append(self.days, [day_of(profile.published) for profile in added])
        self.is_live = np.append(self.is_live, np.ones(len(added), bool))
        self._slot_scratch = np.zeros(len(self.profiles), np.int32)
        self._column_scratch = np.zeros(width, np.int32)

    def _count(self, slot: int, sign: int) -> None:
        columns, counts = self.columns[slot], self.profiles[slot].counts
        self.texts.count(columns, counts[TEXT : TEXT + 1], sign)
        self.clusters.count(columns, counts[FIRST_TOPIC:], sign)
        self.threads.count(columns, np.ones((1, len(columns))), sign)

    def profile(self, slot: int) -> Profile:
        terms = self.vocabulary.terms[self.columns[slot]]
        return replace(self.profiles[slot], packed_terms=terms.astype("<u8").tobytes())

    def columns_of(self, profile: Profile) -> Array:
        return self.vocabulary.columns(profile.terms)

    def published_within(self, since: str | None, until: str | None) -> Allowed:
        if not (since or until):
            return Allowed(self.is_live, 1)
        if (since, until) not in self._ranges:
            first, last = day_range(since, until)
            mask = self.is_live & (first <= self.days) & (self.days <= last)
            self._ranges = {(since, until): Allowed(mask, max(mask.sum(), 1) / len(self.slots))}
        return self._ranges[since, until]

    def search(
        self,
        field: Field,
        columns: Array,
        weights: Array,
        allowed: Allowed,
        barred: list[int],
        candidates: int,
    ) -> tuple[Array, Array]:
        """Slots with rough scores, from the query's terms that give most for their cost."""
        costs = self.threads.holding[columns]
        useful = np.flatnonzero((weights > 0) & (costs > 0))
        order = useful[np.argsort(-weights[useful] / np.sqrt(costs[useful]), kind="stable")]
        budget = candidates * _POSTINGS_A_CANDIDATE / allowed.share
        read = order[: np.cumsum(costs[order]).searchsorted(int(budget)) + 1]
        slots, products = self._postings_of(field).read(columns[read], weights[read])
        # Sums by slot with no array as long as the shelf: a slot's last posting collects them.
        self._slot_scratch[slots] = np.arange(len(slots))
        sums = np.bincount(self._slot_scratch[slots], products, len(slots))
        found = np.flatnonzero(sums > 0)
        slots = slots[found]
        self._slot_scratch[barred] = -1
        kept = allowed.mask[slots] & (self._slot_scratch[slots] >= 0)
        return slots[kept], sums[found[kept]]

    def _postings_of(self, field: Field) -> Postings:
        def row_of(slot: int) -> tuple[Array, Array]:
            weights = np.ceil(field(self.profiles[slot]) * 255)
            held = np.flatnonzero(weights)
            return self.columns[slot][held], weights[held].astype(np.uint8)

        if field not in self._postings:
            self._postings[field] = Postings(row_of)
        self._postings[field].cover(len(self.profiles), len(self.vocabulary))
        return self._postings[field]

    def overlap(self, columns: Array, slots: list[int]) -> Overlap:
        held = [self.columns[slot] for slot in slots]
        self._column_scratch[columns] = np.arange(1, len(columns) + 1)
        places = self._column_scratch.take(np.concatenate(held))
        self._column_scratch[columns] = 0
        cell = np.flatnonzero(places > 0)
        article = np.searchsorted(np.cumsum([*map(len, held)]), cell, side="right")
        return Overlap(article, places[cell] - 1, cell)
