"""Fit the paper's linker as the paper does, with no labels."""

import random
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from msgspec import structs
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Array
from ..components.layout import get_layout
from ..components.quotes import SENTENCE_WORDS_OVER, find_quotes
from ..components.similarity import MEASURES, get_similarity
from ..components.words import get_words
from ..errors import InputError
from ..pipeline import run_thread
from ..progress import track
from ..records import Thread
from ..weights import Weights

THRESHOLD = 0.3  # that of the paper's first run
_MOST_STRANGERS = 50


def fit_paper_linker(nlp: Language, threads: Sequence[Thread]) -> Weights:
    """Regress the quote score: of quoting pairs, and of as many pairs from different articles."""
    rng, values, outcomes = random.Random(0), [np.zeros((0, len(MEASURES)))], []
    threads = [thread for thread in threads if thread.comments]
    for at, thread in enumerate(track(threads, "Reading quotes") if len(threads) > 1 else []):
        doc = run_thread(nlp, thread)
        targets, quotes = get_layout(doc).targets, find_quotes(doc, "paper")
        kept = np.isin(quotes.sentence, targets)
        if not kept.any():
            continue
        values.append(_measures(doc, quotes.comment[kept], quotes.sentence[kept]))
        outcomes += quotes.score[kept].tolist()
        strangers = threads[at - rng.randrange(1, len(threads))].comments[:_MOST_STRANGERS]
        doc = run_thread(nlp, structs.replace(thread, comments=strangers))
        words = get_words(doc)
        long = targets[np.bincount(words.sentence, words.is_word)[targets] > SENTENCE_WORDS_OVER]
        comments, sentences = (
            rng.choices(pool, k=kept.sum()) for pool in (range(len(strangers)), long)
        )
        values.append(_measures(doc, np.array(comments), np.array(sentences)))
        outcomes += [quote_score(doc, *pair) for pair in zip(comments, sentences, strict=True)]
    if not outcomes:
        raise InputError(
            "Nothing to learn links from: no comment quotes one of two or more articles."
        )
    coefficients, *_ = np.linalg.lstsq(np.vstack(values), np.array(outcomes))
    return {"coefficients": coefficients, "threshold": np.array(THRESHOLD)}


def quote_score(doc: Doc, comment: int, sentence: int) -> float:
    """For one pair, however low; the component finds only those over the threshold."""
    words = get_words(doc)
    printed = words.form[words.is_word & (words.sentence == sentence)].tolist()
    written = words.form[words.is_word & (words.owner == comment)].tolist()
    return SequenceMatcher(None, printed, written, autojunk=False).find_longest_match().size / len(
        printed
    )


def _measures(doc: Doc, comments: Array, sentences: Array) -> Array:
    columns = np.searchsorted(get_layout(doc).targets, sentences)
    between = get_similarity(doc).between(comments)
    return np.column_stack([between[name][np.arange(len(comments)), columns] for name in MEASURES])
