"""The index of articles and topics, and the questions that it answers."""

from collections.abc import Iterable, Iterator
from threading import RLock

from ...arrays import Array
from ...errors import CommentsError
from ...records import Recommendation
from ...weights import Weights
from .blend import BlendQuery
from .ensemble import cluster_features, load_ensemble, pick_scheme
from .listing import Listing, Query
from .profile import FIRST_TOPIC, TEXT, Profile
from .schemes import PaperQuery
from .settings import RecommendSettings
from .shelf import Shelf

_DEFAULTS = RecommendSettings()

Items = list[Recommendation]


class Index:
    """Its answers depend only on the profiles that it holds, not on how they got there.

    Threads may share it.
    """

    def __init__(self, profiles: Iterable[Profile] = ()) -> None:
        self._shelves: dict[str, Shelf] = {}
        self._langs: dict[str, str] = {}
        self._lock = RLock()
        for profile in profiles:
            self.put(profile)

    def __len__(self) -> int:
        return len(self._langs)

    def __contains__(self, id: str) -> bool:
        return id in self._langs

    def __iter__(self) -> Iterator[str]:
        with self._lock:
            return iter(sorted(self._langs))

    def put(self, profile: Profile) -> None:
        """Add an article, or replace the one with its id."""
        with self._lock:
            self.remove(profile.id)
            if profile.lang not in self._shelves:
                self._shelves[profile.lang] = Shelf()
            self._shelves[profile.lang].put(profile)
            self._langs[profile.id] = profile.lang

    def remove(self, id: str) -> None:
        with self._lock:
            if id in self._langs:
                lang = self._langs.pop(id)
                self._shelves[lang].remove(id)
                if self._shelves[lang].is_mostly_empty:
                    self._shelves[lang] = self._shelves[lang].compacted()

    def profile(self, id: str) -> Profile:
        with self._lock:
            if id not in self._langs:
                raise CommentsError(f"The collection has no article {id!r}.")
            shelf = self.shelf(self._langs[id])
            return shelf.profile(shelf.slots[id])

    def shelf(self, lang: str) -> Shelf:
        shelf = self._shelves.get(lang) or Shelf()
        shelf.settle()
        return shelf

    def for_article(self, id: str, settings: RecommendSettings = _DEFAULTS) -> Items:
        return self.for_profile(self.profile(id), settings)

    def for_topic(self, id: str, topic_id: int, settings: RecommendSettings = _DEFAULTS) -> Items:
        return self.for_profile(self.profile(id), settings, topic_id)

    def for_profile(
        self, profile: Profile, settings: RecommendSettings = _DEFAULTS, topic_id: int | None = None
    ) -> Items:
        """The list for an article that need not be in the index, or for one of its topics."""
        return self._lists(profile, [profile.row_of(topic_id)], settings, _ensemble(settings))[0]

    def for_all(
        self, settings: RecommendSettings = _DEFAULTS
    ) -> Iterator[tuple[str, Items, dict[int, Items]]]:
        """Every article's list and its topics' lists, in order of id."""
        ensemble = _ensemble(settings)
        for id in self:
            profile = self.profile(id)
            rows = [TEXT, *range(FIRST_TOPIC, profile.rows)]
            own, *lists = self._lists(profile, rows, settings, ensemble)
            yield id, own, dict(zip(profile.topics, lists, strict=True))

    def topic_features(self, id: str, topic_id: int) -> Array:
        """What the ensemble knows of a topic."""
        with self._lock:
            profile = self.profile(id)
            shelf = self.shelf(profile.lang)
            idf = shelf.clusters.idf(shelf.columns_of(profile))
            return cluster_features(profile, profile.row_of(topic_id), idf)

    def _lists(
        self, source: Profile, rows: list[int], settings: RecommendSettings, ensemble: Weights
    ) -> list[Items]:
        with self._lock:
            shelf = self.shelf(settings.lang or source.lang)
            if not shelf.slots:
                return [[] for _ in rows]
            columns = shelf.columns_of(source)

            def query_for(row: int) -> Query:
                scheme: str = settings.scheme
                if scheme == "default":
                    return BlendQuery(shelf, source, columns, row)
                if row == TEXT:  # the other schemes need a cluster
                    scheme = "AA"
                elif scheme == "ensemble":
                    features = cluster_features(source, row, shelf.clusters.idf(columns))
                    scheme = pick_scheme(ensemble, features)
                return PaperQuery(scheme, shelf, source, columns, row)

            listing = Listing(shelf, source, columns, settings)
            return [listing.items(query_for(row)) for row in rows]


def _ensemble(settings: RecommendSettings) -> Weights:
    return load_ensemble(settings.ensemble) if settings.scheme == "ensemble" else {}
