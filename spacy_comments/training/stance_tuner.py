"""Tune the `trf` tier's stance adapters through `spacy train`: the component and its readers."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer, xp2torch
from thinc.types import ArgsKwargs

from ..arrays import Array, blocks
from ..components.base import Saved
from ..components.examples import make_example, with_gold
from ..components.layout import store
from ..components.results import NOT_COMPUTED, STANCES, Stances
from ..components.stance.decision import AGREE, DISAGREE, softmax
from ..components.stance.pairs import reply_texts
from ..components.stance.scoring import label_number, score_stances
from ..weights import Weights
from .stance_data import Part, balanced, reply_thread, stance_pairs

_STANDARDISING = 10  # Examples
_LENGTH_SORTED = 40  # batches at a time


class StanceTuner(Saved, TrainablePipe):
    """Learns from comments with a `gold.reply_stance`, and saves only the adapters and head."""

    def __init__(
        self, nlp: Language, name: str, base: str, layers: int, rank: int, pooled: bool
    ) -> None:
        from ..components.trf.stance import CrossEncoder

        self.vocab = nlp.vocab
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.encoder = CrossEncoder(base, layers, rank, pooled)
        self.pooled = pooled
        self.model = _wrapped(self.encoder.hub)

    @property
    def weights(self) -> Weights:
        return self.encoder.to_weights()

    @weights.setter
    def weights(self, weights: Weights) -> None:
        from ..components.trf.adapters import load_tuned

        load_tuned(self.encoder.hub.network, weights)

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        if self.pooled:
            hub, examples = self.encoder.hub, islice(get_examples(), _STANDARDISING)
            sides = (list(zip(*_labelled([example]), strict=True))[:2] for example in examples)
            hub.network.standardise([hub.pad(hub.encode(*texts)) for texts in sides if texts])

    def predict(self, docs: Iterable[Doc]) -> list[Stances]:
        return [self._judge(doc) for doc in docs]

    def _judge(self, doc: Doc) -> Stances:
        usable, targets, responses = reply_texts(doc)
        probs = np.zeros((len(usable), len(STANCES)))
        probs[usable] = softmax(self.encoder.logits(targets, responses))
        label = np.where(usable, probs.argmax(axis=1), NOT_COMPUTED)
        return Stances(label, probs[:, AGREE] - probs[:, DISAGREE], probs, np.zeros_like(usable))

    def set_annotations(self, docs: Iterable[Doc], stances: Iterable[Stances]) -> None:
        for doc, found in zip(docs, stances, strict=True):
            store(doc, "reply_stance", vars(found))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        if not (labelled := list(_labelled(examples))):
            return losses
        targets, responses, labels = zip(*labelled, strict=True)
        logits, backprop = self.model.begin_update(self.encoder.hub.encode(targets, responses))
        probs, truth = softmax(logits), np.eye(len(STANCES), dtype=np.float32)[list(labels)]
        backprop((probs - truth) / len(truth))
        if sgd:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) - float(np.log(probs[truth > 0]).mean())
        return losses

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_stances(examples)


def _labelled(examples: Iterable[Example]) -> Iterator[tuple[str, str, int]]:
    for doc, golds in with_gold(examples):
        usable, targets, responses = reply_texts(doc)
        for at, target, response in zip(np.flatnonzero(usable), targets, responses, strict=True):
            if label := golds[at].get("reply_stance"):
                yield target, response, label_number(label)


def _wrapped(hub: Any) -> Model:
    from spacy_transformers.layers.hf_wrapper import HFWrapper

    from ..components.trf.hub import to_array

    def inputs(model: Model, encoded: list, is_train: bool) -> tuple[ArgsKwargs, Callable]:
        return ArgsKwargs((), hub.pad(encoded)), lambda _: []

    def outputs(model: Model, given: tuple, is_train: bool) -> tuple[Array, Callable]:
        logits = given[1].logits
        return to_array(logits), lambda gradient: ArgsKwargs(
            (logits,), {"grad_tensors": xp2torch(gradient, device=logits.device)}
        )

    return HFWrapper(hub.objects, inputs, outputs)


def read_stance_pairs(
    path: str, part: Part, sets: list[list], batch_size: int
) -> Callable[[Language], Iterator[Example]]:
    """Examples of a batch each: threads of pairs of like length, so that little is padding.

    Each of `sets` is a name and how many pairs to draw from it, with the labels as even as the
    set allows. A name that is given twice is drawn twice.
    """

    def read(nlp: Language) -> Iterator[Example]:
        pairs = [
            p for name, size in sets for p in balanced(stance_pairs(Path(path), name, part), size)
        ]
        shuffler = random.Random(0)
        shuffler.shuffle(pairs)
        for stretch in blocks(len(pairs), _LENGTH_SORTED * batch_size):
            ordered = sorted(pairs[stretch], key=lambda pair: len(pair.target) + len(pair.text))
            batches = blocks(len(ordered), batch_size)
            shuffler.shuffle(batches)
            yield from (make_example(nlp, reply_thread(ordered[batch])) for batch in batches)

    return read
