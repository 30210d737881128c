"""How recommendations are chosen and filtered."""

from datetime import UTC, datetime
from typing import Literal, get_args

from dateutil.parser import isoparse
from msgspec import Struct

from ...errors import InputError

Scheme = Literal["default", "AA", "CA", "CCA", "ensemble"]
PAPER_SCHEMES = ("AA", "CA", "CCA")
MAX_COUNT = 100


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
        first, last = self.days
        if first > last:
            raise InputError(f"The date range is empty: {self.since} is after {self.until}.")

    @property
    def days(self) -> tuple[float, float]:
        """The date range. A bound with no time of day covers its whole day, month or year."""
        from dateutil.relativedelta import relativedelta

        first, last = -float("inf"), float("inf")
        if self.since:
            first = _days(_moment(self.since))
        if self.until:
            unit = {4: "years", 7: "months", 8: "days", 10: "days"}.get(len(self.until))
            to_end = relativedelta(**{unit: 1, "microseconds": -1000} if unit else {})  # type: ignore[arg-type]
            last = _days(_moment(self.until) + to_end)
        return first, last


def day_of(date: str | None) -> float:
    """Days since 1970; NaN for no date."""
    try:
        return _days(_moment(date or ""))
    except InputError:
        return float("nan")


def _moment(date: str) -> datetime:
    try:
        return isoparse(date)
    except ValueError:
        raise InputError(f"{date!r} is not an ISO 8601 date, such as 2024-05-31.") from None


def _days(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 86_400
