"""Each topic's key terms and label, in the readers' own spelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from ...arrays import Array
from ...components.embeddings import get_table
from ...components.terms import Kind
from ...records import Range
from .chatter import EVERYWHERE, is_filler, is_insult
from .discussion import Discussion

_JOINER = " & "
_CLOUD = 10
_CANDIDATES = 16
_SPELLINGS = 9  # the mentions that vote on a term's spelling
_KIND_WEIGHTS = np.array([1.3, 1, 0.35, 1.4, 0.06, 0.06])  # in the order of `Kind`
_RARE = 0.04  # a share of comments below which a term's absence elsewhere proves little
_SINGLE_USE = 0.3  # the weight of a term that only one comment has
_LONGER_SHARE = 0.2  # of a word's comments, that must use a phrase for it to replace the word
# Shares of the best term's score, that it takes to lengthen it, join it, stay a label, be shown.
_LONGER_SCORE, _PARTNER_SCORE, _KEPT_SCORE, _FAINTEST = 0.2, 0.12, 0.15, 0.01
_LABEL_WORDS = 4
_LABEL_CHARACTERS = 40
_STEM = 5
_HYPHENED = re.compile(r"(-\w{1,20}\b){1,2}")
_FRAGMENT = re.compile(r"(^| )[-+*_]|[-'’]$|^\w\.$")  # as in "--replace" and "anch'"
_LAST_RESORT = 1e-4


@dataclass(slots=True)
class KeyTerm:
    column: int
    text: str
    stems: frozenset[str]
    entity: bool
    comments: int
    score: float


class Naming:
    """Ranks the terms that set each topic apart. A term is key to one topic at most."""

    def __init__(
        self, discussion: Discussion, labels: Array, weights: Array, centres: Array
    ) -> None:
        topics = len(centres)
        self._discussion = discussion
        self._counts, self._scores = _contrast(discussion, labels, weights, topics)
        unwanted = discussion.is_chatter | (_addressees(discussion) & ~discussion.in_article)
        self._scores *= _KIND_WEIGHTS[discussion.kinds] * np.where(unwanted, _LAST_RESORT, 1)
        authors = {c.author.lower().lstrip("@") for c in discussion.comments if c.author}
        self._authors = authors | {name.partition(" ")[0] for name in authors}
        self._mention_topic = labels[discussion.mention_row]
        self.key_terms = [self._candidates(topic) for topic in range(topics)]
        self._weigh_by_meaning(centres)
        # Two terms can be spelled alike, where one was read as a name.
        ranked = sorted(chain.from_iterable(self.key_terms), key=lambda term: term.score)
        best_spelled = {term.text.lower(): term for term in ranked}
        for terms in self.key_terms:
            terms.sort(key=lambda term: -term.score)
            terms[:] = [term for term in terms if best_spelled[term.text.lower()] is term] or terms

    def cloud(self, topic: int) -> list[KeyTerm]:
        """The best terms, without those that add little to a better one."""
        shown: list[KeyTerm] = []
        for term in self.key_terms[topic]:
            if len(shown) == _CLOUD or (shown and term.score < _FAINTEST * shown[0].score):
                break
            if not any(_repeats(term, other) for other in shown):
                shown.append(term)
        return shown

    def new_label(self, topic: int, taken: list[str]) -> tuple[str, list[int]]:
        """The best term, and a second if that is short; neither repeats a sibling's label."""
        terms, used = self.key_terms[topic], frozenset().union(*map(_stems, taken))
        free = [term for term in terms if not term.stems & used]
        free = free or [term for term in terms if term.text not in taken] or terms
        parts = [_lengthened(free[0], free)]
        others = [term for term in free if not term.stems & parts[0].stems]
        partner = next((t for t in others if t.comments >= min(free[0].comments, 2)), None)
        if partner and partner.score >= _PARTNER_SCORE * free[0].score:
            parts += [t for t in (_lengthened(partner, others), partner) if _fits(parts[0], t)][:1]
        ids = self._discussion.terms[[part.column for part in parts]].tolist()
        return _JOINER.join(part.text for part in parts), ids

    def still_fits(self, topic: int, label: str, ids: list[int]) -> bool:
        """Whether the topic's comments still spell out a label, and it still sets them apart."""
        terms = np.array(ids, np.uint64)
        columns = np.flatnonzero(self._discussion.among(terms))
        scores = self._scores[topic]
        if len(columns) == 0 or scores[columns].max() < _KEPT_SCORE * scores.max():
            return False
        mentions = self._discussion.mentions[self._mention_topic == topic]
        spellings = [set(self._spelled(mentions[mentions["term"] == term])) for term in terms]
        return label in map(_JOINER.join, product(*spellings))

    def _candidates(self, topic: int) -> list[KeyTerm]:
        discussion, scores = self._discussion, self._scores[topic]
        own = np.flatnonzero((scores > 0) & (self._scores.argmax(axis=0) == topic))
        if len(own) == 0:
            own = np.flatnonzero(scores)
        best = own[np.argsort(-scores[own], kind="stable")[:_CANDIDATES]]
        wanted = np.zeros(len(scores), bool)
        wanted[best] = True
        found = np.flatnonzero(wanted[discussion.mention_column] & (self._mention_topic == topic))
        found = found[np.argsort(discussion.mention_column[found], kind="stable")]
        columns = discussion.mention_column[found]
        voting = np.arange(len(found)) - np.searchsorted(columns, columns) < _SPELLINGS
        spellings: dict[int, list[str]] = {column: [] for column in best.tolist()}
        spelled = self._spelled(discussion.mentions[found[voting]])
        for column, text in zip(columns[voting].tolist(), spelled, strict=True):
            spellings[column].append(text)
        facts = (discussion.kinds[best] == Kind.ENTITY, self._counts[topic, best], scores[best])
        terms = []
        for (column, texts), entity, count, score in zip(
            spellings.items(), *(values.tolist() for values in facts), strict=True
        ):
            # Of equally common spellings, the one with the fewest capitals.
            text = max(sorted(texts, reverse=True), key=texts.count)
            score *= _wording_weight(text, entity, discussion.thread.lang)
            is_author = text.lower() in self._authors and not text.islower()
            if is_author and not discussion.in_article[column]:
                score *= _LAST_RESORT
            terms.append(KeyTerm(column, text, _stems(text), entity, count, score))
        return terms

    def _spelled(self, mentions: Array) -> Iterator[str]:
        comments = self._discussion.thread.comments
        for owner, _, _, start, length in mentions.tolist():
            text, end = comments[owner].text, start + length
            if text[start - 1] == "-" or text[end : end + 1] == "-":
                start, end = _compound(text, start, end)
            yield " ".join(text[start:end].split())

    def _weigh_by_meaning(self, centres: Array) -> None:
        """Counts are too few in a small topic to tell its subject from a word used in passing."""
        table = get_table(self._discussion.thread.lang)
        if table is None or centres.shape[1] != table.vectors.shape[1]:
            return
        terms = list(chain.from_iterable(self.key_terms))
        topic = np.repeat(np.arange(len(self.key_terms)), list(map(len, self.key_terms)))
        vectors = table.pieces.counts([term.text.lower() for term in terms]) @ table.vectors
        # The table gives the words that say little short vectors, and they are left short.
        lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1)
        fits = np.einsum("ij,ij->i", vectors, centres[topic]) / lengths
        for term, fit in zip(terms, fits.tolist(), strict=True):
            term.score *= max(fit, 0) + 0.1


