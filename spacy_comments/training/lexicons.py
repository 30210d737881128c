"""Build the tables of forms, lemmas and word classes."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import spacy
from spacy.symbols import ADJ, NOUN, PROPN, VERB, X
from spacy.tokens import DocBin

from ..components.tagger import IOB_OUTSIDE
from ..weights import Weights, pack_strings

ITALIAN_FORMS = 90_000
# In order of preference, for a form that belongs to several classes.
_MORPH_IT_CLASSES = {
    **dict.fromkeys(["aux", "det", "pron", "adp", "num"], X),
    "noun": NOUN,
    "adj": ADJ,
    "adv": X,
    "verb": VERB,
    "other": X,
}


def english_lexicon(tagged: Path) -> Weights:
    """The lemma and class that the teacher gave each form most often."""
    vocab = spacy.blank("en").vocab
    readings: Counter[tuple[int, ...]] = Counter()
    for doc in DocBin().from_disk(tagged).get_docs(vocab):
        readings.update(map(tuple, doc.to_array(["LOWER", "LEMMA", "POS", "ENT_IOB"]).tolist()))
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    classes: dict[str, Counter[int]] = defaultdict(Counter)
    for (lower, lemma, pos, iob), count in readings.items():
        form = vocab.strings[lower]
        pos = NOUN if pos == PROPN else pos if pos in (NOUN, ADJ, VERB) else X
        classes[form][pos if iob == IOB_OUTSIDE else PROPN] += count
        lemmas[form][vocab.strings[lemma].lower()] += count
    entries = {}
    for form, counts in classes.items():
        if form.isalpha() and counts.total() >= 4:
            # A word counts as a name wherever it stands only if it is nearly always one.
            if counts[PROPN] < 0.75 * counts.total():
                del counts[PROPN]
            entries[form] = lemmas[form].most_common(1)[0][0], counts.most_common(1)[0][0]
    for form, (_, pos) in entries.items():
        if pos == PROPN and form.endswith("ns") and form[:-1] in entries:  # Republicans
            entries[form] = form[:-1], pos
        elif form.endswith("xes") and form[:-2] in entries:  # the teacher makes "taxes" "taxis"
            entries[form] = form[:-2], pos
    return _packed(entries)


def italian_lexicon() -> Weights:
    """The commonest forms of Morph-it!, as spacy-lookups-data holds it."""
    import wordfreq
    from spacy.lookups import load_lookups

    names = {f"lemma_lookup_{name}": pos for name, pos in _MORPH_IT_CLASSES.items()}
    lookups = load_lookups("it", list(names))
    entries = {}
    for form in wordfreq.top_n_list("it", ITALIAN_FORMS):
        for name, pos in names.items():
            if lemma := lookups.get_table(name).get(form):
                entries[form] = lemma.lower(), pos
                break
    return _packed(entries)


def _packed(entries: dict[str, tuple[str, int]]) -> Weights:
    forms = sorted(entries)
    return {
        "forms": pack_strings(forms),
        "lemmas": pack_strings("" if entries[f][0] == f else entries[f][0] for f in forms),
        "pos": np.array([entries[form][1] for form in forms], np.uint8),
    }
