"""hit@1 and p@25%: whether each comment's best link hits a gold range."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ...arrays import Array
from ..examples import with_gold
from ..layout import get_layout, stored

MOST_EXTRA_CHARACTERS = 500


def hits(starts: Array, ends: Array, gold: Sequence[Sequence[int]]) -> Array:
    """Which ranges overlap a gold one by half of the shorter, without being far longer."""
    gold_starts, gold_ends = np.array(gold, int).reshape(-1, 2).T[:, :, None]
    overlap = np.minimum(ends, gold_ends) - np.maximum(starts, gold_starts)
    size, gold_size = ends - starts, gold_ends - gold_starts
    enough = (overlap > 0) & (2 * overlap >= np.minimum(size, gold_size))
    return (enough & (size <= gold_size + MOST_EXTRA_CHARACTERS)).any(axis=0)


def judge(doc: Doc, gold: list[dict[str, Any]], sentence: Array, score: Array) -> Array:
    """A (has gold, hit, score) row for each judged comment, from its best sentence or -1."""
    layout, rows = get_layout(doc), []
    for labels, best, confidence in zip(gold, sentence, score, strict=True):
        if "links" in labels:
            bounds = layout.sentence_starts[[best]], layout.sentence_ends[[best]]
            rows.append(
                (bool(labels["links"]), best >= 0 and hits(*bounds, labels["links"])[0], confidence)
            )
    return np.array(rows, float).reshape(-1, 3)


def judge_links(doc: Doc, gold: list[dict[str, Any]]) -> Array:
    sentence, score = np.full(len(gold), -1), np.zeros(len(gold))
    if links := stored(doc, "links"):
        comment, first = np.unique(links["comment"], return_index=True)
        sentence[comment], score[comment] = links["sentence"][first], links["score"][first]
    return judge(doc, gold, sentence, score)


def hit_at_1(judged: Array) -> float:
    return float(judged[:, 1].sum() / max(judged[:, 0].sum(), 1))


def precision_at_25(judged: Array) -> float:
    confident = np.argsort(-judged[:, 2], kind="stable")[: max(len(judged) // 4, 1)]
    return float(judged[confident, 1].mean())


def score_links(examples: Iterable[Example]) -> dict[str, Any]:
    judged = np.vstack([np.zeros((0, 3)), *(judge_links(*pair) for pair in with_gold(examples))])
    if not len(judged):
        return {"links_hit_at_1": None, "links_p_at_25": None}
    return {"links_hit_at_1": hit_at_1(judged), "links_p_at_25": precision_at_25(judged)}
