"""Stance on the held-out pairs of each set: the presets beside their baselines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.language import Language

from ..arrays import Array, blocks
from ..components.layout import stored
from ..components.results import NOT_COMPUTED
from ..components.stance.decision import AGREE, DISAGREE, NEUTRAL
from ..components.stance.scoring import macro_f1
from ..pipeline import load, run_batched
from ..progress import track
from .corpora import ENGLISH_PAIR_SETS, Pair
from .stance_data import labels_of, reply_doc, stance_pairs, training_pairs

SETS = {**dict.fromkeys([*ENGLISH_PAIR_SETS, "hn_sentences"], "en"), "it_replies": "it"}
_PAIRS_A_DOC = 250


@dataclass(frozen=True)
class StanceResult:
    """One system's answers on one set. A measure takes the rows to count, for resampling."""

    dataset: str
    system: str
    group: Array
    gold: Array  # into STANCES
    gold_score: Array
    label: Array  # into STANCES, or NOT_COMPUTED
    score: Array
    confident: Array

    def macro_f1(self, rows: Array | slice = slice(None)) -> float:
        return macro_f1(self.gold[rows], self.label[rows])

    def mae(self, rows: Array | slice = slice(None)) -> float:
        return float(np.abs(self.score - self.gold_score)[rows].mean())

    def coverage(self, rows: Array | slice = slice(None)) -> float:
        """The share of pairs that get a confident agree or disagree."""
        return float((self.confident & (self.label != NEUTRAL))[rows].mean())

    def confident_precision(self, rows: Array | slice = slice(None)) -> float:
        right = (self.label == self.gold)[rows][(self.confident & (self.label != NEUTRAL))[rows]]
        return float(right.mean()) if len(right) else float("nan")


def evaluate_stance(
    data: Path,
    presets: Sequence[str] = ("paper", "default"),
    sets: Iterable[str] = SETS,
    limit: int | None = None,
) -> Iterator[StanceResult]:
    """`presets` may name saved pipelines too. `limit` keeps a fixed sample of each set's pairs."""
    pipelines: dict[tuple[str, str], Language] = {}
    for name in sets:
        pairs = stance_pairs(data, name, "measure")[:limit]
        # A set that only measures has no training side; the baselines then learn from another.
        yield from _baselines(
            name, pairs, training_pairs(data, name) or training_pairs(data, "debagreement")
        )
        for preset in presets:
            if (key := (SETS[name], preset)) not in pipelines:
                pipelines[key] = load(*key)
            yield judge_pairs(pipelines[key], pairs, name, preset)


def judge_pairs(nlp: Language, pairs: Sequence[Pair], dataset: str, system: str) -> StanceResult:
    """The pipeline's answers, with each pair given to it as a comment and a reply."""
    label, score = np.full(len(pairs), NOT_COMPUTED), np.zeros(len(pairs))
    confident = np.zeros(len(pairs), bool)
    for block in track(blocks(len(pairs), _PAIRS_A_DOC), f"Stance: {dataset}, {system}"):
        if found := stored(run_batched(nlp, reply_doc(nlp, pairs[block])), "reply_stance"):
            label[block], score[block] = found["label"][1::2], found["score"][1::2]
            confident[block] = found["confident"][1::2]
    return StanceResult(dataset, system, *_gold(pairs), label, score, confident)


def _gold(pairs: Sequence[Pair]) -> tuple[Array, Array, Array]:
    labels = labels_of(pairs)
    stated = np.array([pair.score for pair in pairs], float)
    scores = np.where(np.isnan(stated), labels - NEUTRAL, stated)
    return np.array([str(pair.group) for pair in pairs]), labels, scores


def _baselines(name: str, pairs: list[Pair], training: list[Pair]) -> Iterator[StanceResult]:
    gold, never = _gold(pairs), np.zeros(len(pairs), bool)
    _, labels, scores = _gold(training)
    commonest = np.full(len(pairs), np.bincount(labels).argmax())
    yield StanceResult(name, "mean", *gold, commonest, np.full(len(pairs), scores.mean()), never)
    regression = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[?!]", min_df=2, sublinear_tf=True),
        LogisticRegression(class_weight="balanced", max_iter=300),
    ).fit([pair.text for pair in training], labels)
    probs = regression.predict_proba([pair.text for pair in pairs])
    score = probs[:, AGREE] - probs[:, DISAGREE]
    yield StanceResult(name, "word n-grams", *gold, probs.argmax(axis=1), score, never)
