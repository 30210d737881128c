"""Stances beside their gold labels: macro-F1 and the score's mean absolute error."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ...arrays import Array
from ...errors import InputError
from ..examples import with_gold
from ..layout import get_layout, stored
from ..results import NOT_COMPUTED, STANCES


def label_number(label: object) -> int:
    if label not in STANCES:
        raise InputError(f"A gold stance must be one of {', '.join(STANCES)}, not {label!r}.")
    return STANCES.index(label)


def macro_f1(gold: Array, predicted: Array) -> float:
    """The mean F1 of the three labels. A stance that was not computed is a miss."""
    hits, golds, guesses = (
        np.bincount(labels, minlength=len(STANCES))
        for labels in (gold[gold == predicted], gold, predicted[predicted != NOT_COMPUTED])
    )
    return float(np.mean(2 * hits / np.maximum(golds + guesses, 1)))


def score_stances(examples: Iterable[Example]) -> dict[str, float | None]:
    rows = [row for doc, golds in with_gold(examples) for row in _judged(doc, golds)]
    if not rows:
        return {"stance_macro_f": None, "stance_mae": None}
    gold, label, score = map(np.array, zip(*rows, strict=True))
    return {
        "stance_macro_f": macro_f1(gold, label),
        "stance_mae": float(np.abs(score - (gold - 1)).mean()),
    }


def _judged(doc: Doc, golds: list[dict[str, Any]]) -> Iterator[tuple[int, int, float]]:
    for comment, gold in enumerate(golds):
        if gold.get("reply_stance") is not None:
            yield label_number(gold["reply_stance"]), *_answer(doc, "reply_stance", comment)
        if gold.get("stance") is not None:
            link = gold_link(doc, comment, gold.get("links") or [])
            yield label_number(gold["stance"]), *_answer(doc, "link_stance", link)


def _answer(doc: Doc, name: str, row: int | None) -> tuple[int, float]:
    stances = stored(doc, name)
    if stances is None or row is None:
        return NOT_COMPUTED, 0.0
    return int(stances["label"][row]), float(stances["score"][row])


def gold_link(doc: Doc, comment: int, ranges: list) -> int | None:
    """The comment's best link that overlaps a gold range; failing that, its best link."""
    links, layout = stored(doc, "links"), get_layout(doc)
    if links is None:
        return None
    rows = range(*np.searchsorted(links["comment"], [comment, comment + 1]))
    for row in rows:
        sentence = links["sentence"][row]
        opens, closes = layout.sentence_starts[sentence], layout.sentence_ends[sentence]
        if any(start < closes and opens < end for start, end in ranges):
            return row
    return rows[0] if rows else None
