"""The `comment_stance` component."""

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...arrays import Array
from ...weights import shipped
from ..base import ThreadComponent
from ..language import foreign_rows
from ..layout import get_layout, store
from ..results import NOT_COMPUTED, Stances
from .decision import decide
from .linear import LinearModel
from .pairs import Passages, get_pairs
from .scoring import score_stances
from .shallow import paper_stances

_FILES = {"default": "{lang}/stance", "paper": "xx/stance_paper", "trf": "{lang}/stance"}


class CommentStance(ThreadComponent):
    methods: ClassVar[tuple[str, ...]] = tuple(_FILES)

    def __init__(self, nlp: Language, name: str, method: str = "default") -> None:
        super().__init__(nlp, name, method)
        self.weights = shipped(_FILES[method].format(lang=nlp.lang)) or {}
        self._model: LinearModel | None = None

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
            self._model = LinearModel(self.weights)
        return decide(self._model.logits(doc, passages, response, target), self.weights)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_stances(examples)


def _spread(values: Array, judged: Array) -> Array:
    spread = np.zeros((len(judged), *values.shape[1:]), values.dtype)
    spread[judged] = values
    return spread
