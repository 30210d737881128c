"""The paper's stance model: features chosen by correlation, then a support vector regressor."""

from itertools import combinations
from pathlib import Path

import numpy as np
import spacy
from sklearn.svm import LinearSVR

from ..arrays import Array
from ..components.stance.decision import NEUTRAL
from ..components.stance.pairs import get_pairs
from ..components.stance.scoring import macro_f1
from ..components.stance.shallow import paper_scores, shallow_features
from ..weights import Weights, pack_strings
from .stance_data import labels_of, reply_doc, training_pairs

# The paper's corpus was Italian replies; these are the nearest to it that could be had.
SETS = {"en": "debagreement", "it": "it_replies"}


def build_paper_stance(data: Path) -> Weights:
    """The weights of "xx/stance_paper"."""
    tables, labels = [], []
    for lang, name in SETS.items():
        pairs = training_pairs(data, name)
        doc = reply_doc(spacy.blank(lang), pairs)
        named = shallow_features(doc, get_pairs(doc).passages)
        tables.append(np.column_stack(list(named.values()))[1 : 2 * len(pairs) : 2])
        labels.append(labels_of(pairs))
    features, gold = np.vstack(tables), np.concatenate(labels)
    selected = select_by_correlation(features, gold)
    chosen = features[:, selected]
    low, extent = chosen.min(axis=0), np.ptp(chosen, axis=0)
    svr = LinearSVR(C=1.0, epsilon=0.001, max_iter=100_000, random_state=0)  # Weka's defaults
    svr.fit((chosen - low) / extent, gold - NEUTRAL)
    weights = {
        "selected": selected,
        "names": pack_strings(list(named)[at] for at in selected),
        "low": low,
        "range": extent,
        "svr": svr.coef_,
        "svr_bias": svr.intercept_,
    }
    return weights | {"cuts": _best_cuts(paper_scores(features, weights), gold)}


def select_by_correlation(features: Array, outcome: Array) -> Array:
    """Hall's forward search for features that correlate with the outcome but not each other."""
    varied = np.flatnonzero(np.ptp(features, axis=0) > 0)
    correlations = np.abs(np.corrcoef(np.column_stack([features[:, varied], outcome]).T))
    relevance, overlap = correlations[-1, :-1], correlations[:-1, :-1]
    chosen: list[int] = []
    best = 0.0
    while True:
        redundancy = overlap[np.ix_(chosen, chosen)].sum() + 2 * overlap[chosen].sum(axis=0) + 1
        merit = (relevance[chosen].sum() + relevance) / np.sqrt(redundancy)
        merit[chosen] = 0
        if merit.max() <= best:
            break
        best = merit.max()
        chosen.append(int(merit.argmax()))
    # As in Weka, a feature joins late if it is closer to the outcome than to any chosen one.
    for feature in np.argsort(-relevance).tolist():
        if relevance[feature] > overlap[feature, chosen].max(initial=0):
            chosen.append(feature)
    return varied[chosen]


def _best_cuts(scores: Array, gold: Array) -> Array:
    """The paper does not say how a score becomes a label. Ours lie either side of zero."""
    cuts = [pair for pair in combinations(np.linspace(-0.95, 0.95, 39), 2) if np.prod(pair) < -1e-9]
    return np.array(max(cuts, key=lambda pair: macro_f1(gold, np.searchsorted(pair, scores))))
