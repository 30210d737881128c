"""Read participants' answers, and test which schemes they preferred."""

from collections.abc import Iterable
from itertools import combinations
from math import erfc, sqrt
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..collection.recommend import Preference
from ..errors import InputError
from .questions import Key

NONE_FITS = -1


class Answers(msgspec.Struct):
    """The file that the page saves."""

    study: str
    participant: str  # a random token
    saved: int  # milliseconds since 1970
    choices: dict[int, int]  # question to option, or to NONE_FITS


class Comparison(NamedTuple):
    """Counts the answers that chose one of two schemes' article and not the other's."""

    ahead: str
    behind: str
    wins: int
    losses: int

    @property
    def chi_squared(self) -> float:
        return (self.wins - self.losses) ** 2 / max(self.wins + self.losses, 1)

    @property
    def p_value(self) -> float:
        """One-sided, as in the paper: half the tail of chi-squared with one degree of freedom."""
        return erfc(sqrt(self.chi_squared / 2)) / 2


def read_answers(key: Key, paths: Iterable[Path]) -> list[Answers]:
    """Each participant's latest file, so that saving twice is not voting twice."""
    files = sorted((_read(key, path) for path in paths), key=lambda answers: answers.saved)
    return list({answers.participant: answers for answers in files}.values())


def _read(key: Key, path: Path) -> Answers:
    try:
        answers = msgspec.json.decode(path.read_bytes(), type=Answers)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: not a file of answers: {error}") from error
    if answers.study != key.study:
        raise InputError(f"{path}: these are answers to another study")
    for question, option in answers.choices.items():
        if not (
            0 <= question < len(key.questions)
            and NONE_FITS <= option < len(key.questions[question].options)
        ):
            raise InputError(f"{path}: the study has no option {option} for question {question}")
    return answers


def choices(key: Key, all_answers: Iterable[Answers]) -> list[Preference]:
    """One for each answer that chose an article."""
    chosen = [
        (key.questions[question], option)
        for answers in all_answers
        for question, option in answers.choices.items()
        if option != NONE_FITS
    ]
    return [Preference(q.article, q.topic, schemes=q.options[at].schemes) for q, at in chosen]


def compare(key: Key, chosen: list[Preference]) -> list[Comparison]:
    def wins(scheme: str, other: str) -> int:
        return sum(scheme in choice.schemes and other not in choice.schemes for choice in chosen)

    pairs = [
        (a, b) if wins(a, b) >= wins(b, a) else (b, a) for a, b in combinations(key.schemes, 2)
    ]
    return [Comparison(a, b, wins(a, b), wins(b, a)) for a, b in pairs]
