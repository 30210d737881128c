"""What is judged in a thread: passages of its words, and which one responds to which."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ...arrays import Array, concatenated_ranges, sequence_hashes, shifted
from ..layout import ARTICLE, get_layout, get_text, stored
from ..quotes import get_quotes
from ..words import Words, get_words

QUOTED_SHARE = 0.8  # of a reply's quoted words that its parent must have, to be their source
SHORTEST_RUN_ON = 3  # words on a `>` line, and in no source, that make an answer


@dataclass(frozen=True)
class Passages:
    """Rows of words. The first rows are the comments; article sentences and quotes follow."""

    word: Array  # into `Words`
    row: Array  # ascending
    count: int
    form: Array  # of each word, into `forms`
    forms: Array  # into `Words.forms`: most of an article's are in no passage

    @cached_property
    def lengths(self) -> Array:
        return np.bincount(self.row, minlength=self.count)

    @cached_property
    def offsets(self) -> Array:
        return np.append(0, np.cumsum(self.lengths))

    @cached_property
    def position(self) -> Array:
        return np.arange(len(self.row)) - self.offsets[self.row]

    @cached_property
    def damping(self) -> Array:
        """What a passage's counts are scaled by, so that its length alone decides little."""
        return 1 / np.sqrt(self.lengths + 4, dtype=np.float32)

    def total(self, values: Array) -> Array:
        return np.bincount(self.row, values, self.count)

    def texts(self, doc: Doc) -> list[str]:
        """Each passage as it was written, less the words that were left out of it."""
        words, text = get_words(doc), get_text(doc)
        opens = np.flatnonzero((np.diff(self.word, prepend=-2) != 1) | (self.position == 0))
        closes = np.append(opens, len(self.word))[1:] - 1
        starts, ends = words.start[self.word[opens]], words.end[self.word[closes]]
        pieces: list[list[str]] = [[] for _ in range(self.count)]
        for row, start, end in np.column_stack([self.row[opens], starts, ends]).tolist():
            pieces[row].extend(text[start:end].split())
        return [" ".join(piece) for piece in pieces]


@dataclass(frozen=True)
class Pairs:
    """One for each link, then one for each comment, towards its parent."""

    passages: Passages
    response: Array  # into the passages
    target: Array
    usable: Array  # there is a target, and the response has words of its own


def get_pairs(doc: Doc) -> Pairs:
    words, layout = get_words(doc), get_layout(doc)
    links = stored(doc, "links") or dict.fromkeys(("comment", "sentence"), np.zeros(0, int))
    comments = len(layout)
    written = (words.owner != ARTICLE) & ~_mentions(doc, words)
    borrowed = written & _with_marks(words, _quoted(doc, words, layout.parents))
    own = written & ~borrowed
    speaks = np.bincount(words.owner[own], minlength=comments) > 0
    # A comment that only quotes takes no side, but a reply to it answers what it quotes.
    in_comment = np.flatnonzero(own | (written & ~speaks[words.owner]))

    sentences, linked = np.unique(links["sentence"], return_inverse=True)
    first, last = np.searchsorted(words.sentence, [sentences, sentences + 1])
    in_quote = _quotes_of_parents(words, layout.parents, borrowed)
    quoting, quote = np.unique(words.owner[in_quote], return_inverse=True)
    first_quote = comments + len(sentences)
    sentence_rows = np.repeat(np.arange(comments, first_quote), last - first)
    word = np.concatenate([in_comment, concatenated_ranges(first, last - first), in_quote])
    is_used = np.bincount(words.form[word], minlength=len(words.forms)) > 0
    passages = Passages(
        word,
        np.concatenate([words.owner[in_comment], sentence_rows, first_quote + quote]),
        first_quote + len(quoting),
        (np.cumsum(is_used) - 1)[words.form[word]],
        np.flatnonzero(is_used),
    )
    answered = np.array(layout.parents)
    answered[quoting] = first_quote + np.arange(len(quoting))
    response = np.concatenate([links["comment"], np.arange(comments)])
    target = np.concatenate([comments + linked, answered])
    usable = speaks[response] & (target >= 0) & (passages.lengths[target] > 0)
    return Pairs(passages, response, target, usable)


