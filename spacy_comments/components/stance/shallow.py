"""The paper's model: a support vector regressor over 84 shallow statistics of the response.

The paper names the families of its features but not the features, so these are our reading.
"""

import re
import zlib
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from ...arrays import Array, sequence_hashes, shifted
from ...weights import Weights
from ..results import Stances
from ..words import FORM_CACHE, Words, get_words
from .pairs import Passages

_CHARACTERS = {
    "non_ascii": r"[^\x00-\x7f]",
    "letters": r"[^\W\d_]",
    "vowels": r"[aeiouàèéìòù]",
    "digits": r"\d",
    "punctuation": r"[^\w\s]",
    "internal_punctuation": r"[,;:]",
    "final_punctuation": r"[.!?]",
    "commas": ",",
    "full_stops": r"\.",
    "question_marks": r"\?",
    "exclamation_marks": "!",
    "ellipses": r"\.\.+|…",
    "apices": "[\"'“”«»]",
    "parentheses": r"[()\[\]{}]",
    "dashes": "[-–—]",
    "symbols": r"[#$%&*+/<=>@^|~€£]",
    "repeated_letters": r"(\w)\1\1",
    "addresses": r"://|^www\.",
    "happy_emoticons": r"^[:;=]-?[)dp]+$|[😀-😎👍👏❤]",
    "sad_emoticons": r"^[:;=]'?-?[(/]+$|[😞-😭👎]",
}
_PATTERNS = [re.compile(pattern) for pattern in _CHARACTERS.values()]


@lru_cache(maxsize=FORM_CACHE)
def _character_counts(form: str) -> tuple[int, ...]:
    return tuple(len(pattern.findall(form)) for pattern in _PATTERNS)


@lru_cache(maxsize=FORM_CACHE)
def _bigram_set(form: str) -> int:
    """A word's character bigrams as 63 bits."""
    padded = f" {form} ".encode()
    return sum({1 << zlib.crc32(padded[at : at + 2]) % 63 for at in range(len(padded) - 1)})


def shallow_features(doc: Doc, passages: Passages) -> dict[str, Array]:
    """A value for each passage, under each feature's name."""
    words = get_words(doc)
    word, form = passages.word, words.form[passages.word]
    tokens = np.maximum(passages.lengths, 1)
    length = (words.end - words.start)[word]
    characters = np.maximum(passages.total(length), 1)
    counts = np.array(list(map(_character_counts, words.forms))).reshape(-1, len(_PATTERNS))
    features = {"log_tokens": np.log(tokens), "log_characters": np.log(characters)}
    for name, column in zip(_CHARACTERS, counts.T, strict=True):
        total = passages.total(column[form])
        features |= {f"{name}_ratio": total / characters, f"has_{name}": total > 0}

    frequency = _frequencies(passages.row, form)
    cases = {
        "uppercase": words.is_upper,
        "lowercase": words.is_lower,
        "uppercase_initial": words.is_title,
        "word": words.is_word,
    }
    for name, is_case in cases.items():
        features[f"{name}_ratio"] = passages.total(is_case[word]) / tokens
        features[f"{name}_unique_ratio"] = passages.total(is_case[word] / frequency) / tokens
    pair_frequency = _frequencies(passages.row, form, shifted(form, 1) * (passages.position > 0))
    features["unique_bigram_ratio"] = passages.total(1 / pair_frequency) / tokens
    sentences = passages.total(words.opens_sentence[word])
    features["sentence_length"] = tokens / np.maximum(sentences, 1)

    # The documents of idf are the passage's sentences, so the rest of the thread plays no part.
    in_sentence = _frequencies(passages.row, form, words.sentence[word])
    _, kind = np.unique(sequence_hashes(passages.row, form), return_inverse=True)
    idf = np.log((1 + sentences[passages.row]) / np.bincount(kind, 1 / in_sentence)[kind])
    series = {
        "word_length": (passages.row, length),
        "word_frequency": (passages.row, frequency),
        "word_pair_frequency": (passages.row, pair_frequency),
        "word_pair_frequency_sine": (passages.row, np.sin(pair_frequency)),
        "tf_idf": (passages.row, frequency / tokens[passages.row] * idf),
        "string_similarity": _neighbour_similarity(words, passages, words.is_word),
        "uppercase_similarity": _neighbour_similarity(
            words, passages, words.is_title | words.is_upper
        ),
        "lowercase_similarity": _neighbour_similarity(words, passages, words.is_lower),
    }
    for name, (row, values) in series.items():
        features |= {
            f"{name}_{statistic}": column
            for statistic, column in _statistics(row, values, passages.count).items()
        }
    return features


def _frequencies(*columns: Array) -> Array:
    """How often each entry's combination of values occurs."""
    _, kind, counts = np.unique(sequence_hashes(*columns), return_inverse=True, return_counts=True)
    return counts[kind]


def _neighbour_similarity(words: Words, passages: Passages, selected: Array) -> tuple[Array, Array]:
    """Dice over character bigrams, between each selected word and the one before it."""
    kept = selected[passages.word]
    row, bits = passages.row[kept], words.by_form(_bigram_set, np.int64)[passages.word[kept]]
    sizes = np.bitwise_count(bits)
    dice = 2.0 * np.bitwise_count(bits[1:] & bits[:-1]) / (sizes[1:] + sizes[:-1])
    same = row[1:] == row[:-1]
    return row[1:][same], dice[same]


def _statistics(row: Array, values: Array, rows: int) -> dict[str, Array]:
    sizes = np.bincount(row, minlength=rows)
    ordered = np.append(values[np.lexsort((values, row))], 0)
    starts = np.cumsum(sizes) - sizes
    ranks = np.array([(sizes - 1) // 2, sizes // 2, sizes - 1])
    lower, upper, last = ordered[starts + ranks] * (sizes > 0)
    mean = np.bincount(row, values, rows) / np.maximum(sizes, 1)
    variance = np.bincount(row, (values - mean[row]) ** 2, rows) / np.maximum(sizes, 1)
    return {
        "mean": mean,
        "median": (lower + upper) / 2,
        "max": last,
        "deviation": np.sqrt(variance),
    }


def paper_scores(features: Array, weights: Weights) -> Array:
    scaled = np.clip((features[:, weights["selected"]] - weights["low"]) / weights["range"], 0, 1)
    return np.clip(scaled @ weights["svr"] + weights["svr_bias"], -1, 1)


def paper_stances(doc: Doc, passages: Passages, response: Array, weights: Weights) -> Stances:
    features = np.column_stack(list(shallow_features(doc, passages).values()))
    score = paper_scores(features, weights)[response]
    label = np.searchsorted(weights["cuts"], score)
    return Stances(label, score, np.zeros((len(score), 0)), np.zeros(len(score), bool))
