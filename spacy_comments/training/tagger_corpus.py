"""Have a full English pipeline tag real text, for `spacy train configs/tagger.cfg`."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from ..components.tagger import NUMERIC_ENTITIES
from ..progress import track
from .corpora import unlabelled_texts

TAGGED_ATTRS = ["ORTH", "SPACY", "POS", "LEMMA", "ENT_IOB", "ENT_TYPE"]
TEACHER = "en_core_web_lg"
DEV_TEXTS = 1500
MAX_CHARACTERS = 700


def write_tagger_corpus(data: Path, out: Path, teacher: str = TEACHER) -> None:
    nlp = spacy.load(teacher, exclude=["parser", "senter"])
    texts = [_shortened(text) for text in unlabelled_texts(data, "en")]
    train, dev = DocBin(attrs=TAGGED_ATTRS), DocBin(attrs=TAGGED_ATTRS)
    rng = random.Random(0)
    for index, doc in enumerate(track(nlp.pipe(texts, batch_size=64), "Tagging", len(texts))):
        for copy in _with_noisy_copies(names_only(doc), rng):
            (dev if index < DEV_TEXTS else train).add(copy)
    out.mkdir(parents=True, exist_ok=True)
    train.to_disk(out / "train.spacy")
    dev.to_disk(out / "dev.spacy")


def names_only(doc: Doc) -> Doc:
    doc.set_ents([entity for entity in doc.ents if entity.label_ not in NUMERIC_ENTITIES])
    return doc


def _respelled(doc: Doc, words: list[str]) -> Doc:
    """The same tokens and annotations under other spellings."""
    copy = Doc(doc.vocab, words=words, spaces=[bool(token.whitespace_) for token in doc])
    return copy.from_array(TAGGED_ATTRS[2:], doc.to_array(TAGGED_ATTRS[2:]))


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS].rsplit(" ", 1)[0]


def _with_noisy_copies(doc: Doc, rng: random.Random) -> Iterator[Doc]:
    yield doc
    words = [token.text for token in doc]
    draw = rng.random() if doc.ents else 1.0
    if draw < 0.22:
        yield _respelled(doc, [word.lower() for word in words])
    elif draw < 0.36:
        yield _respelled(doc, [word.upper() for word in words])
    elif draw < 0.44:
        yield _respelled(doc, [_mistyped(w, rng) if rng.random() < 0.15 else w for w in words])


def _mistyped(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    at = rng.randrange(1, len(word) - 1)
    dropped, doubled, swapped = word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at]
    return word[:at] + rng.choice([dropped, doubled, swapped]) + word[at + 2 :]


@spacy.registry.readers("spacy_comments.TaggedCorpus.v1")
def read_tagged_corpus(path: Path) -> Callable[[Language], Iterator[Example]]:
    """Examples that keep the teacher's tokens, which respelled text would not be split into."""

    def examples(nlp: Language) -> Iterator[Example]:
        return (Example(doc, doc) for doc in DocBin().from_disk(path).get_docs(nlp.vocab))

    return examples
