"""The New York Times comment and article tables published on Kaggle."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...records import Thread
from .. import table
from ..context import Context
from ..sampling import sample
from ..values import cell_id
from .fields import make_article


def matches(record: dict[str, Any]) -> bool:
    if "commentBody" in record:
        return "commentID" in record and "articleID" in record
    return "headline" in record and (
        ("articleID" in record and "snippet" in record)
        or ("uniqueID" in record and "abstract" in record)
    )


def threads(records: Iterable[Any], context: Context) -> Iterator[Thread]:
    first, records = sample(records, context, 1)
    if first and "commentBody" not in first[0]:
        context.articles_only = True
        yield from context.each(records, _article)
        return
    for thread in table.comments(records, context):
        thread.id = f"nyt:{thread.id}"
        yield thread


def _article(row: Any) -> Thread:
    """These tables hold a summary of each article, and that stands in for its text."""
    return make_article(
        f"nyt:{cell_id(row.get('articleID') or row['uniqueID'])}",
        str(row.get("snippet") or row.get("abstract") or ""),
        title=None if row["headline"] == "Unknown" else row["headline"],
        url=row.get("webURL"),
        published=row.get("pubDate") or row.get("pub_date"),
    )
