"""The work on one thread. It is the same in this process, in a worker and on a cluster."""

import gc
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import msgspec
import numpy as np
from msgspec import Struct, structs
from threadpoolctl import ThreadpoolController

from ..errors import CommentsError
from ..pseudonyms import pseudonymize
from ..records import AnalyzedComment, AnalyzedThread, Comment, Thread
from .annotate import annotate
from .features import Features
from .merge import as_input, merged, needing_analysis, with_details
from .recommend import Profile
from .settings import Settings, fingerprint, pipeline_for
from .store import Row, Stage
from .topics import TopicState, organize

CONTEXT_COMMENTS = 24  # earlier comments that show the linker where the thread leans

_one_at_a_time = threading.Lock()  # a cluster's workers have threads, and a pipeline is shared
_decode_thread = msgspec.json.Decoder(Thread).decode
_decode_head = msgspec.json.Decoder(AnalyzedThread).decode
_decode_comments = msgspec.json.Decoder(list[AnalyzedComment]).decode


class Run(Struct, frozen=True):
    settings: Settings
    fingerprint: str
    replace: bool
    until: Stage
    pseudonym_key: bytes | None


class Job(Struct):
    given: bytes | None  # a Thread as JSON; None only brings the stored one up to date
    input_digest: str | None
    stored: Row | None
    erased: list[str]  # comments that must never come back


def run_jobs(run: Run, jobs: Sequence[Job]) -> list[Row]:
    if fingerprint(run.settings) != run.fingerprint:
        raise CommentsError("A worker has another release of spacy_comments, or other weights.")
    # One BLAS thread: processes share the cores, and sums round alike for any number of them.
    with _one_at_a_time, _thread_pools().limit(limits=1, user_api="blas"), _without_gc():
        return [_run_job(run, job) for job in jobs]


@contextmanager
def _without_gc() -> Iterator[None]:
    """A job's many short-lived records would set off full collections that find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


_thread_pools = cache(ThreadpoolController)


def decode_row(head: bytes, comments: bytes | None = None) -> AnalyzedThread:
    thread = _decode_head(head)
    if comments is not None:
        thread.comments = _decode_comments(comments)
    return thread


def _run_job(run: Run, job: Job) -> Row:
    row, previous, before = job.stored, None, None
    if row:
        previous = decode_row(row.head, row.comments)
        before = as_input(previous, row.lang)
    given = _decode_thread(job.given) if job.given else None
    if run.pseudonym_key:
        if row and before and not row.pseudonymous:
            before = pseudonymize(before, run.pseudonym_key)
        earlier = {comment.author for comment in before.comments} if before else set()
        given = given and pseudonymize(given, run.pseudonym_key, earlier)
    source = given or before
    assert source
    thread = merged(before, source, run.replace, set(job.erased))

    state, unplaced = None, set()
    lang = thread.lang or run.settings.lang
    current = row and (row.fingerprint, row.lang or run.settings.lang) == (run.fingerprint, lang)
    if current and row and previous and before:
        analyzed, features, fresh = _updated(run.settings, thread, before, previous, row.features)
        state = row.topic_state and msgspec.json.decode(row.topic_state, type=TopicState)
        unplaced = fresh.union(msgspec.json.decode(row.unplaced))
    else:
        analyzed, features = annotate(pipeline_for(run.settings, thread.lang), thread)
    if run.until >= Stage.CLUSTER:
        rows = np.flatnonzero([comment.id in unplaced for comment in analyzed.comments])
        state = organize(
            analyzed, features, run.settings.topics, state or None, rows if state else None
        )
        unplaced = set()
    return Row(
        id=thread.id,
        fingerprint=run.fingerprint,
        stage=min(run.until, Stage.INDEX).value,
        lang=thread.lang,
        pseudonymous=run.pseudonym_key is not None,
        input_digest=job.input_digest,
        head=msgspec.json.encode(structs.replace(analyzed, comments=[])),
        profile=Profile.of(analyzed, features).to_bytes() if run.until >= Stage.INDEX else None,
        topic_state=msgspec.json.encode(state) if state else None,
        unplaced=msgspec.json.encode(sorted(unplaced)),
        comments=msgspec.json.encode(analyzed.comments),
        features=features.to_bytes(),
    )


def _updated(
    settings: Settings, thread: Thread, before: Thread, previous: AnalyzedThread, packed: bytes
) -> tuple[AnalyzedThread, Features, set[str]]:
    """Analyse only what has changed. Also gives the ids that topics must place anew."""
    same_article = (thread.text, thread.title) == (before.text, before.title)
    all_ids = {comment.id for comment in thread.comments}
    stale = needing_analysis(before.comments, thread.comments) if same_article else all_ids
    comments, features = list(previous.comments), Features.from_bytes(packed)
    row_of = {comment.id: row for row, comment in enumerate(comments)}
    fresh = set()
    if stale or not same_article:
        part = structs.replace(thread, comments=_with_context(thread.comments, stale))
        analyzed, new_features = annotate(pipeline_for(settings, thread.lang), part)
        for row, comment in enumerate(analyzed.comments, len(comments)):
            if comment.id in stale:
                old = comments[row_of[comment.id]] if comment.id in row_of else None
                if old and (old.text, old.quotes) == (comment.text, comment.quotes):
                    comment.topic = old.topic
                else:
                    fresh.add(comment.id)
                row_of[comment.id] = row
        comments += analyzed.comments
        previous.other_language = analyzed.other_language
        features = features.extended(new_features)
    rows = [row_of[comment.id] for comment in thread.comments]
    updated = structs.replace(
        previous,
        **{name: getattr(thread, name) for name in ("text", "title", "url", "published", "meta")},
        comments=[
            with_details(comments[row], c) for row, c in zip(rows, thread.comments, strict=True)
        ],
    )
    return updated, features.take(np.array(rows, int)), fresh


def _with_context(comments: list[Comment], stale: set[str]) -> list[Comment]:
    """The stale comments, their parents, and a few others from all over the thread."""
    wanted = stale | {comment.parent_id for comment in comments if comment.id in stale}
    others = sorted(comment.id for comment in comments if comment.id not in wanted)
    wanted.update(others[:: max(1, len(others) // CONTEXT_COMMENTS)])
    return [comment for comment in comments if comment.id in wanted]
