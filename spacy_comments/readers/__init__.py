"""Readers that turn exports, tables and in-memory data into checked threads."""

from .columns import FIELDS
from .context import ReadOptions
from .counts import Counts
from .formats import FORMATS
from .native import as_comment, as_thread
from .rows import read_rows
from .source import Source, read

__all__ = [
    "FIELDS",
    "FORMATS",
    "Counts",
    "ReadOptions",
    "Source",
    "as_comment",
    "as_thread",
    "read",
    "read_rows",
]
