"""Looking at the first records of a stream without using them up."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from .context import BadInput, Context

Item = TypeVar("Item")

SAMPLE_SIZE = 1000


def sample(
    items: Iterable[Item],
    context: Context,
    size: int = SAMPLE_SIZE,
    enough: Callable[[Item], object] = lambda _: False,
) -> tuple[list[Item], Iterator[Item]]:
    """The first items, and then all of them again, each at its own line of the input."""
    rest = iter(items)
    first: list[Item] = []
    lines: list[int] = []
    problem = None
    try:
        for item in islice(rest, size):
            first.append(item)
            lines.append(context.line)
            if enough(item):
                break
    except BadInput as error:
        if not first:
            raise
        problem = error  # what came before a cut is still good
    last_line = context.line

    def replay() -> Iterator[Item]:
        for context.line, item in zip(lines, first, strict=True):
            yield item
        context.line = last_line
        if problem:
            raise problem
        yield from rest

    return first, replay()
