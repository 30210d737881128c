"""A narrow tagger: entities and the few word classes that terms need, in one softmax."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.symbols import ADJ, NOUN, PROPN, VERB, X
from spacy.tokens import Doc
from spacy.training import Example
from thinc import api as thinc

from ..arrays import Array, blocks, shifted
from ..weights import Weights, quantize, shipped
from .base import Saved
from .layout import get_layout, is_thread

OTHER, BEGIN, INSIDE = 0, 1, 2
POS_OF_TAG = np.array([X, PROPN, PROPN, NOUN, ADJ, VERB], np.uint64)
ENTITY_LABEL = "NAME"
NUMERIC_ENTITIES = ("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL")
IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = 1, 2, 3

_FEATURES = ["ORTH", "LOWER", "SUFFIX", "PREFIX", "SHAPE"]
_ROWS = [12_000, 30_000, 3_000, 300, 600]
_WIDTH = 64
_DEPTH = 2  # also how many words each way a tag can see
_BLOCK = 8192  # words


def build_network() -> thinc.Model:
    tables = [
        thinc.HashEmbed(_WIDTH, rows, column=column, seed=column)
        for column, rows in enumerate(_ROWS)
    ]
    # Whatever depends on the spelling alone is computed once for each distinct spelling.
    spelling = thinc.chain(thinc.add(*tables), thinc.Relu(2 * _WIDTH, _WIDTH))
    spelling = thinc.chain(spelling, thinc.Linear(_WIDTH, 2 * _WIDTH), thinc.LayerNorm(_WIDTH))
    context = [
        thinc.residual(
            thinc.chain(thinc.expand_window(1), thinc.Relu(_WIDTH, 3 * _WIDTH), thinc.Dropout(0.0))
        )
        for _ in range(_DEPTH)
    ]
    network = thinc.chain(
        thinc.uniqued(spelling), thinc.Dropout(0.0), *context, thinc.Linear(len(POS_OF_TAG), _WIDTH)
    )
    for layer in network.walk():
        layer.ops = thinc.NumpyOps(use_blis=False)  # numpy's BLAS is faster at these shapes
    return network


def gold_tags(doc: Doc) -> Array:
    """The narrow tag of each token that is not white space, from full annotations."""
    pos, iob, is_space = doc.to_array(["POS", "ENT_IOB", "IS_SPACE"]).reshape(-1, 3).T
    cases = [iob == IOB_BEGIN, iob == IOB_INSIDE, (pos == NOUN) | (pos == PROPN)]
    return np.select([*cases, pos == ADJ, pos == VERB], [1, 2, 3, 4, 5], OTHER)[is_space == 0]


def entity_bounds(begins: Array, insides: Array) -> tuple[Array, Array]:
    """The first position of each entity, and the one after its last."""
    ends = (begins | insides) & ~shifted(insides, -1, fill=False)
    return np.flatnonzero(begins), np.flatnonzero(ends) + 1


def set_tags(doc: Doc, tokens: Array, pos: Array, begins: Array, insides: Array) -> None:
    """Write parts of speech and entities for the given tokens, leaving the Doc's own entities."""
    values = doc.to_array(["POS", "ENT_IOB", "ENT_TYPE"]).reshape(-1, 3)
    values[tokens, 0] = np.where(values[tokens, 0] > 0, values[tokens, 0], pos)
    if not values[:, 1].any():
        label = doc.vocab.strings.add(ENTITY_LABEL)
        values[:, 1] = IOB_OUTSIDE
        # White space between two words of an entity is inside it too.
        joined = np.flatnonzero(insides & (tokens - shifted(tokens, 1) > 1))
        values[np.append(tokens[insides], tokens[joined] - 1), 1:] = IOB_INSIDE, label
        values[tokens[begins], 1:] = IOB_BEGIN, label
    if len(doc):
        doc.from_array(["POS", "ENT_IOB", "ENT_TYPE"], values)


