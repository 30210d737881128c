"""A collection with the links that its readers posted, to fit and measure recommendations on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from spacy.language import Language

from ..collection.annotate import annotate
from ..collection.recommend import Index, Profile
from ..collection.topics import TopicSettings, organize
from ..records import Thread


class Citation(NamedTuple):
    """A comment that linked to other articles of the collection."""

    comment: str
    topic: int | None
    cited: list[str]
    source: Profile
    source_without: Profile  # the same topics, with this comment taken out


@dataclass(frozen=True)
class CitedCollection:
    index: Index
    citations: list[Citation]
    texts: dict[str, str]  # each article's title and text, for the peer


def analyze_cited(
    nlp: Language, threads: Iterable[Thread], topics: TopicSettings | None = None
) -> CitedCollection:
    """Index the threads as `analyze` would, and gather their comments' `gold.cites`."""
    index, citations, texts = Index(), [], {}
    unneeded = [name for name in ("comment_linker", "comment_stance") if name in nlp.pipe_names]
    with nlp.select_pipes(disable=unneeded):
        for thread in threads:
            analyzed, features = annotate(nlp, thread)
            organize(analyzed, features, topics or TopicSettings())
            profile = Profile.of(analyzed, features)
            index.put(profile)
            texts[thread.id] = f"{thread.title or ''}\n{thread.text}"
            for row, comment in enumerate(thread.comments):
                if cited := (comment.gold or {}).get("cites"):
                    rest = np.delete(np.arange(len(thread.comments)), row)
                    others = replace(analyzed, comments=[analyzed.comments[at] for at in rest])
                    without = Profile.of(others, features.take(rest))
                    topic = analyzed.comments[row].topic
                    citations.append(Citation(comment.id, topic, cited, profile, without))
    return CitedCollection(index, citations, texts)
