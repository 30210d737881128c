"""The default model: each stance's evidence is a weighted sum of the features."""

import numpy as np
from spacy.tokens import Doc

from ...arrays import Array
from ...weights import Weights
from ..results import STANCES
from .features import describe
from .grams import BUCKETS, Lexicon
from .pairs import Passages


def gram_table(weights: Weights) -> Array:
    table = np.zeros((BUCKETS, len(STANCES)), np.float32)
    table[weights["gram_buckets"]] = weights["grams"]
    return table


class LinearModel:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._lexicon = Lexicon(weights)
        self._grams = gram_table(weights)
        self._meaning = np.hstack(np.split(weights["meaning"], 2))

    def logits(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Array:
        features, weights = describe(doc, passages, response, target, self._lexicon), self.weights
        # Weighing each form's vector first is far cheaper than adding the vectors up.
        (whole, opening), by_form = features.pools, features.vectors @ self._meaning
        of_response = (
            features.grams @ self._grams
            + whole @ by_form[:, : len(STANCES)]
            + opening @ by_form[:, len(STANCES) :]
            + features.as_response @ weights["as_response"]
        )
        of_target = features.as_target @ weights["as_target"]
        of_pair = features.relation @ weights["relation"] + weights["bias"]
        return of_response[response] * features.bearing[:, None] + of_target[target] + of_pair
