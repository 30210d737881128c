"""The default model: each stance's evidence is a weighted sum of the features."""

import numpy as np
from spacy.tokens import Doc

from ...arrays import Array
from ...weights import Weights
from ..results import STANCES
from .features import BUCKETS, describe
from .pairs import Passages


class LinearModel:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gram_table = np.zeros((BUCKETS, len(STANCES)), np.float32)
        self.gram_table[weights["gram_buckets"]] = weights["grams"]

    def logits(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Array:
        features = describe(doc, passages, np.zeros(0))
        return (features.grams @ self.gram_table)[response] + self.weights["bias"]
