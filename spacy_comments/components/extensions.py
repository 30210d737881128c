"""`doc._.comments` and the rest: getters that make objects from the arrays on a Doc."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Array
from ..errors import CommentsError
from ..records import Stance
from .layout import get_layout, is_thread, once_per_doc, stored
from .results import NO_STANCE, Links, link_records, rounded, stance_fields

_REPLY_FIELDS = (
    "reply_stance",
    "reply_stance_score",
    "reply_stance_probs",
    "reply_stance_confident",
)


@dataclass(frozen=True)
class SentenceLink:
    sentence: Span
    comment_sentence: Span
    score: float
    quote: bool
    contributions: dict[str, float]
    stance: Stance | None
    stance_score: float | None
    stance_probs: dict[str, float] | None
    stance_confident: bool | None


def register_extensions() -> None:
    """Components and `make_doc` call this; a program that only loads a DocBin calls it itself."""
    for name, doc_getter in {
        "comments": _comments,
        "article": _article,
        "terms": _doc_terms,
    }.items():
        _register(Doc, name, doc_getter)
    span_getters: dict[str, Callable[[Span], object]] = {
        "comment_id": _comment_id,
        "parent": _parent,
        "links": _links,
        "quotes": _quotes,
        "terms": _terms,
        "similarity": _similarity,
        **{name: partial(_reply_field, at) for at, name in enumerate(_REPLY_FIELDS)},
    }
    for name, span_getter in span_getters.items():
        _register(Span, name, span_getter)


def _register(owner: Any, name: str, getter: Callable) -> None:
    """A program's own extension of the same name is left alone, unless ours is essential."""
    if not owner.has_extension(name):
        owner.set_extension(name, getter=getter)
    elif name in ("comments", "links") and owner.get_extension(name)[2] is not getter:
        raise CommentsError(f"spacy_comments needs {owner.__name__}._.{name}, which is taken.")


@once_per_doc
def _token_starts(doc: Doc) -> Array:
    return doc.to_array("IDX").astype(int)


def _spans(doc: Doc, starts: Array, ends: Array) -> list[Span]:
    bounds = np.searchsorted(_token_starts(doc), [starts, ends]).T.tolist()
    return [Span(doc, start, end) for start, end in bounds]


def _comments(doc: Doc) -> list[Span]:
    return _spans(doc, get_layout(doc).starts, get_layout(doc).ends) if is_thread(doc) else []


def _article(doc: Doc) -> Span:
    if not is_thread(doc):
        return doc[:]
    return doc[: int(np.searchsorted(_token_starts(doc), get_layout(doc).article_end))]


def _number(span: Span) -> int | None:
    """Which comment the span is, if it is one."""
    if not is_thread(span.doc):
        return None
    layout = get_layout(span.doc)
    number = int(np.searchsorted(layout.starts, span.start_char))
    if number == len(layout) or layout.starts[number] != span.start_char:
        return None
    return (
        number
        if span.end == np.searchsorted(_token_starts(span.doc), layout.ends[number])
        else None
    )


def _comment_id(span: Span) -> str | None:
    number = _number(span)
    return None if number is None else get_layout(span.doc).ids[number]


def _parent(span: Span) -> Span | None:
    number, layout = _number(span), get_layout(span.doc)
    if number is None or layout.parents[number] < 0:
        return None
    parent = layout.parents[[number]]
    return _spans(span.doc, layout.starts[parent], layout.ends[parent])[0]


def _links(span: Span) -> list[SentenceLink]:
    doc, number = span.doc, _number(span)
    fields = stored(doc, "links")
    if number is None or fields is None:
        return []
    links, layout = Links(**fields), get_layout(doc)
    rows = slice(*np.searchsorted(links.comment, [number, number + 1]).tolist())
    sentences, own = (
        _spans(doc, layout.sentence_starts[at], layout.sentence_ends[at])
        for at in (links.sentence[rows], links.own_sentence[rows])
    )
    return [
        SentenceLink(
            sentences[at],
            own[at],
            link.score,
            link.quote,
            dict(zip(links.features, rounded(links.contributions[rows][at]), strict=True)),
            link.stance,
            link.stance_score,
            link.stance_probs,
            link.stance_confident,
        )
        for at, link in enumerate(link_records(doc, links, rows))
    ]


def _reply_field(field: int, span: Span) -> object:
    number = _number(span)
    if number is None:
        return NO_STANCE[field]
    return stance_fields(span.doc, "reply_stance", slice(number, number + 1))[0][field]


def _quotes(span: Span) -> list[Span]:
    from .quotes import get_quotes

    borrowed = get_quotes(span.doc).borrowed
    inside = slice(*np.searchsorted(borrowed[:, 0], [span.start_char, span.end_char]))
    return _spans(span.doc, *borrowed[inside].T)


def _terms(span: Span) -> list[str]:
    from .terms import Kind, get_terms

    terms = get_terms(span.doc)
    inside = range(*np.searchsorted(terms.start, [span.start_char, span.end_char]))
    return list(dict.fromkeys(terms.text(at) for at in inside if terms.kind[at] <= Kind.PHRASE))


def _doc_terms(doc: Doc) -> list[str]:
    return _terms(doc[:])


def _similarity(span: Span) -> list[tuple[Span, dict[str, float]]]:
    """The paper's measures between a comment and each sentence that it could answer."""
    from .similarity import get_similarity

    number, layout = _number(span), get_layout(span.doc)
    if number is None:
        return []
    measures = get_similarity(span.doc).between(slice(number, number + 1))
    targets = layout.targets
    sentences = _spans(span.doc, layout.sentence_starts[targets], layout.sentence_ends[targets])
    return [
        (sentence, {name: float(values[0, at]) for name, values in measures.items()})
        for at, sentence in enumerate(sentences)
    ]
