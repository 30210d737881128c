"""The index of articles and topics, and the lists that it answers with."""

from collections.abc import Iterable, Iterator
from threading import RLock

import numpy as np

from ...errors import CommentsError
from ...records import Recommendation
from .duplicates import address, are_copies, sample_of
from .profile import FIRST_TOPIC, TEXT, Profile
from .schemes import PaperQuery
from .settings import RecommendSettings
from .shelf import Shelf

_DEFAULTS = RecommendSettings()
Lists = tuple[str, list[Recommendation], dict[int, list[Recommendation]]]


class Index:
    """Its answers depend only on the profiles that it holds, not on how they got there."""

    def __init__(self, profiles: Iterable[Profile] = ()) -> None:
        self._shelves: dict[str, Shelf] = {}
        self._langs: dict[str, str] = {}
        self._lock = RLock()
        for profile in profiles:
            self.put(profile)

    def __len__(self) -> int:
        return len(self._langs)

    def put(self, profile: Profile) -> None:
        with self._lock:
            self.remove(profile.id)
            self._langs[profile.id] = profile.lang
            self._shelves.setdefault(profile.lang, Shelf()).put(profile)

    def remove(self, id: str) -> None:
        with self._lock:
            if id in self._langs:
                self._shelves[self._langs.pop(id)].remove(id)

    def profile(self, id: str) -> Profile:
        with self._lock:
            if id not in self._langs:
                raise CommentsError(f"The collection has no article {id!r}.")
            shelf = self._shelves[self._langs[id]]
            shelf.settle()
            return shelf.profile(shelf.slots[id])

    def for_article(self, id: str, settings: RecommendSettings = _DEFAULTS) -> list[Recommendation]:
        return self._list(self.profile(id), TEXT, settings)

    def for_topic(
        self, id: str, topic_id: int, settings: RecommendSettings = _DEFAULTS
    ) -> list[Recommendation]:
        profile = self.profile(id)
        if topic_id not in profile.topics:
            raise CommentsError(f"The article {id!r} has no topic {topic_id}.")
        return self._list(profile, FIRST_TOPIC + profile.topics.index(topic_id), settings)

    def for_profile(
        self, profile: Profile, settings: RecommendSettings = _DEFAULTS
    ) -> list[Recommendation]:
        return self._list(profile, TEXT, settings)

    def for_all(self, settings: RecommendSettings = _DEFAULTS) -> Iterator[Lists]:
        for id in sorted(self._langs):
            topics = {t: self.for_topic(id, t, settings) for t in self.profile(id).topics}
            yield id, self.for_article(id, settings), topics

    def _list(self, source: Profile, row: int, settings: RecommendSettings) -> list[Recommendation]:
        with self._lock:
            shelf = self._shelves.get(settings.lang or source.lang)
            if shelf is None:
                return []
            shelf.settle()
            columns = shelf.vocabulary.columns(source.terms)
            name = settings.scheme if settings.scheme in ("AA", "CCA") else "CA"
            query = PaperQuery("AA" if row == TEXT else name, shelf, source, columns, row)
            slots, rough = shelf.search(query.field, columns, query.weights)
            if settings.since or settings.until:
                first, last = settings.days
                rough = rough * ((first <= shelf.days[slots]) & (shelf.days[slots] <= last))
            best = np.argsort(-rough)[: 6 * settings.count]
            candidates = slots[best[rough[best] > 0]].tolist()
            if not candidates:
                return []
            scores, shares = query.score(candidates)
            found = [shelf.profiles[slot] for slot in candidates]
        shown, items, spellings = [source], [], source.spellings
        for at in sorted(range(len(found)), key=lambda at: (-scores[at], found[at].id)):
            item = found[at]
            if item.id in settings.exclude or any(_same(item, other) for other in shown):
                continue
            shown.append(item)
            terms = [spellings[t] for t in np.argsort(-shares[at])[:3] if shares[at, t] > 0]
            score = round(float(scores[at]), 4)
            items.append(Recommendation(item.id, score, query.name, item.title, item.url, terms))
            if len(items) == settings.count:
                break
        return items


def _same(first: Profile, second: Profile) -> bool:
    return (
        first.id == second.id
        or bool(first.url and second.url and address(first.url) == address(second.url))
        or are_copies(sample_of(first.signature), sample_of(second.signature))
    )
