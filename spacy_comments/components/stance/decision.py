"""From a model's evidence for each stance to a score, probabilities, a label and confidence."""

import numpy as np

from ...arrays import Array, sigmoid
from ...weights import Weights
from ..results import STANCES, Stances

DISAGREE, NEUTRAL, AGREE = map(STANCES.index, ("disagree", "neutral", "agree"))
_KNOTS = np.array([0.4, 0.5, 0.6])
_SLOPE = 20.0
LEAST_SIDED = 0.1  # the score of an agree or disagree label is at least this far from zero
MOST_NEUTRAL = 0.33  # and that of a neutral one at most this far


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def score_features(probs: Array) -> Array:
    """What the support vector regressor sees: by how much either side passes a few levels."""
    agree, disagree = probs[:, [AGREE]], probs[:, [DISAGREE]]
    steps = sigmoid(_SLOPE * (agree - _KNOTS)) - sigmoid(_SLOPE * (disagree - _KNOTS))
    return np.hstack([agree - disagree, steps])


def decide(logits: Array, weights: Weights) -> Stances:
    probs = softmax(logits * weights["sharpness"] + weights["prior"])
    # The likeliest label would seldom be the rarest, which costs macro-F1.
    label = (probs * weights["label_weights"]).argmax(axis=1)
    lowest = np.array([-1, -MOST_NEUTRAL, LEAST_SIDED])[label]
    highest = np.array([-LEAST_SIDED, MOST_NEUTRAL, 1])[label]
    score = np.clip(score_features(probs) @ weights["svr"], lowest, highest)
    confident = probs[np.arange(len(label)), label] >= weights["confident_from"][label]
    return Stances(label, score, probs, confident)
