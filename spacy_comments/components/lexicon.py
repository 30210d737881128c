"""Lemmas, word classes and entities: from upstream components, else from tables and rules."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from spacy.symbols import ADJ, NOUN, PROPN, VERB, X
from spacy.tokens import Doc

from ..arrays import Array, shifted
from ..weights import shipped, unpack_strings
from .base import ThreadComponent
from .tagger import IOB_BEGIN, IOB_INSIDE, NUMERIC_ENTITIES, set_tags
from .words import FORM_CACHE, Words, get_words


@dataclass(frozen=True)
class Analysis:
    """One entry for each of the Doc's `Words`."""

    pos: Array
    lemma: Array  # into `lemmas`
    begins: Array  # the first word of an entity
    insides: Array
    lemmas: list[str]


class Lexicon:
    """A language's commonest forms with their usual lemma and class; empty for most languages."""

    def __init__(self, lang: str) -> None:
        table = shipped(f"{lang}/lexicon")
        self.lang = lang
        self._entries: dict[str, tuple[str, int]] = {}
        if table:
            entries = zip(unpack_strings(table["lemmas"]), table["pos"].tolist(), strict=True)
            self._entries = dict(zip(unpack_strings(table["forms"]), entries, strict=True))
        self.look_up = lru_cache(maxsize=FORM_CACHE)(self._look_up)

    def _look_up(self, form: str) -> tuple[str, int]:
        """The form's lemma and class, which is 0 if the table lacks it."""
        lemma, pos = self._entries.get(form, ("", 0))
        if not pos and self.lang == "en" and len(form) > 4:
            if form.endswith("ies"):
                lemma = form[:-3] + "y"
            elif form.endswith("s") and form[-2] not in "suio":
                lemma = form[:-1]
        return lemma or form, pos


get_lexicon = cache(Lexicon)


def analyze_words(doc: Doc) -> Analysis:
    words = get_words(doc)
    pos, lemma, iob, label = doc.to_array(["POS", "LEMMA", "ENT_IOB", "ENT_TYPE"])[words.token].T
    entries = list(map(get_lexicon(doc.lang_).look_up, words.forms))
    usual_pos = np.array([usual for _, usual in entries], int)[words.form]
    if iob.any():
        numeric = np.array([doc.vocab.strings[name] for name in NUMERIC_ENTITIES], np.uint64)
        named = ((iob == IOB_BEGIN) | (iob == IOB_INSIDE)) & ~np.isin(label, numeric)
        continues = iob == IOB_INSIDE
    else:
        named = _looks_like_name(words, usual_pos)
        continues = words.start - shifted(words.end, 1) <= 1
    insides = named & continues & shifted(named, 1, fill=False) & ~words.opens_sentence
    guessed = np.select([named, ~words.is_content, usual_pos == 0], [PROPN, X, NOUN], usual_pos)
    if lemma.any():
        hashes, source = np.unique(lemma, return_inverse=True)
        spellings = [doc.vocab.strings[key].lower() for key in hashes.tolist()]
        source = np.where(lemma == 0, len(spellings) + words.form, source)
    else:
        spellings = [text for text, _ in entries]
        # A name keeps its form even where a common word is spelled the same ("Meloni").
        source = words.form + len(spellings) * (named & (usual_pos != PROPN))
    spellings += words.forms
    used, source = np.unique(source, return_inverse=True)
    numbers: dict[str, int] = {}
    merged = np.array(
        [numbers.setdefault(spellings[at], len(numbers)) for at in used.tolist()], int
    )
    return Analysis(
        np.where(pos > 0, pos.astype(int), guessed),
        merged[source],
        named & ~insides,
        insides,
        list(numbers),
    )


def _looks_like_name(words: Words, usual_pos: Array) -> Array:
    """Capitals mark a name only where they are a choice: not at a start, a heading or a shout."""
    sentences = words.sentence.max(initial=0) + 1
    content = words.is_content
    lower_case = np.bincount(words.sentence, words.is_lower, sentences)
    capitals = np.bincount(words.sentence, (words.is_title | words.is_upper) & content, sentences)
    running_text = (lower_case >= capitals)[words.sentence]
    after_word = shifted(words.is_word | words.by_form(",".__eq__, bool), 1, fill=False)
    titled = words.is_title & after_word & ~words.opens_sentence
    acronym = words.is_upper & (words.end - words.start <= 5) & np.isin(usual_pos, (0, PROPN))
    chosen = content & running_text & (titled | acronym)
    votes = np.bincount(words.form, chosen, len(words.forms))
    against = np.bincount(words.form, words.is_lower, len(words.forms))
    common = np.isin(usual_pos, (NOUN, ADJ, VERB, X))
    mostly_name = (votes > against)[words.form] & (chosen | ~common | (votes[words.form] >= 2))
    return content & (mostly_name | (usual_pos == PROPN) | (chosen & ~common))


class CommentLexicon(ThreadComponent):
    """Writes lemmas, and the classes and entities that no earlier component has written."""

    def applies_to(self, doc: Doc) -> bool:
        return len(doc) > 0

    def annotate(self, doc: Doc) -> None:
        tokens, analysis = get_words(doc).token, analyze_words(doc)
        if not (doc.has_annotation("POS") and doc.has_annotation("ENT_IOB")):
            set_tags(doc, tokens, analysis.pos.astype(np.uint64), analysis.begins, analysis.insides)
        if not doc.has_annotation("LEMMA"):
            hashes = np.array(list(map(doc.vocab.strings.add, analysis.lemmas)), np.uint64)
            lemmas = doc.to_array("ORTH")
            lemmas[tokens] = hashes[analysis.lemma]
            doc.from_array(["LEMMA"], lemmas)
