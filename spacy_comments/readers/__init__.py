"""Readers that turn exports, tables and in-memory data into checked threads."""

from .context import ReadOptions
from .counts import Counts
from .native import as_comment, as_thread
from .source import Source, read

__all__ = ["Counts", "ReadOptions", "Source", "as_comment", "as_thread", "read"]
