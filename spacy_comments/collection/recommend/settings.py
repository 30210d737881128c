"""How recommendations are chosen and filtered."""

import math
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, get_args

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta
from msgspec import Struct

from ...errors import InputError

Scheme = Literal["default", "AA", "CA", "CCA", "ensemble"]
PAPER_SCHEMES: tuple[Scheme, ...] = ("AA", "CA", "CCA")
MAX_COUNT = 100
_DAY = relativedelta(hour=23, minute=59, second=59, microsecond=999_000)
# By a date's length: 2024, 2024-05, 20240531 and 2024-05-31.
_TO_END = {
    4: _DAY + relativedelta(month=12, day=31),
    7: _DAY + relativedelta(day=31),
    8: _DAY,
    10: _DAY,
}


class RecommendSettings(Struct, frozen=True, forbid_unknown_fields=True):
    scheme: Scheme = "default"
    count: int = 5
    since: str | None = None  # ISO 8601, both inclusive; either leaves out undated articles
    until: str | None = None
    lang: str | None = None  # of the articles to recommend; by default the source's own
    half_life: float | None = None  # days of age that halve a score
    exclude: tuple[str, ...] = ()
    ensemble: str | None = None  # a trained ensemble's file, in place of the shipped one

    def __post_init__(self) -> None:
        if self.scheme not in get_args(Scheme):
            raise InputError(
                f"The scheme {self.scheme!r} is none of {', '.join(get_args(Scheme))}."
            )
        if not 1 <= self.count <= MAX_COUNT:
            raise InputError(f"The count must be from 1 to {MAX_COUNT}, not {self.count}.")
        if self.half_life is not None and not self.half_life > 0:
            raise InputError(f"The half-life must be above 0 days, not {self.half_life}.")
        if isinstance(self.exclude, str):
            raise InputError("`exclude` takes several ids, not one string.")
        if self.ensemble and self.scheme != "ensemble":
            raise InputError('An ensemble\'s file needs the scheme "ensemble".')
        first, last = day_range(self.since, self.until)
        if first > last:
            raise InputError(f"The date range is empty: {self.since} is after {self.until}.")


def day_range(since: str | None, until: str | None) -> tuple[float, float]:
    """In days since 1970. A bound with no time of day covers its whole day, month or year."""
    first, last = -math.inf, math.inf
    if since:
        first = _days(_moment(since))
    if until:
        last = _days(_moment(until) + _TO_END.get(len(until), relativedelta()))
    return first, last


@lru_cache(maxsize=16)
def day_of(date: str | None) -> float:
    """Days since 1970; NaN for no date."""
    try:
        return _days(_moment(date or ""))
    except InputError:
        return math.nan


def _moment(date: str) -> datetime:
    try:
        return isoparse(date)
    except ValueError:
        raise InputError(f"{date!r} is not an ISO 8601 date, such as 2024-05-31.") from None


def _days(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 86_400
