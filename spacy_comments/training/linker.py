"""Fit the default and trf linkers: ranking, then relevance, then calibration and the threshold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Array, concatenated_ranges, sigmoid
from ..components.linker.features import LinkFeatures
from ..components.linker.models import best_columns, calibration_evidence, named_weights
from ..errors import InputError
from ..pipeline import run_thread
from ..progress import track
from ..records import Thread
from ..weights import Weights, pack_strings
from .link_lessons import link_labels, with_strangers
from .regression import choice_loss, fit_logistic, minimise

UNRELATED_LINKED = 0.03  # aimed at here, to stay under 5% on other text
UNRELATED_SHARE = 0.1  # of the weight in calibration
STRANGER_THREADS = 300
_STIFFNESS, _WORDING_STIFFNESS, _ADAPTING = 10.0, 2.0, 5.0


@dataclass(frozen=True)
class Lesson:
    """The features of some comments of one thread."""

    names: list[str]
    values: Array  # comments by targets by names
    wording: Array  # targets by dimensions
    about: dict[str, Array]
    right: Array
    weight: Array


@dataclass(frozen=True)
class Course:
    labelled: list[Lesson]
    unrelated: list[Lesson]


def prepare(
    nlp: Language,
    sites: Sequence[Sequence[Thread]],
    features_of: Callable[[Doc], LinkFeatures],
    stranger_threads: int = STRANGER_THREADS,
) -> Course:
    """Strangers come from the same site, or the model would learn to tell sites apart."""
    labelled, unrelated = [], []
    for thread in track([thread for site in sites for thread in site], "Reading quotes and labels"):
        doc = run_thread(nlp, thread)
        labels = link_labels(doc, thread)
        if len(labels.rows):
            labelled.append(_lesson(features_of(doc), labels.rows, labels.right, labels.weight))
    for thread, own in (pair for site in sites for pair in with_strangers(site, stranger_threads)):
        features = features_of(run_thread(nlp, thread))
        rows = own + np.flatnonzero(features.sizes[own:])
        if len(rows) and len(features.layout.targets):
            wrong = np.zeros((len(rows), len(features.layout.targets)), bool)
            unrelated.append(_lesson(features, rows, wrong, np.ones(len(rows))))
    if not any(lesson.right.any() for lesson in labelled) or not unrelated:
        raise InputError(
            "Nothing to learn links from: training needs at least two articles with text, and "
            "comments that quote their article or have gold.links."
        )
    return Course(labelled, unrelated)


def _lesson(features: LinkFeatures, rows: Array, right: Array, weight: Array) -> Lesson:
    named = {**features.of_sentences, **dict(features.of_pairs(rows))}
    values = np.stack(
        [np.broadcast_to(v, right.shape) for v in named.values()], -1, dtype=np.float32
    )
    return Lesson(
        list(named), values, features.wording, features.of_comments(rows, named), right, weight
    )


def fit_linker(course: Course, wording: bool, earlier: Weights | None = None) -> Weights:
    """`wording` learns which sentences get answered from their vectors, so suits one language.

    With `earlier` weights, the new ones move from them only as far as the evidence carries.
    """
    stiffer = _ADAPTING if earlier else 1.0

    def prior(stage: str, names: list[str]) -> Array:
        known = named_weights(earlier, stage) if earlier else {}
        return np.array([known.get(name, 0.0) for name in names])

    names = course.labelled[0].names
    width = course.labelled[0].wording.shape[1] if wording else 0
    start = np.append(prior("rank", names), (earlier or {}).get("wording", np.zeros(width)))
    rank, taste = np.split(_fit_rank(course.labelled, start, width, stiffer), [len(names)])
    lessons = [*course.labelled, *course.unrelated]
    related = np.repeat(
        [at < len(course.labelled) for at in range(len(lessons))], [len(e.weight) for e in lessons]
    )
    weight = np.concatenate([lesson.weight for lesson in lessons])
    balance = weight[related].sum() / weight[~related].sum()

    about_names = list(lessons[0].about)
    about = np.vstack([np.column_stack(list(lesson.about.values())) for lesson in lessons])
    even = np.where(related, weight, weight * balance)
    relevance = fit_logistic(about, related, even, prior("relevance", about_names), stiffer**2)

    shortlists = list(
        _shortlists(lessons, rank, taste, dict(zip(about_names, relevance, strict=True)))
    )
    evidence_names = list(shortlists[0][0])
    evidence = np.vstack([np.column_stack(list(found.values())) for found, _ in shortlists])
    right = np.concatenate([right for _, right in shortlists])
    mixed = np.where(related, weight, weight * balance * UNRELATED_SHARE)
    calibration = fit_logistic(
        evidence, right, mixed, prior("calibration", evidence_names), stiffer**2 / 4
    )
    threshold = np.quantile(sigmoid(evidence[~related] @ calibration), 1 - UNRELATED_LINKED)
    return {
        **_packed("rank", names + ["wording"] * wording, np.append(rank, [1.0] * wording)),
        **_packed("relevance", about_names, relevance),
        **_packed("calibration", evidence_names, calibration),
        **({"wording": taste.astype(np.float32)} if wording else {}),
        "threshold": np.array(np.ceil(threshold * 100) / 100),
    }


def _fit_rank(lessons: list[Lesson], prior: Array, width: int, stiffer: float) -> Array:
    """The article's other sentences are each comment's negatives."""
    answered = [(lesson, lesson.right.any(axis=1)) for lesson in lessons]
    x = np.vstack([lesson.values[kept].reshape(-1, len(lesson.names)) for lesson, kept in answered])
    right = np.concatenate([lesson.right[kept].ravel() for lesson, kept in answered])
    weight = np.concatenate([lesson.weight[kept] for lesson, kept in answered])
    targets, counts = np.array([(lesson.right.shape[1], kept.sum()) for lesson, kept in answered]).T
    sizes = np.repeat(targets, counts)
    sentence = concatenated_ranges(np.repeat(np.cumsum(targets) - targets, counts), sizes)
    wording = np.vstack([lesson.wording[:, :width] for lesson in lessons])

    def loss(coefficients: Array) -> tuple[float, Array]:
        rank, taste = np.split(coefficients.astype(np.float32), [x.shape[1]])
        value, slope = choice_loss(x @ rank + (wording @ taste)[sentence], right, sizes, weight)
        by_sentence = np.bincount(sentence, slope, len(wording)).astype(np.float32)
        return value, np.append(slope @ x, by_sentence @ wording)

    spread = np.maximum(x.std(axis=0), 0.02)
    precision = np.append(spread * np.sqrt(_STIFFNESS), np.full(width, np.sqrt(_WORDING_STIFFNESS)))
    return minimise(loss, prior, precision * np.sqrt(stiffer))


def _shortlists(
    lessons: list[Lesson], rank: Array, taste: Array, relevance: dict[str, float]
) -> Iterator[tuple[dict[str, Array], Array]]:
    """Each comment's best sentence: the evidence for it, and whether it is right."""
    for lesson in lessons:
        scores = lesson.values @ rank + lesson.wording[:, : len(taste)] @ taste
        best = np.arange(len(scores)), best_columns(scores, 1).ravel()
        evidence = calibration_evidence(scores, lesson.about, relevance)
        yield {"rank": scores[best], **evidence}, lesson.right[best]


def _packed(stage: str, names: list[str], values: Array) -> Weights:
    return {f"{stage}.names": pack_strings(names), f"{stage}.weights": values}
