"""The `comment_stance` component."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, ClassVar, Protocol

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...arrays import Array
from ...weights import Weights, shipped
from ..base import ThreadComponent
from ..language import foreign_rows
from ..layout import get_layout, store
from ..results import NOT_COMPUTED, Stances
from .decision import decide
from .linear import LinearModel
from .pairs import Passages, get_pairs
from .scoring import score_stances
from .shallow import paper_stances

_FILES = {
    "default": ["{lang}/stance"],
    "paper": ["xx/stance_paper"],
    "trf": ["{lang}/stance", "{lang}/stance_trf"],  # the latter's calibration replaces the former's
}


class Model(Protocol):
    weights: Weights

    def logits(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Array: ...


class CommentStance(ThreadComponent):
    methods: ClassVar[tuple[str, ...]] = tuple(_FILES)

    def __init__(self, nlp: Language, name: str, method: str = "default") -> None:
        super().__init__(nlp, name, method)
        for file in _FILES[method]:
            self.weights |= shipped(file.format(lang=nlp.lang)) or {}
        self._model: Model | None = None
        if method == "trf":
            import_module("..trf", __package__)  # a missing extra is reported now, not at first use

    def __reduce__(self) -> tuple:
        """Another process gets the weights, and builds its own model from them."""
        state = {**vars(self), "name": self.name, "_model": None}
        return _restored, (state,)

    def annotate(self, doc: Doc) -> None:
        if not self.weights:
            return
        pairs = get_pairs(doc)
        passages, judged = pairs.passages, pairs.usable
        if self.method != "paper":  # whose features are the same in any language
            foreign = foreign_rows(doc, passages.word, passages.row, passages.count)
            judged = judged & ~foreign[pairs.response] & ~foreign[pairs.target]
        found = self._judge(doc, passages, pairs.response[judged], pairs.target[judged])
        links = len(judged) - len(get_layout(doc))
        fields = {name: _spread(values, judged) for name, values in vars(found).items()}
        fields["label"][~judged] = NOT_COMPUTED
        store(doc, "link_stance", {name: values[:links] for name, values in fields.items()})
        store(doc, "reply_stance", {name: values[links:] for name, values in fields.items()})

    def _judge(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Stances:
        if self.method == "paper":
            return paper_stances(doc, passages, response, self.weights)
        if self._model is None or self._model.weights is not self.weights:
            self._model = self._build_model()
        logits = self._model.logits(doc, passages, response, target)
        return decide(logits, passages.lengths[np.array([response, target])], self.weights)

    def _build_model(self) -> Model:
        if self.method == "trf":
            from ..trf.stance import TransformerModel

            return TransformerModel(self.weights)
        return LinearModel(self.weights)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_stances(examples)


def _restored(state: dict[str, Any]) -> CommentStance:
    component = CommentStance.__new__(CommentStance)
    for name, value in state.items():
        setattr(component, name, value)
    return component


def _spread(values: Array, judged: Array) -> Array:
    spread = np.zeros((len(judged), *values.shape[1:]), values.dtype)
    spread[judged] = values
    return spread
