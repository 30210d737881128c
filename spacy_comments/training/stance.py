"""Build the default and `trf` stance weights from the data folder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy

from ..arrays import Array, blocks
from ..components.results import STANCES
from ..components.stance.decision import softmax
from ..components.stance.pairs import get_pairs, reply_texts
from ..errors import CommentsError
from ..progress import track
from ..weights import Weights, from_bytes, shipped
from .corpora import Pair
from .stance_calibration import calibrate
from .stance_data import (
    ITALIAN_EXAMPLES,
    labels_of,
    reply_doc,
    stance_pairs,
    training_pairs,
    unlabelled_pairs,
)
from .stance_linear import (
    evening_weights,
    fit_linear,
    lexicon_weights,
    make_lessons,
    unseen_logits,
)

# How much a pair of each set counts in the fit of the default model.
PAIR_WEIGHTS = {
    "en": {
        "debagreement": 1.0,
        "arc": 1.0,
        "hn_sentences": 2.0,
        "iac": 0.5,
        "srq": 0.5,
        "rumoureval": 0.2,
        "toxichat": 0.3,
    },
    "it": {"it_replies": 2.0, ITALIAN_EXAMPLES: 1.0},
}
# How much each set counts, as a whole and with its own balance of labels, in calibration. The
# mostly neutral ones are there since many responses to an article take no side.
CALIBRATION_SHARES = {
    "en": {
        "debagreement": 1.0,
        "hn_sentences": 1.0,
        "arc": 0.5,
        "iac": 0.25,
        "toxichat": 0.25,
        "rumoureval": 0.2,
    },
    "it": {"it_replies": 1.0},
}
TAUGHT_PAIRS = {"en": 0, "it": 0}
TAUGHT_WEIGHT = 1.0
TRF_OVERRIDES: dict[str, dict] = {"en": {}, "it": {}}
_PAIRS_A_STEP = 500


def build_default_stance(data: Path, work: Path, lang: str, left_out: str = "") -> Weights:
    """The weights of "LANG/stance", distilled from "LANG/stance_trf", which must be built first.

    `left_out` names a labelled set to do without, to see how the model fares on a new source.
    """
    nlp = spacy.blank(lang)
    start = lexicon_weights(nlp)
    if lang != "en":
        start = _language_neutral_weights(data) | start
    pairs, weight, sets = _labelled(data, lang, left_out)
    labels = labels_of(pairs)
    taught, taught_probs = teach(data, work, lang)
    lessons = make_lessons(
        nlp,
        start,
        pairs + taught,
        np.vstack([np.eye(len(STANCES))[labels], taught_probs]),
        np.append(weight, np.full(len(taught), TAUGHT_WEIGHT)),
    )
    logits = unseen_logits(lessons, start, len(pairs))
    lengths = lessons.lengths[:, : len(pairs)]
    return fit_linear(lessons, start) | _calibrate_on_sets(logits, lengths, labels, sets, lang)


def _labelled(data: Path, lang: str, left_out: str = "") -> tuple[list[Pair], Array, Array]:
    """The labelled pairs, with each one's weight and the name of its set."""
    sets = {name: training_pairs(data, name) for name in PAIR_WEIGHTS[lang] if name != left_out}
    weights = [PAIR_WEIGHTS[lang][name] * evening_weights(labels_of(sets[name])) for name in sets]
    names = np.repeat(list(sets), [len(pairs) for pairs in sets.values()])
    return [pair for pairs in sets.values() for pair in pairs], np.concatenate(weights), names


def _language_neutral_weights(data: Path) -> Weights:
    """What English pairs teach about cues and shapes, for another language to start from."""
    nlp = spacy.blank("en")
    pairs, weight, _ = _labelled(data, "en")
    truth = np.eye(len(STANCES))[labels_of(pairs)]
    lessons = make_lessons(nlp, lexicon_weights(nlp), pairs, truth, weight)
    return fit_linear(lessons.without_words(), {})


def _calibrate_on_sets(
    logits: Array, lengths: Array, labels: Array, sets: Array, lang: str
) -> Weights:
    names, which, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    weight = (np.array([CALIBRATION_SHARES[lang].get(name, 0) for name in names]) / sizes)[which]
    used = weight > 0
    return calibrate(logits[used], lengths[:, used], labels[used], weight[used])


def teach(data: Path, work: Path, lang: str) -> tuple[list[Pair], Array]:
    """Unlabelled pairs and the `trf` model's probabilities for them, which `work` keeps."""
    pairs = unlabelled_pairs(data, lang)[: TAUGHT_PAIRS[lang]] if TAUGHT_PAIRS[lang] else []
    path = work / f"stance-taught-{lang}.npy"
    logits = np.load(path) if path.is_file() else np.zeros((0, len(STANCES)))
    if waiting := pairs[len(logits) :]:
        if (teacher := shipped(f"{lang}/stance_trf")) is None:
            raise CommentsError(f"Build the trf stance weights for {lang!r} first: they teach.")
        work.mkdir(parents=True, exist_ok=True)
        for found in _transformer_logits(teacher, lang, waiting):
            logits = np.vstack([logits, found])
            np.save(path, logits)
    return pairs, softmax(logits[: len(pairs)])


def _transformer_logits(weights: Weights, lang: str, pairs: list[Pair]) -> Iterator[Array]:
    from ..components.trf.stance import CrossEncoder

    nlp, encoder = spacy.blank(lang), CrossEncoder.from_weights(weights)
    for block in track(blocks(len(pairs), _PAIRS_A_STEP), "Running the stance transformer"):
        usable, targets, responses = reply_texts(reply_doc(nlp, pairs[block]))
        logits = np.zeros((len(usable), len(STANCES)))
        logits[usable] = encoder.logits(targets, responses)
        yield logits[1::2]


def build_trf_stance(data: Path, work: Path, lang: str, config: Path) -> Weights:
    """The weights of "LANG/stance_trf": `spacy train` with configs/trf.cfg, then calibration."""
    from spacy.cli.train import train

    output = work / f"trf-{lang}"
    train(config, output, overrides={"paths.data": str(data), **TRF_OVERRIDES[lang]})
    return calibrate_trf_stance(data, output / "model-last", lang)


def calibrate_trf_stance(data: Path, trained: Path, lang: str) -> Weights:
    """Weights for `comment_stance`, from a pipeline that `spacy train` wrote."""
    weights = from_bytes((trained / "comment_stance_tuner" / "weights.npz").read_bytes())
    del weights["format"]
    sets = {
        name: stance_pairs(data, name, "calibrate")[: int(500 * share)]
        for name, share in CALIBRATION_SHARES[lang].items()
    }
    pairs = [pair for pairs in sets.values() for pair in pairs]
    names = np.repeat(list(sets), [len(pairs) for pairs in sets.values()])
    logits = np.vstack(list(_transformer_logits(weights, lang, pairs)))
    lengths = get_pairs(reply_doc(spacy.blank(lang), pairs)).passages.lengths
    lengths = np.array([lengths[1 : 2 * len(pairs) : 2], lengths[: 2 * len(pairs) : 2]])
    return weights | _calibrate_on_sets(logits, lengths, labels_of(pairs), names, lang)
