"""Threads as spaCy Examples, so that `nlp.evaluate` and `spacy train` keep the thread."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..records import Thread
from .layout import store, stored, thread_doc


def make_example(nlp: Language, thread: Thread) -> Example:
    """The reference Doc holds each comment's `gold`."""
    predicted = thread_doc(nlp, thread.text, thread.comments, thread.title)
    reference = predicted.copy()
    store(reference, "gold", {"comments": [comment.gold or {} for comment in thread.comments]})
    return Example(predicted, reference)


def with_gold(examples: Iterable[Example]) -> Iterable[tuple[Doc, list[dict[str, Any]]]]:
    """Each predicted thread beside its comments' `gold`."""
    for example in examples:
        if gold := stored(example.reference, "gold"):
            yield example.predicted, gold["comments"]
