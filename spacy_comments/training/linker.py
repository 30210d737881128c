"""Fit the default and trf linkers: ranking, then relevance, then calibration and the threshold."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Array, concatenated_ranges, sigmoid
from ..components.layout import get_layout
from ..components.linker.features import LinkFeatures
from ..components.linker.models import best_columns, calibration_evidence, named_weights, shortness
from ..errors import InputError
from ..pipeline import run_thread
from ..progress import track
from ..records import Thread
from ..weights import Weights, pack_strings
from .link_lessons import link_labels, miniatures, with_chatter, with_strangers
from .regression import choice_loss, fit_logistic, minimise

UNRELATED_LINKED = 0.03  # aimed at here, to stay under 5% on other text
PORTABLE_UNRELATED_LINKED = 0.015  # for weights that serve other languages
STRANGER_THREADS = 300
_LONE_WEIGHT = 6  # under a sentence or two, only the gate keeps a stranger from a sure link
_GATE_LOGIT, _GATE_SHARPNESS = 1.0, 3.0
_STIFFNESS, _WORDING_STIFFNESS, _ADAPTING = 10.0, 2.0, 5.0
# How high these run for unrelated texts differs from one embedding table to another.
_BY_EMBEDDINGS = re.compile("meaning|like_|aligned|own_sentence|parent_similarity")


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
    small: list[Lesson]  # labelled too, but cut down, so no guide to ranking
    lone: list[Lesson]  # their unrelated twins
    unrelated: list[Lesson]


def prepare(
    nlp: Language,
    sites: Sequence[Sequence[Thread]],
    features_of: Callable[[Doc], LinkFeatures],
    stranger_threads: int = STRANGER_THREADS,
) -> Course:
    """Strangers come from the same site, or the model would learn to tell sites apart."""
    by_site = [list(_labelled(nlp, site, features_of)) for site in sites]
    totals = [sum(lesson.weight.sum() for lesson in site) for site in by_site]
    labelled = [  # a site with few labels counts for more than its size, but not as an equal
        replace(lesson, weight=lesson.weight * np.sqrt(max(totals) / total))
        for site, total in zip(by_site, totals, strict=True)
        for lesson in site
    ]
    rng = random.Random(0)
    strangers = [
        (with_chatter(thread, rng), own)
        for site in sites
        for thread, own in with_strangers(site, stranger_threads)
    ]
    small = [pair for site in sites for pair in miniatures(site, 2 * stranger_threads)]
    unrelated = list(_unrelated(nlp, strangers, features_of))
    lone = _unrelated(nlp, [(stranger, 0) for _, stranger in small], features_of)
    if not any(lesson.right.any() for lesson in labelled) or not unrelated:
        raise InputError(
            "Nothing to learn links from: training needs at least two articles with text, and "
            "comments that quote their article or have gold.links."
        )
    cut_down = list(_labelled(nlp, [own for own, _ in small], features_of))
    return Course(
        labelled, cut_down, [replace(e, weight=e.weight * _LONE_WEIGHT) for e in lone], unrelated
    )


def _unrelated(
    nlp: Language, threads: list[tuple[Thread, int]], features_of: Callable[[Doc], LinkFeatures]
) -> Iterator[Lesson]:
    for thread, own in threads:
        doc = run_thread(nlp, thread)
        if targets := len(get_layout(doc).targets):
            features = features_of(doc)
            rows = own + np.flatnonzero(
                np.isin(range(own, len(thread.comments)), features.layout.sentence_owners)
            )
            if len(rows):
                yield _lesson(
                    features, rows, np.zeros((len(rows), targets), bool), np.ones(len(rows))
                )


def _labelled(
    nlp: Language, threads: Sequence[Thread], features_of: Callable[[Doc], LinkFeatures]
) -> Iterator[Lesson]:
    for thread in track(threads, "Reading quotes and labels"):
        doc = run_thread(nlp, thread)
        labels = link_labels(doc, thread)
        if len(labels.rows):
            yield _lesson(features_of(doc), labels.rows, labels.right, labels.weight)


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
    Without it the weights are for other languages, and so get a stricter threshold.

    With `earlier` weights, the new ones move from them only as far as the evidence carries.
    """
    stiffer = _ADAPTING if earlier else 1.0

    def prior(stage: str, names: list[str]) -> Array:
        known = named_weights(earlier, stage) if earlier else {}
        return np.array([known.get(name, 0.0) for name in names])

    names = course.labelled[0].names
    width = course.labelled[0].wording.shape[1] if wording else 0
    taste = (earlier or {}).get("wording", np.zeros(width))
    start = np.concatenate([prior("rank", names), prior("short_article", names), taste])
    fitted = _fit_rank(course.labelled, start, width, stiffer)
    rank, short, taste = np.split(fitted, [len(names), 2 * len(names)])
    lessons = [*course.labelled, *course.small, *course.lone, *course.unrelated]
    related = np.repeat(
        [at < len(course.labelled) + len(course.small) for at in range(len(lessons))],
        [len(e.weight) for e in lessons],
    )
    weight = np.concatenate([lesson.weight for lesson in lessons])
    balance = weight[related].sum() / weight[~related].sum()

    portable = not wording and not earlier
    about_names = [n for n in lessons[0].about if not (portable and _BY_EMBEDDINGS.search(n))]
    about = np.vstack(
        [np.column_stack([lesson.about[n] for n in about_names]) for lesson in lessons]
    )
    even = np.where(related, weight, weight * balance)
    shift = _GATE_LOGIT * (np.array(about_names) == "constant")
    start = prior("relevance", about_names) / _GATE_SHARPNESS + shift
    relevance = fit_logistic(about, related, even, start, stiffer**2) - shift

    # Sharpened into a gate: a comment that is clearly on topic should pay nothing for the doubt.
    gate = dict(zip(about_names, relevance * _GATE_SHARPNESS, strict=True))

    shortlists = list(_shortlists(lessons, rank, short, taste, gate))
    evidence_names = list(shortlists[0][0])
    evidence = np.vstack([np.column_stack(list(found.values())) for found, _ in shortlists])
    right = np.concatenate([right for _, right in shortlists])
    passed = related & (about @ relevance > 0)
    calibration = np.ones(len(evidence_names))
    free = np.array(evidence_names) != "on_topic"
    start = prior("calibration", evidence_names)[free]
    calibration[free] = fit_logistic(
        evidence[passed][:, free], right[passed], weight[passed], start, stiffer**2
    )
    in_threads = evidence[-sum(len(lesson.weight) for lesson in course.unrelated) :]
    passing = PORTABLE_UNRELATED_LINKED if portable else UNRELATED_LINKED
    threshold = np.quantile(sigmoid(in_threads @ calibration), 1 - passing)
    return {
        **_packed("rank", names + ["wording"] * wording, np.append(rank, [1.0] * wording)),
        **_packed("short_article", names, short),
        **_packed("relevance", about_names, relevance * _GATE_SHARPNESS),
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

    spread = np.tile(np.maximum(x.std(axis=0), 0.02), 2)
    short = np.repeat(shortness(sizes), sizes).astype(np.float32)
    x = np.hstack([x, x * short[:, None]])

    def loss(coefficients: Array) -> tuple[float, Array]:
        rank, taste = np.split(coefficients.astype(np.float32), [x.shape[1]])
        value, slope = choice_loss(x @ rank + (wording @ taste)[sentence], right, sizes, weight)
        by_sentence = np.bincount(sentence, slope, len(wording)).astype(np.float32)
        return value, np.append(slope @ x, by_sentence @ wording)

    precision = np.append(spread * np.sqrt(_STIFFNESS), np.full(width, np.sqrt(_WORDING_STIFFNESS)))
    return minimise(loss, prior, precision * np.sqrt(stiffer))


def _shortlists(
    lessons: list[Lesson], rank: Array, short: Array, taste: Array, relevance: dict[str, float]
) -> Iterator[tuple[dict[str, Array], Array]]:
    """Each comment's best sentence: the evidence for it, and whether it is right."""
    for lesson in lessons:
        blend = rank + shortness(len(lesson.wording)) * short
        scores = lesson.values @ blend + lesson.wording[:, : len(taste)] @ taste
        best = np.arange(len(scores)), best_columns(scores, 1).ravel()
        evidence = calibration_evidence(scores, lesson.about, relevance)
        yield {"rank": scores[best], **evidence}, lesson.right[best]


def _packed(stage: str, names: list[str], values: Array) -> Weights:
    return {f"{stage}.names": pack_strings(names), f"{stage}.weights": values}
