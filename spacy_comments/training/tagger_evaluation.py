"""Measure the narrow tagger and `en_core_web_sm` against the teacher, in any letter case."""

from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.tokens import Doc

from ..components.tagger import entity_f
from .corpora import load_threads
from .figures import Figure, Table
from .tagger_corpus import TEACHER, names_only

_UNSEEN_SETS = ("yahoo_links", "globe_and_mail")
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "capitals": str.upper,
}


def tagger_table(data: Path) -> Table:
    texts = [
        " ".join(c.text.split())
        for name in _UNSEEN_SETS
        for t in load_threads(data, name)
        for c in t.comments
    ]
    # Entities are compared by offsets, which a few letters' capitals would shift.
    texts = [text for text in texts if len(text.upper()) == len(text.lower()) == len(text)]
    ours = spacy.blank("en")
    ours.add_pipe("comment_tagger")
    systems = {
        "en_core_web_sm": spacy.load("en_core_web_sm", enable=["ner"]),
        "comment_tagger": ours,
    }
    teacher: list[Doc] = list(map(names_only, spacy.load(TEACHER, enable=["ner"]).pipe(texts)))
    table = Table(f"Entity F against {TEACHER} on {len(texts):,} unseen comments")
    for name, nlp in systems.items():
        table.rows[name] = {
            spelling: Figure(
                entity_f(zip(map(names_only, nlp.pipe(map(respell, texts))), teacher, strict=True))
            )
            for spelling, respell in _SPELLINGS.items()
        }
    return table
