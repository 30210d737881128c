"""All that the index needs of one article and its topics."""

import zlib
from typing import Self

import msgspec
import numpy as np

from ... import weights
from ...arrays import Array, unit_rows
from ...components.layout import ARTICLE, SEPARATOR
from ...components.terms import Kind
from ...errors import CommentsError
from ...records import AnalyzedThread
from ..features import Features
from .duplicates import addresses_in, signature

# The rows of a profile's tables. Each topic has one more, from FIRST_TOPIC on.
TEXT, TITLE, DISCUSSION, FIRST_TOPIC = range(4)
_MOST_TERMS = 400  # of a row


class Profile(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """It depends on no other article, so it can be stored beside its own."""

    id: str
    title: str | None
    url: str | None
    published: str | None
    lang: str
    comments: int
    topics: tuple[int, ...]
    sizes: tuple[int, ...]  # of the topics
    signature: bytes
    packed_posted: bytes
    packed_terms: bytes
    packed_kinds: bytes
    packed_counts: bytes
    packed_vectors: bytes
    packed_spellings: bytes

    @classmethod
    def of(cls, thread: AnalyzedThread, features: Features) -> Self:
        topics = tuple(topic.id for topic in thread.topics)
        row_of: dict[int | None, int] = {
            topic: row for row, topic in enumerate(topics, FIRST_TOPIC)
        }
        comment_rows = np.array([row_of.get(c.topic, DISCUSSION) for c in thread.comments], int)
        rows = FIRST_TOPIC + len(topics)
        mentions = features.mentions.compress(features.mentions["kind"] <= Kind.PHRASE)
        terms, columns = np.unique(mentions["term"], return_inverse=True)
        counts = _counts(mentions, columns, comment_rows, len(thread.text), (rows, len(terms)))
        kinds = np.full(len(terms), Kind.OTHER, np.uint8)
        np.minimum.at(kinds, columns, mentions["kind"])
        kept = _worth_keeping(counts, kinds)
        counts = np.minimum(counts[:, kept], 2**16 - 1)
        in_article = features.mentions.compress(features.mentions["owner"] == ARTICLE)
        return cls(
            *(thread.id, thread.title, thread.url, thread.published, thread.lang),
            comments=sum(not comment.deleted for comment in thread.comments),
            topics=topics,
            sizes=tuple(np.bincount(comment_rows, minlength=rows)[FIRST_TOPIC:].tolist()),
            packed_posted=_posted(thread),
            signature=signature(in_article["term"][in_article["kind"] != Kind.PHRASE]),
            packed_terms=terms[kept].astype("<u8").tobytes(),
            packed_kinds=kinds[kept].tobytes(),
            packed_counts=counts.astype("u1" if counts.max(initial=0) < 256 else "<u2").tobytes(),
            packed_vectors=_vectors(features, comment_rows, rows).tobytes(),
            packed_spellings=_spellings(thread, mentions, columns, kept),
        )

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return msgspec.msgpack.decode(content, type=cls)

    def row_of(self, topic_id: int | None) -> int:
        if topic_id is None:
            return TEXT
        if topic_id not in self.topics:
            known = ", ".join(map(str, self.topics)) or "none"
            raise CommentsError(f"The article {self.id!r} has no topic {topic_id}; it has {known}.")
        return FIRST_TOPIC + self.topics.index(topic_id)

    @property
    def rows(self) -> int:
        return FIRST_TOPIC + len(self.topics)

    @property
    def terms(self) -> Array:
        """Term ids, ascending. The other tables' columns follow them."""
        return np.frombuffer(self.packed_terms, "<u8")

    @property
    def kinds(self) -> Array:
        return np.frombuffer(self.packed_kinds, np.uint8)

    @property
    def counts(self) -> Array:
        """Mentions in the text (title included) and the title; comments in the other rows."""
        shape = self.rows, len(self.packed_kinds)
        is_wide = len(self.packed_counts) > shape[0] * shape[1]
        return np.ndarray(shape, "<u2" if is_wide else "u1", self.packed_counts)

    @property
    def vectors(self) -> Array:
        """Embeddings, at no particular length. DISCUSSION's takes in the text; TITLE has none."""
        return np.frombuffer(self.packed_vectors, np.int8).reshape(self.rows, -1)

    @property
    def posted(self) -> list[tuple[int | None, str]]:
        """The topic and the address of each link in the comments."""
        return msgspec.msgpack.decode(self.packed_posted, type=list[tuple[int | None, str]])

    @property
    def spellings(self) -> list[str]:
        return zlib.decompress(self.packed_spellings).decode().split("\0")


def damped(counts: Array) -> Array:
    """1 + log of each count above 0."""
    return np.log(np.maximum(counts, 1), dtype=float) + (counts > 0)


def thread_weights(profile: Profile) -> Array:
    """An article and its comments as one document of length 1, with no idf."""
    text, title, discussion = damped(profile.counts[:FIRST_TOPIC])
    return unit_rows(text + discussion + 3 * (title > 0))


def _counts(
    mentions: Array, columns: Array, comment_rows: Array, text_end: int, shape: tuple[int, int]
) -> Array:
    rows, width = shape
    owners = mentions["owner"].astype(int)
    in_article = owners == ARTICLE
    said = np.sort(owners[~in_article] * width + columns[~in_article])
    comment, column = np.divmod(said[np.diff(said, prepend=-1) > 0], max(width, 1))
    cells = comment_rows[comment] * width + column
    counts = np.bincount(cells, minlength=rows * width).reshape(shape)
    counts[DISCUSSION] = counts.sum(axis=0)
    counts[TEXT] = np.bincount(columns[in_article], minlength=width)
    in_title = in_article & (mentions["start"] > text_end)
    counts[TITLE] = np.bincount(columns[in_title], minlength=width)
    return counts


def _worth_keeping(counts: Array, kinds: Array) -> Array:
    """The terms that are among some row's most frequent; names win ties, and phrases lose them."""
    # Phrases that occur once would be most of a collection's vocabulary, and are seldom shared.
    is_stray = (kinds == Kind.PHRASE) & (counts[:FIRST_TOPIC].sum(axis=0) < 2)
    kept = np.zeros(len(kinds), bool)
    for row in counts:
        present = np.flatnonzero(row * ~is_stray)
        if len(present) > _MOST_TERMS:
            order = np.argsort(kinds[present] - row[present] * len(Kind), kind="stable")
            present = present[order[:_MOST_TERMS]]
        kept[present] = True
    return np.flatnonzero(kept)


def _vectors(features: Features, comment_rows: Array, rows: int) -> Array:
    # Half-precision values add up exactly in double precision, whatever the comments' order.
    vectors = (np.arange(rows)[:, None] == comment_rows) @ features.vectors.astype(float)
    if vectors.size:
        comments = vectors.sum(axis=0)
        vectors[TEXT] = features.article_vector
        vectors[DISCUSSION] = unit_rows(vectors[TEXT]) + unit_rows(comments)
        vectors = weights.quantize(vectors)[0]
    return vectors.astype(np.int8)


def _spellings(thread: AnalyzedThread, mentions: Array, columns: Array, kept: Array) -> bytes:
    """Each term as the article first has it, or else the comment with the lowest id."""
    ids = [comment.id for comment in thread.comments]
    ranks = np.append(np.argsort(sorted(range(len(ids)), key=ids.__getitem__)), -1).astype(int)
    places = ranks[mentions["owner"]] * len(mentions) + np.arange(len(mentions))
    first = np.full(columns.max(initial=-1) + 1, np.iinfo(int).max)
    np.minimum.at(first, columns, places)
    chosen = mentions[first[kept] % max(len(mentions), 1)]
    texts = [*(c.text for c in thread.comments), f"{thread.text}{SEPARATOR}{thread.title}"]
    spans = zip(*(chosen[field].tolist() for field in ("owner", "start", "length")), strict=True)
    spelled = [texts[owner][at : at + size].replace("\0", " ") for owner, at, size in spans]
    return zlib.compress("\0".join(spelled).encode(errors="replace"), 1)


def _posted(thread: AnalyzedThread) -> bytes:
    links = {
        (comment.topic, address)
        for comment in thread.comments
        if "://" in comment.text
        for address in addresses_in(comment.text)
    }
    return msgspec.msgpack.encode(sorted(links, key=str))
