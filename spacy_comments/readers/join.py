"""Giving each thread its article, where the two came in different inputs."""

from collections.abc import Iterator, Sequence

from ..records import Thread
from .context import Context
from .files import plain_name
from .merge import USER_FORMATS, Piece, merge, update_article
from .spool import Spool, temporary_database
from .urls import is_url, slug, url_key


def joined(threads: Spool, articles: Spool, contexts: Sequence[Context]) -> Iterator[Thread]:
    """Each complete thread, and then each article that nobody commented on."""
    if not len(articles):
        yield from (merge(pieces, contexts) for pieces in threads)
        return
    counts = contexts[0].counts
    database = temporary_database()
    database.executescript(
        "CREATE TABLE keys (key TEXT, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;"
        "CREATE TABLE used (id TEXT PRIMARY KEY) WITHOUT ROWID"
    )
    for pieces in articles:
        keys = {
            key for piece in pieces for key in _article_keys(piece.thread, contexts[piece.source])
        }
        rows = [(key, pieces[0].thread.id) for key in keys]
        database.executemany("INSERT INTO keys VALUES (?, ?)", rows)
    only: list[Piece] = next(iter(articles)) if len(articles) == len(threads) == 1 else []
    for pieces in threads:
        thread, context = merge(pieces, contexts), contexts[pieces[0].source]
        found = (
            database.execute("SELECT id FROM keys WHERE key = ?", (key,)).fetchall()
            for key in _thread_keys(thread, context)
        )
        ids = next(filter(None, found), [])
        if not ids and only and (context.unnamed or contexts[only[0].source].unnamed):
            ids = [(only[0].thread.id,)]  # one article and one discussion belong together
        database.executemany("INSERT OR IGNORE INTO used VALUES (?)", ids)
        for article in sorted(
            (merge(articles[id], contexts) for (id,) in ids), key=lambda article: len(article.text)
        ):
            update_article(thread, article)
        counts.note("discussions joined to their article", bool(ids))
        if thread.deleted:
            counts.note("comments of withdrawn articles, left out", len(thread.comments))
        yield Thread(thread.id, deleted=True) if thread.deleted else thread
    for pieces in articles:
        if not database.execute(
            "SELECT 1 FROM used WHERE id = ?", (pieces[0].thread.id,)
        ).fetchone():
            counts.note("articles that match no comments by id or URL, kept to be recommended")
            yield merge(pieces, contexts)
    database.close()


def _article_keys(article: Thread, context: Context) -> Iterator[str]:
    yield f"id {article.id}"
    yield from _url_keys(article)
    if context.format not in USER_FORMATS:
        yield from (f"own id {id}" for id in _own_ids(article))
    if context.unnamed:
        yield f"file {article.id.rpartition('/')[2].casefold()}"


def _thread_keys(thread: Thread, context: Context) -> Iterator[str]:
    """The surest first."""
    yield f"id {thread.id}"
    yield from _url_keys(thread)
    names = [thread.id]
    if context.format in USER_FORMATS:
        yield f"own id {thread.id}"
    else:
        names = _own_ids(thread)
        yield from (f"id {id}" for id in names)
    if context.unnamed and context.path:
        names.append(plain_name(context.path).stem)
    names += [slug(url) for url in (thread.url, thread.id) if url and "/" in url]
    yield from (f"file {name.casefold()}" for name in names)
    yield from (f"file {name.casefold().rpartition('.')[0]}" for name in names if "." in name)


def _own_ids(thread: Thread) -> list[str]:
    """The ids by which a platform itself knows a thread."""
    ids = [thread.id.partition(":")[2], thread.id.rpartition(":")[2]]
    if thread.id.startswith("reddit:"):
        ids.append(f"t3_{ids[0]}")
    if identifier := (thread.meta or {}).get("identifier"):
        ids.insert(0, str(identifier))
    return ids


def _url_keys(thread: Thread) -> Iterator[str]:
    if thread.url:
        yield f"url {url_key(thread.url)}"
    if is_url(thread.id):
        yield f"url {url_key(thread.id)}"