def _contrast(
    discussion: Discussion, labels: Array, weights: Array, topics: int
) -> tuple[Array, Array]:
    """For each topic and term: its comments with the term, and how far that sets it apart."""
    width = len(discussion.terms)
    cells = (labels[discussion.cell_row] + 1) * width + discussion.cell_column
    counts, mass = (
        np.bincount(cells, values, (topics + 1) * width).reshape(-1, width)[1:]
        for values in (None, weights[discussion.cell_row])
    )
    sizes = np.bincount(labels + 1, weights, topics + 1)[1:, None]
    inside = mass / np.maximum(sizes, 1e-9)
    outside = (mass.sum(axis=0) - mass) / np.maximum(sizes.sum() - sizes, 1e-9)
    lift = np.log((inside + _RARE) / (outside + _RARE))
    once = np.where(discussion.kinds == Kind.PHRASE, _SINGLE_USE / 2, _SINGLE_USE)
    return counts, inside * np.maximum(lift, 0.01) ** 1.5 * np.where(counts > 1, 1, once)


def _addressees(discussion: Discussion) -> Array:
    """Which terms mostly open a comment as the name of the person that it answers."""
    opening = np.flatnonzero(discussion.mentions["start"] <= len("@ "))
    columns, addresses = discussion.mention_column[opening], []
    entities = (discussion.kinds[columns] == Kind.ENTITY).tolist()
    for (owner, _, _, start, length), entity in zip(
        discussion.mentions[opening].tolist(), entities, strict=True
    ):
        comment = discussion.thread.comments[owner]
        set_off = comment.text.startswith((",", ":"), start + length)
        addresses.append(
            comment.text[0] == "@" or (bool(comment.parent_id) and (entity or set_off))
        )
    uses = np.bincount(discussion.mention_column)
    return np.bincount(columns, addresses, len(uses)) > uses / 2


def _wording_weight(text: str, entity: bool, lang: str) -> float:
    if text.isalpha():
        return 1
    words = text.lower().split()
    if len(text) > _LABEL_CHARACTERS or _FRAGMENT.search(text) or words[-1] in EVERYWHERE.split():
        return _LAST_RESORT
    if any(is_insult(word, lang) for word in words):
        return _LAST_RESORT
    fillers = 0 if entity else sum(is_filler(word, lang) for word in words)
    return (1, 0.5, _LAST_RESORT)[min(fillers, 2)]


def _compound(text: str, start: int, end: int) -> Range:
    """Half of "mouth-breathers" is no word that its writer used."""
    before = _HYPHENED.match(text[max(start - _LABEL_CHARACTERS, 0) : start][::-1])
    after = _HYPHENED.match(text, end)
    return start - (before.end() if before else 0), after.end() if after else end


def _repeats(term: KeyTerm, better: KeyTerm) -> bool:
    shared = len(term.stems & better.stems)
    return shared == len(term.stems) or shared >= min(term.comments, 2)


def _lengthened(term: KeyTerm, terms: list[KeyTerm]) -> KeyTerm:
    """A phrase that many of a word's mentions are part of says more than the word."""
    needed = max(2, _LONGER_SHARE * term.comments)
    longer = (t for t in terms if t.stems > term.stems and t.comments >= needed)
    return next((t for t in longer if t.score >= _LONGER_SCORE * term.score), term)


def _fits(one: KeyTerm, other: KeyTerm) -> bool:
    label = f"{one.text} {other.text}"
    return len(label.split()) <= _LABEL_WORDS and len(label) <= _LABEL_CHARACTERS


def _stems(text: str) -> frozenset[str]:
    words = text.lower().replace("-", " ").split()
    return frozenset([word.rstrip("es")[:_STEM] for word in words if word != "&"])
