"""What a linker learns from: readers' own quotes, `gold.links`, and other articles' comments."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs
from spacy.tokens import Doc

from ..arrays import Array
from ..components.layout import get_layout
from ..components.linker.scoring import hits
from ..components.quotes import get_quotes
from ..records import Comment, Thread

QUOTE_WEIGHT = 0.3  # beside a gold label: words around a quote give some of it away
MOST_WEIGHT_A_THREAD = 100  # so that one big thread does not decide the model
STRANGERS_A_THREAD = 30


@dataclass(frozen=True)
class Labels:
    rows: Array  # the labelled comments
    right: Array  # rows by link targets; none is right for a comment judged to answer nothing
    weight: Array


def link_labels(doc: Doc, thread: Thread) -> Labels:
    layout, quotes = get_layout(doc), get_quotes(doc)
    starts, ends = layout.sentence_starts[layout.targets], layout.sentence_ends[layout.targets]
    quoting, speaking = set(quotes.comment.tolist()), set(layout.sentence_owners.tolist())
    rows, right, weight = [], [], []
    for row, comment in enumerate(thread.comments):
        gold = (comment.gold or {}).get("links")
        if row not in speaking or (gold is None and row not in quoting):
            continue
        if gold is None:
            answered = np.isin(layout.targets, quotes.sentence[quotes.comment == row])
        else:
            answered = hits(starts, ends, gold)
        if len(starts) and (answered.any() or gold == []):
            rows.append(row)
            right.append(answered)
            weight.append(QUOTE_WEIGHT if gold is None else 1.0)
    scale = min(1, MOST_WEIGHT_A_THREAD / max(sum(weight), 1))
    shape = len(rows), len(starts)
    return Labels(
        np.array(rows, int), np.array(right, bool).reshape(shape), np.array(weight) * scale
    )


def with_strangers(threads: Sequence[Thread], most: int) -> Iterator[tuple[Thread, int]]:
    """Articles with another's comments at the end, and how many of their own come before those.

    Half keep their own discussion, as around an off-topic comment, and half lose it.
    """
    rng = random.Random(0)
    usable = [thread for thread in threads if thread.comments and thread.text.strip()]
    if len(usable) < 2:
        return
    for turn in range(min(most, 4 * len(usable))):
        at = rng.randrange(len(usable))
        host, other = usable[at], usable[at - rng.randrange(1, len(usable))]
        own = host.comments[: 4 * STRANGERS_A_THREAD] if turn % 2 else []
        count = min(max(len(own) // 4, 2) if own else STRANGERS_A_THREAD, len(other.comments))
        strangers = [
            Comment(f"stranger:{c.id}", c.text, c.parent_id and f"stranger:{c.parent_id}")
            for c in rng.sample(other.comments, count)
        ]
        yield structs.replace(host, comments=own + strangers), len(own)


def with_quotes_restored(thread: Thread) -> Thread:
    """The comments as they were written, where a data set has cut their opening quote out."""
    comments = [
        structs.replace(c, text=f"> {' '.join(c.gold['quote'].split())}\n\n{c.text}", quoted=[])
        if c.gold and "quote" in c.gold
        else c
        for c in thread.comments
    ]
    return structs.replace(thread, comments=comments)
