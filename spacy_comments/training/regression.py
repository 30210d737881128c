"""Regularised regressions that can start from, and stay near, earlier weights."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from ..arrays import Array, sigmoid

Loss = Callable[[Array], tuple[float, Array]]


def fit_logistic(x: Array, y: Array, weight: Array, prior: Array, stiffness: float) -> Array:
    def loss(coefficients: Array) -> tuple[float, Array]:
        logits = x @ coefficients
        return weight @ (np.logaddexp(0, logits) - y * logits), (weight * (sigmoid(logits) - y)) @ x

    spread = x.std(axis=0)
    return minimise(loss, prior, np.where(spread > 1e-6, spread, 1) * np.sqrt(stiffness))


def choice_loss(logits: Array, right: Array, sizes: Array, weight: Array) -> tuple[float, Array]:
    """For consecutive groups of options: the surprise at a right choice, and its slope."""
    offsets = np.cumsum(sizes) - sizes
    odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, offsets), sizes))
    chances = odds / np.repeat(np.add.reduceat(odds, offsets), sizes)
    of_right = np.add.reduceat(chances * right, offsets) + 1e-20
    slope = chances * (1 - right / np.repeat(of_right, sizes)) * np.repeat(weight, sizes)
    return float(-weight @ np.log(of_right)), slope.astype(np.float32)


def minimise(loss: Loss, prior: Array, precision: Array) -> Array:
    """The least loss under a Gaussian prior whose deviations are 1 / `precision`."""

    def objective(steps: Array) -> tuple[float, Array]:
        value, slope = loss(prior + steps / precision)
        return value + steps @ steps / 2, slope / precision + steps

    found = minimize(
        objective, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options={"maxiter": 200}
    )
    return prior + found.x / precision
