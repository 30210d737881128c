"""The default model's features: the response's n-grams, both texts' traits, and their relation.

The constant factors say how far the fit may lean on each feature, as all share one penalty.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from spacy.tokens import Doc

from ...arrays import Array, Matrix, concatenated_ranges, row_lengths, unit_rows
from ..embeddings import get_vectors
from ..words import get_words
from .decision import claim_likeness, essay_likeness
from .grams import LEAD, Cue, FoundCues, Lexicon, bucket, gram_hashes, gram_matrix
from .pairs import Passages

NEGATION_REACH = 3  # tokens
COMPARED = 60  # of a response's tokens are looked for in its target
_OPENS, _LEADS, _FOLLOWS, _NEGATED = _ZONES = range(4)
_FAINT_VALENCE = 0.08


@dataclass(frozen=True)
class Features:
    """The last two have a row for each pair; the others, but `vectors`, one for each passage."""

    grams: Matrix
    pools: list[Matrix]  # each form's share in the meaning of the whole, and of the opening
    vectors: Array  # of the forms
    as_response: Array
    as_target: Array
    relation: Array
    bearing: Array  # how much the response's own features count


def describe(
    doc: Doc, passages: Passages, response: Array, target: Array, lexicon: Lexicon
) -> Features:
    hashes = gram_hashes(doc, passages)
    buckets = bucket(hashes)
    text = _Reading(doc, passages, lexicon.find(hashes, buckets), lexicon.valence)
    zoned = np.sqrt(text.cues).reshape(passages.count, -1)
    shape = text.shape()
    return Features(
        grams=gram_matrix(passages, buckets),
        pools=text.pools(),
        vectors=text.vectors,
        as_response=np.hstack([0.25 * zoned, 0.2 * text.density, 0.25 * shape], dtype=np.float32),
        as_target=np.hstack([0.1 * np.sqrt(text.asserted), 0.25 * shape], dtype=np.float32),
        relation=_relation(text, response, target),
        # The wording of an essay says little about which claim it was written for.
        bearing=1 / (1 + 1.3 * essay_likeness(passages.lengths[np.array([response, target])])),
    )


class _Reading:
    """What is known of each passage, and of each of its tokens."""

    def __init__(self, doc: Doc, passages: Passages, found: FoundCues, good: Array) -> None:
        self.passages, self.words = passages, get_words(doc)
        self.form = passages.form
        self.is_content = self.words.is_content[passages.word]
        self.since_negation = self._since_negation(found.negations)
        self.cues = self._count(found)
        self.asserted = self.cues[:, :_NEGATED].sum(axis=1)
        self.density = 3 * self.asserted * passages.damping[:, None]

        vectors = get_vectors(doc)
        assert vectors is not None, "stance weights exist only beside an embedding table"
        self.vectors = vectors.forms[passages.forms]
        lengths = row_lengths(self.vectors)
        inverse = 1 / np.maximum(lengths, 1e-6)
        self.to_unit = inverse[self.form]
        self.direction = unit_rows(self._pool(np.ones(len(self.form))) @ self.vectors)
        self.valence = self._valence(self.vectors @ good * inverse)

    def _since_negation(self, negations: Array) -> Array:
        """How many tokens back a negation is, within the clause; 0 where there is none."""
        at = np.arange(len(self.form))
        last = np.full(len(at), -1)
        last[negations] = negations
        last = np.maximum.accumulate(last)
        is_word = self.words.is_word[self.passages.word]
        clause = np.maximum.accumulate(np.where(is_word, at - self.passages.position, at))
        return (at - last) * (last >= clause)

    def _count(self, found: FoundCues) -> Array:
        """How many cues of each kind a passage has in each zone."""
        position, since = self.passages.position[found.at], self.since_negation[found.at]
        zone = np.where(position <= found.length, _OPENS, _LEADS + (position >= LEAD))
        zone[(found.length == 1) & (since > 0) & (since <= NEGATION_REACH)] = _NEGATED
        shape = self.passages.count, len(_ZONES), len(Cue)
        cell = np.ravel_multi_index((self.passages.row[found.at], zone, found.kind), shape)
        return np.bincount(cell, minlength=np.prod(shape)).reshape(shape).astype(np.float32)

    def _pool(self, shares: Array) -> Matrix:
        shape = self.passages.count, len(self.vectors)
        cells = shares.astype(np.float32), self.form, self.passages.offsets
        return sparse.csr_array(cells, shape=shape)

    def _valence(self, of_forms: Array) -> Array:
        marked = (of_forms - np.clip(of_forms, -_FAINT_VALENCE, _FAINT_VALENCE))[self.form]
        is_negated = (self.since_negation > 0) & (self.since_negation <= NEGATION_REACH + 1)
        total = self.passages.total(np.where(is_negated, -marked, marked) * self.is_content)
        return np.tanh(12 * total * self.passages.damping)

    def pools(self) -> list[Matrix]:
        """All words count alike, as the small ones say most about stance."""
        position, damped = self.passages.position, self.passages.damping[self.passages.row]
        whole, opening = 0.45 * damped / (1 + position / 30), 0.3 / (1 + (position / 2) ** 2)
        return [self._pool(shares * self.to_unit) for shares in (whole, opening)]

    def shape(self) -> Array:
        passages, words = self.passages, self.words
        columns = [
            np.log1p(passages.lengths) - 3,
            3 * passages.damping,
            passages.total(words.is_upper[passages.word]) * passages.damping,
            passages.total(words.is_title[passages.word]) * passages.damping,
            2 * passages.total(self.is_content) / (passages.lengths + 1),
            self.valence,
        ]
        return np.array(columns).T

    def tone(self) -> Array:
        """From -1 to 1, by cues, where `valence` goes by word vectors."""
        said, negated = self.asserted, self.cues[:, _NEGATED]
        good = said[:, Cue.GOOD] + said[:, Cue.PRAISE] + negated[:, Cue.BAD]
        bad = said[:, Cue.BAD] + said[:, Cue.INSULT] + negated[:, Cue.GOOD]
        return np.tanh((good - bad) / 1.5)

    def echoes(self, response: Array, target: Array) -> Array:
        """How many content words a pair shares: four rows, by which of the two negates them."""
        passages, negated = self.passages, self.since_negation > 0
        keys = 2 * (passages.row * len(self.vectors) + self.form) + negated
        keys = np.append(np.sort(keys[self.is_content]), np.iinfo(int).max)
        sizes = np.minimum(passages.lengths[response], COMPARED)
        token = concatenated_ranges(passages.offsets[response], sizes)
        kept = self.is_content[token]
        token, pair = token[kept], np.repeat(np.arange(len(response)), sizes)[kept]
        sought = 2 * (target[pair] * len(self.vectors) + self.form[token])
        difference = keys[np.searchsorted(keys, sought)] - sought
        found = difference < 2
        way = 2 * difference[found] + negated[token[found]]
        counts = np.bincount(way * len(response) + pair[found], minlength=4 * len(response))
        return np.sqrt(counts.reshape(4, -1))


def _relation(text: _Reading, response: Array, target: Array) -> Array:
    lengths, tones = text.passages.lengths, text.tone()
    cosine = 3 * np.einsum("ij,ij->i", text.direction[response], text.direction[target]) - 1
    denies = np.minimum(text.asserted[target, Cue.NEGATION], 1) - 0.3
    objects = np.minimum(text.cues[response, :_FOLLOWS, Cue.NEGATION].sum(axis=1), 1) - 0.4
    negativity = text.density[response, Cue.NEGATION] - 0.6
    urges = np.minimum(text.asserted[target, Cue.OUGHT], 1)
    valence, target_valence = text.valence[response], text.valence[target]
    tone, target_tone = tones[response], tones[target]
    columns = np.array(
        [
            *text.echoes(response, target),
            *(cosine, np.maximum(cosine, 0), cosine * denies, cosine * objects),
            *(denies, negativity, urges, urges * denies, denies * objects, denies * negativity),
            *(valence, target_valence, target_tone, valence * denies, target_valence * objects),
            *(valence * target_valence, tone * target_tone),
            *(valence * target_tone, tone * target_valence),
            np.log1p(lengths[response]) - 4,
            np.ones(len(response)),
        ],
        np.float32,
    )
    # In a single claim, a negation or a tone bears on the whole.
    is_claim = claim_likeness(lengths[target])
    return np.vstack([0.5 * columns[:-1], 1.5 * is_claim * columns]).T
