"""Adapt the default stance weights to a site's own labelled comments."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..components.layout import get_layout, get_text, stored, thread_doc
from ..components.results import STANCES
from ..components.stance import CommentStance
from ..components.stance.decision import decide
from ..components.stance.scoring import gold_link, macro_f1
from ..errors import CommentsError
from ..pipeline import pipe_names_by_factory, run_batched
from ..records import Thread
from .corpora import Pair
from .stance_calibration import calibrate
from .stance_data import labels_of
from .stance_linear import evening_weights, fit_linear, logits_of, make_lessons, unseen_logits

FEWEST_PAIRS = 50
FEWEST_OF_A_LABEL = 5
_FEWEST_ARTICLES = 8  # with fewer, cross-validation splits by comment
_PENALTY = 2.0


@dataclass(frozen=True)
class StanceAdaptation:
    pairs: int
    before: float  # macro-F1
    after: float  # likewise, cross-validated
    adopted: bool  # the weights change only if that helps


def labelled_pairs(nlp: Language, threads: Iterable[Thread]) -> list[Pair]:
    """A pair for each `gold.reply_stance`, and for each `gold.stance` towards the article.

    The latter's target is the range in `gold.links`, or else the comment's best link.
    """
    pairs = []
    for thread in threads:
        texts = {comment.id: comment.text for comment in thread.comments}
        doc = None
        for number, comment in enumerate(thread.comments):
            gold = comment.gold or {}
            if gold.get("reply_stance") and (parent := texts.get(comment.parent_id or "")):
                pairs.append(Pair(parent, comment.text, gold["reply_stance"], thread.id))
            if gold.get("stance") and gold.get("links"):
                start, end = gold["links"][0]
                pairs.append(Pair(thread.text[start:end], comment.text, gold["stance"], thread.id))
            elif gold.get("stance"):
                if doc is None:
                    doc = run_batched(
                        nlp, thread_doc(nlp, thread.text, thread.comments, thread.title)
                    )
                links, layout = stored(doc, "links"), get_layout(doc)
                if links and (row := gold_link(doc, number, [])) is not None:
                    sentence = links["sentence"][row]
                    where = slice(layout.sentence_starts[sentence], layout.sentence_ends[sentence])
                    pairs.append(
                        Pair(get_text(doc)[where], comment.text, gold["stance"], thread.id)
                    )
    return pairs


def adapt_stance(nlp: Language, pairs: list[Pair]) -> StanceAdaptation:
    """Refit the pipeline's `comment_stance` in place, starting from the weights that it has."""
    component = nlp.get_pipe(pipe_names_by_factory(nlp)["comment_stance"])
    assert isinstance(component, CommentStance)
    if component.method != "default" or not component.weights:
        raise CommentsError(
            "Only the default stance model can be adapted, in a language that it has weights for."
        )
    labels = labels_of(pairs)
    counts = np.bincount(labels, minlength=len(STANCES))
    if len(pairs) < FEWEST_PAIRS or counts.min() < FEWEST_OF_A_LABEL:
        found = ", ".join(f"{n} {label}" for label, n in zip(STANCES, counts, strict=True))
        raise CommentsError(
            f"Adapting stance needs {FEWEST_PAIRS} labelled comments, with {FEWEST_OF_A_LABEL} "
            f"of each label. There are {found}."
        )
    if len({pair.group for pair in pairs}) < _FEWEST_ARTICLES:
        pairs = [Pair(pair.target, pair.text, pair.label, pair.text) for pair in pairs]
    start, truth = component.weights, np.eye(len(STANCES))[labels]
    lessons = make_lessons(nlp, start, pairs, truth, evening_weights(labels))
    logits = unseen_logits(lessons, start, len(pairs), _PENALTY)
    calibration = calibrate(logits, lessons.lengths, labels, np.ones(len(pairs)))
    before = macro_f1(labels, decide(logits_of(lessons, start), lessons.lengths, start).label)
    after = macro_f1(labels, decide(logits, lessons.lengths, calibration).label)
    if after > before:
        component.weights = fit_linear(lessons, start, _PENALTY) | calibration
    return StanceAdaptation(len(pairs), before, after, after > before)
