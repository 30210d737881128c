"""Whatever was given as input, as streams of threads."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import Thread
from . import native
from .context import BadInput, Context, ReadOptions
from .dates import DATE_ORDERS
from .files import open_bytes, open_text
from .json_values import json_values, plain

Opened = Iterator[tuple[Context, Iterator[Thread]]]


def check_options(options: ReadOptions) -> None:
    if options.date_order not in (None, *DATE_ORDERS):
        raise InputError(f'--date-order must be dmy or mdy, not "{options.date_order}"')


def opened(inputs: Any, base: Context) -> Opened:
    """Each file, DataFrame or run of in-memory threads. Use up one before taking the next."""
    if isinstance(inputs, str | Mapping) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    for is_path, group in groupby(inputs, lambda item: isinstance(item, str | os.PathLike)):
        if is_path:
            for item in group:
                context = replace(base, name=str(item), path=Path(item), format="jsonl")
                yield context, _file(Path(item), context)
        else:
            context = replace(base, name="input", unit="thread", format="jsonl")
            yield context, native.threads(context.each(_numbered(group, context), plain), context)


def _numbered(items: Iterable[Any], context: Context) -> Iterator[Any]:
    for context.line, item in enumerate(items, 1):
        yield item


def _file(path: Path, context: Context) -> Iterator[Thread]:
    try:
        with open_bytes(path) as stream:
            yield from native.threads(json_values(open_text(stream, context), context), context)
    except BadInput as problem:
        context.refuse(problem)