def _mentions(doc: Doc, words: Words) -> Array:
    at_signs = np.array([match.start() for match in re.finditer("@", get_text(doc))], int)
    word = np.searchsorted(words.start, at_signs, side="right") - 1
    return np.bincount(word[words.start[word] == at_signs], minlength=len(words)) > 0


def _quoted(doc: Doc, words: Words, parents: Array) -> Array:
    """Where line breaks were lost, a `>` line swallows the answer too, which is then given back."""
    quoted = ~get_quotes(doc).is_own(words.start)
    written = words.is_word & (words.owner != ARTICLE)
    speaks = np.bincount(words.owner[written & ~quoted], minlength=len(parents)) > 0
    suspect = written & ~speaks[words.owner]
    if not suspect.any():
        return quoted
    sources = np.append(parents[words.owner[suspect]], ARTICLE)
    at = np.flatnonzero(suspect | (words.is_word & np.isin(words.owner, sources)))
    form, owner, suspect = words.form[at], words.owner[at], suspect[at]
    trigram = sequence_hashes(shifted(form, 2), shifted(form, 1), form)
    known = sequence_hashes(owner, trigram)
    found = np.isin(sequence_hashes(parents[owner], trigram), known)
    found |= np.isin(trigram, trigram[owner == ARTICLE])
    new = suspect & ~(found | shifted(found, -1) | shifted(found, -2))
    answers = np.bincount(owner[new], minlength=len(parents)) >= SHORTEST_RUN_ON
    # A word takes with it the punctuation up to the next word.
    is_returned = np.zeros(len(words), bool)
    is_returned[at[new & answers[owner]]] = True
    last_word = np.maximum.accumulate(np.arange(len(words)) * words.is_word)
    return quoted & ~is_returned[last_word]


def _with_marks(words: Words, borrowed: Array) -> Array:
    """Quoted words, with the marks and punctuation around them."""
    if not borrowed.any():
        return borrowed
    continues = ~words.is_word & (words.owner == shifted(words.owner, 1))
    attached = continues & (words.start == shifted(words.end, 1))
    for _ in range(3):
        borrowed = borrowed | (attached & shifted(borrowed, 1))
    for _ in range(2):
        borrowed |= ~words.is_word & ~attached & shifted(borrowed & ~words.opens_sentence, -1)
    return borrowed


def _quotes_of_parents(words: Words, parents: Array, borrowed: Array) -> Array:
    """A reply that quotes its parent answers those words, not the whole of the parent."""
    quoted = np.flatnonzero(borrowed & words.is_word & (parents[words.owner] >= 0))
    if not len(quoted):
        return quoted
    reply, forms = words.owner[quoted], len(words.forms)
    is_source = np.bincount(parents[reply], minlength=len(parents) + 1)[words.owner] > 0
    in_parents = words.owner[is_source] * forms + words.form[is_source]
    found = np.isin(parents[reply] * forms + words.form[quoted], in_parents)
    return quoted[(np.bincount(reply, found) >= QUOTED_SHARE * np.bincount(reply))[reply]]


def reply_texts(doc: Doc) -> tuple[Array, list[str], list[str]]:
    """Which comments can be judged towards a parent; then what those answer, and what they say."""
    pairs = get_pairs(doc)
    replies = slice(len(pairs.usable) - len(get_layout(doc)), None)
    usable, texts = pairs.usable[replies], pairs.passages.texts(doc)
    targets, responses = (side[replies][usable] for side in (pairs.target, pairs.response))
    return usable, [texts[row] for row in targets], [texts[row] for row in responses]
