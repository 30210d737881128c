"""Fit what turns any model's logits into a stance, from logits of pairs that it never saw."""

import numpy as np
from scipy import optimize
from sklearn.svm import LinearSVR

from ..arrays import Array
from ..components.results import STANCES
from ..components.stance.decision import NEUTRAL, probabilities, score_features
from ..weights import Weights

CONFIDENT_PRECISION = 0.8  # above the 75% that is promised, since other text will be harder
_LEAST_CONFIDENT = 0.8
_CONTEXTS = 4
_PENALTY = 3.0
_EVENING = 0.6  # a label is given in proportion to this power of its share


def calibrate(logits: Array, lengths: Array, labels: Array, weight: Array) -> Weights:
    weight = weight / weight.mean()
    sharpness, prior = _fit_probabilities(logits, lengths, labels, weight)
    probs = probabilities(logits, lengths, sharpness, prior)
    svr = LinearSVR(C=0.1, epsilon=0.1, fit_intercept=False, max_iter=20_000, random_state=0)
    svr.fit(score_features(probs), labels - NEUTRAL, sample_weight=weight)
    return {
        "sharpness": sharpness,
        "prior": prior,
        "label_weights": _label_weights(probs, weight),
        "svr": svr.coef_,
        "confident_from": np.array(_confident_from(probs, labels, weight)),
    }


def _fit_probabilities(logits: Array, lengths: Array, labels: Array, weight: Array) -> list[Array]:
    def loss(point: Array) -> float:
        probs = probabilities(logits, lengths, *np.split(point, [_CONTEXTS]))
        return _PENALTY * point @ point - weight @ np.log(
            probs[np.arange(len(labels)), labels] + 1e-9
        )

    return np.split(optimize.minimize(loss, np.zeros(_CONTEXTS + len(STANCES))).x, [_CONTEXTS])


def _label_weights(probs: Array, weight: Array) -> Array:
    """Macro-F1 is best where the rarer labels are given somewhat more often than they occur."""
    wanted = (weight @ probs) ** _EVENING
    wanted /= wanted.sum()
    factors = np.ones(len(STANCES))
    for _ in range(100):
        given = np.bincount((probs * factors).argmax(axis=1), weight, len(STANCES)) / len(weight)
        factors *= np.exp(0.5 * (wanted - given))
    return factors


def _confident_from(probs: Array, labels: Array, weight: Array) -> float:
    """The least probability from which agree and disagree are right often enough.

    Often enough by a standard error, so that a small sample cannot pass by luck.
    """
    sided = np.flatnonzero(probs.argmax(axis=1) != NEUTRAL)
    sided = sided[np.argsort(-probs[sided].max(axis=1))]
    total = np.cumsum(weight[sided])
    precision = np.cumsum(weight[sided] * (probs[sided].argmax(axis=1) == labels[sided])) / total
    spread = CONFIDENT_PRECISION * (1 - CONFIDENT_PRECISION)
    error = np.sqrt(spread * np.cumsum(weight[sided] ** 2)) / total
    passing = probs[sided[precision - error >= CONFIDENT_PRECISION]].max(axis=1)
    return max(float(passing.min(initial=1.0)), _LEAST_CONFIDENT)
