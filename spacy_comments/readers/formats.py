"""Recognising a file's format from its content, and handing it to that format's reader."""

import io
import re
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from ..records import Thread
from . import documents, native, table
from .columns import COMMENT_COLUMNS, find_columns
from .context import BadInput, Context
from .files import open_text, plain_name, wrong_encoding
from .json_values import json_values
from .platforms import (
    convokit,
    coral,
    disqus,
    guardian,
    hackernews,
    nyt,
    reddit,
    wordpress,
    youtube,
)
from .rows import WORKBOOK_MAGIC, csv_rows, sheets, starts_like_a_table
from .sampling import sample
from .xml_elements import xml_elements

Parts = Iterator[tuple[Context, Thread]]

_XML: dict[str, ModuleType] = {"disqus": disqus, "wordpress": wordpress}
_PLATFORMS: dict[str, ModuleType] = {
    "youtube": youtube,
    "guardian": guardian,
    "hackernews": hackernews,
    "reddit": reddit,
    "convokit": convokit,
    "coral": coral,
    "nyt": nyt,
}
_RECORDS: dict[str, ModuleType] = {"jsonl": native, "table": table, **_PLATFORMS}
FORMATS = tuple(sorted([*_XML, *_RECORDS]))

_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
_LINES_SUFFIXES = (".jsonl", ".ndjson")
_DOCUMENT_SUFFIXES = documents.TEXT_SUFFIXES + documents.MARKDOWN_SUFFIXES + documents.HTML_SUFFIXES
_OTHER_SUFFIXES = ("", ".json", ".xml", ".wxr", ".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = _DELIMITED_SUFFIXES + _LINES_SUFFIXES + _DOCUMENT_SUFFIXES + _OTHER_SUFFIXES

_JSON_START = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|$)')
_XML_ROOT = re.compile(r"<(?:\w+:)?([A-Za-z]\w*)")
_XML_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_WRAPPERS = (
    "comments",
    "data",
    "items",
    "results",
    "hits",
    "rows",
    "records",
    "articles",
    "threads",
)


def file_parts(stream: io.BufferedReader, name: str, context: Context) -> Parts:
    """The pieces of threads in a file. `name` is its id, should it be a single article."""
    assert context.path
    suffix = plain_name(context.path).suffix.lower()
    magic = stream.peek(4096)[:8192]
    # Only ASCII marks are looked for, so this does for any encoding.
    start = magic.replace(b"\0", b"").decode("ascii", "ignore").strip()
    root = _XML_ROOT.search(_XML_COMMENT.sub("", start)) if start.startswith("<") else None
    xml = next((format for format, reader in _XML.items() if root and root[1] == reader.ROOT), None)
    forced = _forced(context)
    is_json = bool(_JSON_START.match(start)) or suffix in (".json", *_LINES_SUFFIXES)
    if not magic:
        context.counts.note("empty files")
    elif magic.startswith(WORKBOOK_MAGIC):
        for sheet, rows in sheets(stream, context):
            sheet.flat = True
            yield from record_parts(rows, sheet)
    elif format := (forced if forced in _XML else None if forced else xml):
        reader = _XML[format]
        if xml not in (format, None) or not start.startswith("<"):
            raise BadInput("wrong format", f"this is not {format} XML")
        yield from _parts(
            format, reader.threads(xml_elements(stream, reader.TAGS, context), context), context
        )
    elif not forced and (suffix in documents.HTML_SUFFIXES or (root and root[1].lower() == "html")):
        yield from _document(documents.read_page(stream, name, context), context)
    elif not forced and suffix in documents.MARKDOWN_SUFFIXES:
        yield from _document(documents.read_markdown(stream, name, context), context)
    elif start.startswith("<?xml") or suffix in (".xml", ".wxr"):
        raise BadInput("unknown format", "the XML that can be read is Disqus's and WordPress's")
    elif is_json and suffix not in _DELIMITED_SUFFIXES:
        if b"\0" in magic[:4] and not re.search("16|32", context.options.encoding):
            raise wrong_encoding(context)
        values = json_values(open_text(stream, context), context)
        yield from record_parts(
            values,
            context,
            in_lines=suffix in _LINES_SUFFIXES or (start[:1] == "{" and suffix != ".json"),
        )
    elif (
        magic.startswith(b"%PDF")
        or magic[257:262] == b"ustar"
        or magic.startswith((b"PAR1", b"SQLite"))
    ):
        raise BadInput(
            "unknown format", f"the formats are {', '.join(FORMATS)}; unpack any archive first"
        )
    elif (
        not forced
        and suffix in ("", *documents.TEXT_SUFFIXES)
        and (suffix or context.articles_only)
        and not starts_like_a_table(start, context)
    ):
        yield from _document(documents.read_text(stream, name, context), context)
    else:
        context.flat = True
        yield from record_parts(csv_rows(open_text(stream, context), context), context)


def record_parts(records: Iterable[Any], context: Context, in_lines: bool = False) -> Parts:
    """The pieces of threads in JSON values or a table's rows."""
    first, records = sample(records, context, 1)
    if first and not _platform(first[0]) and (key := _wrapper(first[0], in_lines)):
        pages = context.each(records, lambda page: list(page[key]))
        records = (record for page in pages for record in page)
    first, records = sample(
        records, context, enough=lambda record: _platform(record) or _has_comments(record)
    )
    if first:
        format = _forced(context) or _recognise(first, in_lines, context)
        if format not in _RECORDS:
            raise BadInput("wrong format", f"this is not {format} XML")
        yield from _parts(format, _RECORDS[format].threads(records, context), context)


def _forced(context: Context) -> str | None:
    return None if context.articles_only else context.options.format


def _recognise(records: list[Any], in_lines: bool, context: Context) -> str:
    if format := _platform(records[-1]):
        return format
    if _has_comments(records[-1]):
        return "jsonl"
    if not in_lines:
        return "table"
    # JSON Lines of articles that have no comments, or of comments?
    names = {name for record in records if isinstance(record, dict) for name in record}
    found = find_columns(sorted(names), COMMENT_COLUMNS, context)
    if context.options.columns.keys() & found.keys() or found.get("text", "text") != "text":
        return "table"
    if names <= set(Thread.__struct_fields__) and ("id" in names or not names):
        return "jsonl"
    of_comments = found.keys() & {"article_id", "parent_id"} or found.get("id") != "id"
    return "jsonl" if names & {"title", "published"} and not of_comments else "table"


def _platform(record: Any) -> str | None:
    if not isinstance(record, dict):
        return None
    # Our own lines may carry any further key; yt-dlp's are the only others with `comments`.
    candidates = ["youtube"] if _has_comments(record) else _PLATFORMS
    return next((format for format in candidates if _PLATFORMS[format].matches(record)), None)


def _has_comments(record: Any) -> bool:
    return isinstance(record, dict) and isinstance(record.get("comments"), list)


def _wrapper(record: Any, in_lines: bool) -> str | None:
    """The key under which an API's answer holds its records."""
    if not isinstance(record, dict) or not record.keys().isdisjoint({"id", "text", "title"}):
        return None
    keys = _WRAPPERS[1:] if in_lines else _WRAPPERS
    return next((key for key in keys if isinstance(record.get(key), list)), None)


def _document(article: Thread, context: Context) -> Parts:
    context.articles_only = context.unnamed = True
    return _parts("document", [article], context)


def _parts(format: str, threads: Iterable[Thread], context: Context) -> Parts:
    context.format = format
    context.counts.formats[format] = context.counts.formats.get(format, 0) + 1
    for thread in threads:
        yield context, thread
