"""Train the ensemble that picks a scheme for each topic, from what readers preferred."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from ..arrays import Array
from ..collection.recommend import PAPER_SCHEMES, Index, Preference, RecommendSettings
from ..collection.recommend.duplicates import address
from ..errors import InputError
from ..weights import Weights

Learner = Literal["gp", "svm", "nb"]
FEWEST_TOPICS = 10
_MOST_TOPICS = 1500  # a Gaussian process costs the cube of this


def read_preferences(path: Path) -> list[Preference]:
    preferences = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            preferences += [msgspec.json.decode(line, type=Preference)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return preferences


def posted_links(index: Index) -> list[Preference]:
    """The links that readers posted to other articles of the collection, as if clicked."""
    ids = {address(url): id for id in index if (url := index.profile(id).url)}
    return [
        Preference(id, topic, clicked=ids[link])
        for id in index
        for topic, link in index.profile(id).posted
        if ids.get(link, id) != id
    ]


def examples(index: Index, preferences: Iterable[Preference]) -> tuple[Array, Array]:
    """For each topic with a preference: its features, and the share that each scheme satisfied.

    Preferences that all three schemes satisfy, or none, say nothing about which to pick.
    """
    by_topic = defaultdict(list)
    for preference in preferences:
        by_topic[preference.article, preference.topic].append(preference)
    features, shares = [], []
    for id, topic in sorted(by_topic, key=str):
        if topic is None or id not in index or topic not in index.profile(id).topics:
            continue
        listed = {
            scheme: {item.id for item in index.for_topic(id, topic, RecommendSettings(scheme))}
            for scheme in PAPER_SCHEMES
        }
        satisfied = [
            [scheme in choice.schemes or choice.clicked in listed[scheme] for scheme in listed]
            for choice in by_topic[id, topic]
        ]
        if telling := [row for row in satisfied if any(row) and not all(row)]:
            features.append(index.topic_features(id, topic))
            shares.append(np.mean(telling, axis=0))
    return np.array(features), np.array(shares)


def fit_ensemble(features: Array, shares: Array, learner: Learner = "gp") -> Weights:
    """Arrays for `scheme_scores`, from the output of `examples`."""
    if len(features) < FEWEST_TOPICS:
        raise InputError(
            f"An ensemble needs at least {FEWEST_TOPICS} topics whose readers preferred one of "
            f"AA, CA and CCA to another; there are {len(features)}."
        )
    kept = np.sort(np.random.default_rng(0).permutation(len(features))[:_MOST_TOPICS])
    features, shares = features[kept], shares[kept]
    spread = np.maximum(features.std(axis=0), 1e-3)
    return {"gp": _gaussian_process, "svm": _svm, "nb": _naive_bayes}[learner](
        features, shares, spread
    )


def _gaussian_process(features: Array, shares: Array, spread: Array) -> Weights:
    """Regression on how far each scheme is ahead of the others. Where it knows nothing, it falls
    back on the scheme that is best overall."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

    leads = shares - shares.mean(axis=1, keepdims=True)
    kernel = ConstantKernel(0.05, (1e-4, 1)) * RBF(3, (1, 30)) + WhiteKernel(0.2, (1e-2, 1))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # at a bound
        model = GaussianProcessRegressor(kernel).fit(features / spread, leads - leads.mean(axis=0))
    signal = model.kernel_.k1
    return {
        "centres": features,
        "widths": spread * signal.k2.length_scale,
        "coefficients": model.alpha_ * signal.k1.constant_value,
        "bias": leads.mean(axis=0),
    }


def _svm(features: Array, shares: Array, spread: Array) -> Weights:
    """One support vector machine for each scheme against the rest."""
    from sklearn.svm import SVC

    widths = spread * np.sqrt(features.shape[1] / 2)
    preferred = shares == shares.max(axis=1, keepdims=True)
    coefficients, bias = np.zeros(shares.shape), np.where(preferred[0], 1.0, -1.0)
    for scheme in np.flatnonzero(preferred.any(axis=0) & ~preferred.all(axis=0)):
        model = SVC(gamma=0.5).fit(features / widths, preferred[:, scheme])
        coefficients[model.support_, scheme] = model.dual_coef_[0]
        bias[scheme] = model.intercept_[0]
    return {"centres": features, "widths": widths, "coefficients": coefficients, "bias": bias}


def _naive_bayes(features: Array, shares: Array, spread: Array) -> Weights:
    from sklearn.naive_bayes import GaussianNB

    topic, scheme = np.indices(shares.shape).reshape(2, -1)
    # The small weight gives a scheme that nobody preferred a mean and a variance.
    model = GaussianNB(var_smoothing=1e-2).fit(
        (features / spread)[topic], scheme, sample_weight=shares.ravel() + 1e-6
    )
    widths = np.sqrt(model.var_) * spread
    bias = np.log(model.class_prior_) - np.log(widths).sum(axis=1)
    return {"centres": model.theta_ * spread, "widths": widths, "bias": bias}
