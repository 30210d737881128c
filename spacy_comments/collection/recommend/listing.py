"""Turn a query into a list that is fit for a site: filtered, free of copies, and explained."""

import numpy as np

from ...arrays import Array
from ...components.terms import Kind
from ...records import Recommendation
from .blend import BlendQuery
from .duplicates import Identity
from .profile import Profile
from .schemes import PaperQuery
from .settings import RecommendSettings
from .shelf import Shelf

Query = BlendQuery | PaperQuery

_FEWEST_CANDIDATES = 24  # that are scored exactly
_WIDER = (1, 5, 25)  # multiples of that, tried in turn while copies crowd out the rest
_WORTH_A_PRIOR = 16  # likewise a multiple: the rest are too far behind for their dates to matter
_TERMS_SHOWN = 4
_TERMS_WEIGHED = 10
# A name or a phrase tells a reader more than a word of the same weight does.
_CLARITY = np.ones(len(Kind))
_CLARITY[[Kind.ENTITY, Kind.PHRASE, Kind.ADJECTIVE]] = 1.2, 1.5, 0.5


class Listing:
    """Makes the lists of one source."""

    def __init__(
        self, shelf: Shelf, source: Profile, columns: Array, settings: RecommendSettings
    ) -> None:
        self._shelf, self._source, self._columns, self._settings = shelf, source, columns, settings
        self._identity = Identity.of(source)
        self._identities: dict[int, Identity] = {}
        self._spellings, self._clarity = source.spellings, _CLARITY[source.kinds]
        self._allowed = shelf.published_within(settings.since, settings.until)
        self._barred = [
            shelf.slots[id] for id in (source.id, *settings.exclude) if id in shelf.slots
        ]

    def items(self, query: Query) -> list[Recommendation]:
        wanted = max(_FEWEST_CANDIDATES, 3 * self._settings.count)
        for width in _WIDER:
            slots, is_all = self.candidates(query, width * wanted)
            if not slots:
                return []
            scores, shares = query.score(slots)
            chosen, copies = self._without_copies(slots, self._aged(np.array(slots), scores))
            if is_all or len(chosen) == self._settings.count or copies < len(slots) / 4:
                break
        if not self._settings.half_life:
            least = query.least_share * max(chosen.values(), default=0)
            chosen = {at: score for at, score in chosen.items() if score >= least}
        profiles = [self._shelf.profiles[slots[at]] for at in chosen]
        explanations = self._explanations(shares[list(chosen)])
        return [
            Recommendation(item.id, float(f"{score:.4g}"), query.name, item.title, item.url, terms)
            for item, score, terms in zip(profiles, chosen.values(), explanations, strict=True)
        ]

    def candidates(self, query: Query, wanted: int) -> tuple[list[int], bool]:
        """The slots that a rough score puts first, in order of id; and whether that is all."""
        shelf = self._shelf
        slots, rough = shelf.search(
            query.field, self._columns, query.weights, self._allowed, self._barred, wanted
        )
        near = self._best(slots, rough, _WORTH_A_PRIOR * wanted)
        best = near[self._best(slots[near], rough[near] * query.prior(slots[near]), wanted)]
        if self._settings.half_life:  # beside those, since the newest might all prove unfit
            best = np.union1d(best, self._best(slots, self._aged(slots, rough), wanted))
        in_order = sorted(slots[best].tolist(), key=lambda slot: shelf.profiles[slot].id)
        return in_order, len(slots) <= wanted

    def _best(self, slots: Array, scores: Array, count: int) -> Array:
        """The places of the highest scores. Ties do not depend on the slots' order."""
        if len(slots) <= count:
            return np.arange(len(slots))
        kept = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        if len(kept) > count:
            kept = kept[np.lexsort((self._shelf.keys[slots[kept]], -scores[kept]))[:count]]
        return kept

    def _aged(self, slots: Array, scores: Array) -> Array:
        """Age counts from the newest candidate, not the clock. No date counts as the oldest."""
        if not self._settings.half_life:
            return scores
        days = self._shelf.days[slots]
        known = days[(scores > 0) & ~np.isnan(days)]
        if not len(known):
            return scores
        ages = known.max() - np.nan_to_num(days, nan=known.min())
        return scores * 0.5 ** np.clip(ages / self._settings.half_life, 0, 900)

    def _without_copies(self, slots: list[int], scores: Array) -> tuple[dict[int, float], int]:
        """The best candidates' places and scores, and how many copies were passed over."""
        chosen: dict[int, float] = {}
        shown, copies = [self._identity], 0
        for at in np.argsort(-scores, kind="stable").tolist():
            if scores[at] <= 0 or len(chosen) == self._settings.count:
                break
            if slots[at] not in self._identities:
                self._identities[slots[at]] = Identity.of(self._shelf.profiles[slots[at]])
            identity = self._identities[slots[at]]
            if any(map(identity.is_copy_of, shown)):
                copies += 1
            else:
                shown.append(identity)
                chosen[at] = scores[at]
        return chosen, copies

    def _explanations(self, shares: Array) -> list[list[str]]:
        """For each item, the shared terms that count most, with no word twice."""
        shares = shares * self._clarity
        explanations = []
        for row in shares:
            shared = row.nonzero()[0]
            terms: list[str] = []
            used: set[str] = set()
            for term in shared[(-row[shared]).argsort(kind="stable")[:_TERMS_WEIGHED]].tolist():
                words = self._spellings[term].lower().split()
                if used.isdisjoint(words):
                    used.update(words)
                    terms.append(" ".join(self._spellings[term].split()))
                    if len(terms) == _TERMS_SHOWN:
                        break
            explanations.append(terms)
        return explanations