class CommentTagger(Saved, TrainablePipe):
    def __init__(self, nlp: Language, name: str, pretrained: bool) -> None:
        self.vocab = nlp.vocab
        self.name = name
        self.cfg = {}
        self.model = build_network()
        weights = shipped(f"{nlp.lang}/tagger") if pretrained else None
        if pretrained and weights is None:
            raise ValueError(f"{name} has no shipped weights for the language {nlp.lang!r}")
        self.pretrained = pretrained
        if weights:
            self.weights = weights

    @property
    def weights(self) -> Weights:
        weights = {}
        for key, layer, name in self._parameters():
            values = layer.get_param(name)
            if name == "E":
                values, weights[f"{key}.scale"] = quantize(values)
            weights[key] = values
        return weights

    @weights.setter
    def weights(self, weights: Weights) -> None:
        for key, layer, name in self._parameters():
            layer.set_param(name, weights[key] * weights.get(f"{key}.scale", np.float32(1)))

    def _parameters(self) -> list[tuple[str, thinc.Model, str]]:
        layers = enumerate(layer for layer in self.model.walk() if layer.param_names)
        return [(f"{at}.{name}", layer, name) for at, layer in layers for name in layer.param_names]

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        if not self.pretrained:
            self.model.initialize(X=np.zeros((4, len(_FEATURES)), np.uint64))

    def predict(self, docs: Iterable[Doc]) -> list[Array]:
        return [self._predict_tags(doc) for doc in docs]

    def _predict_tags(self, doc: Doc) -> Array:
        features, rows = _padded_features(doc)
        tags = np.zeros(len(features), int)
        for block in blocks(len(features), _BLOCK):
            start = max(block.start - _DEPTH, 0)
            scores = self.model.predict(features[start : block.stop + _DEPTH])
            tags[block] = scores[block.start - start : block.stop - start].argmax(axis=1)
        return tags[rows]

    def set_annotations(self, docs: Iterable[Doc], batch_tags: Iterable[Array]) -> None:
        for doc, tags in zip(docs, batch_tags, strict=True):
            is_space, sentence_start = doc.to_array(["IS_SPACE", "SENT_START"]).reshape(-1, 2).T
            tokens = np.flatnonzero(is_space == 0)
            named = (tags == BEGIN) | (tags == INSIDE)
            sentence = np.cumsum(sentence_start == 1)[tokens]
            follows = shifted(named, 1, fill=False) & (sentence == shifted(sentence, 1))
            insides = (tags == INSIDE) & follows
            set_tags(doc, tokens, POS_OF_TAG[tags], named & ~insides, insides)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: thinc.Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        features, truths = [], []
        for example in examples:
            padded, rows = _padded_features(example.reference)
            truth = np.full(len(padded), -1)
            truth[rows] = gold_tags(example.reference)
            features.append(padded)
            truths.append(truth)
        truth = np.concatenate(truths)
        thinc.set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update(np.vstack(features))
        gradient = self.model.ops.softmax(scores)
        gradient[np.arange(len(truth)), truth] -= 1
        gradient[truth < 0] = 0
        backprop(gradient / len(truth))
        if sgd:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + float((gradient**2).sum() / len(truth))
        return losses

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return {"names_f": entity_f((each.predicted, each.reference) for each in examples)}


def entity_f(pairs: Iterable[tuple[Doc, Doc]]) -> float:
    """F score of (predicted, reference) Docs' entity boundaries, whatever their labels."""
    shared = total = 0
    for pair in pairs:
        ours, gold = ({(e.start_char, e.end_char) for e in doc.ents} for doc in pair)
        shared += len(ours & gold)
        total += len(ours) + len(gold)
    return 2 * shared / max(total, 1)


def _padded_features(doc: Doc) -> tuple[Array, Array]:
    """Each word's features and its row, with blank rows so that no comment sees its neighbour."""
    columns = doc.to_array([*_FEATURES, "IS_SPACE", "IDX"]).reshape(-1, len(_FEATURES) + 2)
    columns = columns[columns[:, -2] == 0]
    rows = np.arange(len(columns)) + _DEPTH
    if is_thread(doc):
        rows += _DEPTH * np.searchsorted(get_layout(doc).starts, columns[:, -1], side="right")
    features = np.zeros((rows.max(initial=0) + 1 + _DEPTH, len(_FEATURES)), np.uint64)
    features[rows] = columns[:, :-2]
    return features, rows
