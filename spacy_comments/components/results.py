"""The links and stances that components store on a Doc, and their reading as records."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array
from ..records import Link, Stance
from .layout import get_layout, get_text, stored

STANCES: tuple[Stance, ...] = ("disagree", "neutral", "agree")
NOT_COMPUTED = -1
DECIMALS = 4


@dataclass(frozen=True)
class Links:
    """Stored as "links": sorted by comment, and within a comment best first."""

    comment: Array
    sentence: Array  # into the layout's sentences
    own_sentence: Array  # likewise: the comment's sentence that matches best
    score: Array
    quote: Array
    contributions: Array  # a column for each of `features`
    features: list[str]


@dataclass(frozen=True)
class Stances:
    """Stored as "link_stance", a row for each link, and "reply_stance", one for each comment."""

    label: Array  # into STANCES, or NOT_COMPUTED
    score: Array
    probs: Array  # a column for each of STANCES; no columns if the method gives none
    confident: Array


StanceFields = tuple[Stance | None, float | None, dict[str, float] | None, bool | None]
NO_STANCE: StanceFields = (None, None, None, None)


def stance_fields(doc: Doc, name: str, rows: slice) -> list[StanceFields]:
    """The label, score, probabilities and confidence of some rows of a stored `Stances`."""
    fields = stored(doc, name)
    if fields is None:
        return [NO_STANCE] * (rows.stop - rows.start)
    stances = Stances(**fields)
    return [
        (STANCES[label], score, dict(zip(STANCES, probs, strict=False)) or None, confident)
        if label != NOT_COMPUTED
        else NO_STANCE
        for label, score, probs, confident in zip(
            stances.label[rows].tolist(),
            rounded(stances.score[rows]),
            rounded(stances.probs[rows]),
            stances.confident[rows].tolist(),
            strict=True,
        )
    ]


def link_records(doc: Doc, links: Links, rows: slice) -> list[Link]:
    layout, text = get_layout(doc), get_text(doc)
    sentence, own = links.sentence[rows], links.own_sentence[rows]
    origin = layout.starts[links.comment[rows]]
    return [
        Link(start, end, text[start:end], score, quote, own_start, own_end, *stance)
        for start, end, score, quote, own_start, own_end, stance in zip(
            layout.sentence_starts[sentence].tolist(),
            layout.sentence_ends[sentence].tolist(),
            rounded(links.score[rows]),
            links.quote[rows].tolist(),
            (layout.sentence_starts[own] - origin).tolist(),
            (layout.sentence_ends[own] - origin).tolist(),
            stance_fields(doc, "link_stance", rows),
            strict=True,
        )
    ]


def rounded(values: Array) -> list:
    return np.round(values.astype(float), DECIMALS).tolist()
