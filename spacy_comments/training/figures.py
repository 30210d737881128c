"""Measured figures with bootstrap intervals, in tables of systems side by side."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from rich.console import Console
from rich.table import Table as RichTable

from ..arrays import Array

RESAMPLES = 400
_FEWEST_GROUPS = 20  # with fewer, resampling whole groups says little


@dataclass(frozen=True)
class Figure:
    value: float
    low: float | None = None  # of the 95% interval
    high: float | None = None

    def __str__(self) -> str:
        interval = f" ({self.low:.2f}–{self.high:.2f})" if self.low is not None else ""
        return f"{self.value:.3f}{interval}"


@dataclass
class Table:
    title: str
    rows: dict[str, dict[str, Figure]] = field(default_factory=dict)  # by system, then measure

    def show(self) -> None:
        measures = list(dict.fromkeys(name for row in self.rows.values() for name in row))
        table = RichTable("", *measures, title=self.title, title_justify="left", box=None)
        for system, row in self.rows.items():
            table.add_row(system, *(str(row.get(name, "")) for name in measures))
        Console(markup=False, highlight=False, width=150).print(table, "")


def measured(
    measure: Callable[[Array], float], items: Array, groups: Array | None = None
) -> Figure:
    """A measure of the items, with its interval from resampling their groups or themselves."""
    if groups is None or len(set(groups.tolist())) < _FEWEST_GROUPS:
        groups = np.arange(len(items))
    names, group = np.unique(groups, return_inverse=True)
    rng, rows = np.random.default_rng(0), np.arange(len(items))
    draws = rng.multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    values = [measure(items[np.repeat(rows, counts[group])]) for counts in draws]
    low, high = np.nanquantile(values, [0.025, 0.975]).tolist()
    return Figure(float(measure(items)), low, high)
