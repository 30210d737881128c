"""`analyze`: the whole job, from inputs to a collection's folder."""

import os
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import msgspec

from .collection.collection import Collection
from .collection.jobs import decode_row
from .collection.settings import Settings, checked_settings, pipeline_for
from .collection.store import Stage
from .collection.workers import open_workers
from .errors import CommentsError, InputError
from .outputs import THREADS_NAME, check_folder, publish
from .pipeline import PRESETS
from .progress import console, track
from .readers import Counts, ReadOptions, Source, read
from .records import AnalyzedThread, Thread
from .tables import COLUMNS, rows

if TYPE_CHECKING:
    import pandas

_COMMENTS_A_WORKER = 1500  # fewer do not repay starting a process
_COMMENTS_AN_ARTICLE = 20  # what an article's own text costs
_MOST_DEFAULT_WORKERS = 8


class Results(Sequence[AnalyzedThread]):
    """The whole collection as a run left it, in id order. It is read from disk as it is used."""

    def __init__(self, path: Path | None, counts: Counts) -> None:
        self.counts = counts
        # A private copy, since a later run may replace the file.
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        if path:
            with path.open("rb") as lines:
                for line in lines:
                    self._offsets.append(self._offsets[-1] + self._file.write(line))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, at: int) -> AnalyzedThread: ...
    @overload
    def __getitem__(self, at: slice) -> list[AnalyzedThread]: ...
    def __getitem__(self, at: int | slice) -> AnalyzedThread | list[AnalyzedThread]:
        if isinstance(at, slice):
            return [self[number] for number in range(len(self))[at]]
        self._file.seek(self._offsets[range(len(self))[at]])
        return decode_row(self._file.readline())

    def to_dataframe(self, table: str = "comments") -> "pandas.DataFrame":
        """One of the tables "comments", "links", "topics" and "recommendations"."""
        import pandas

        return pandas.DataFrame(list(rows(self, table)), columns=COLUMNS[table])


def analyze(paths_or_threads: Any, out: str | Path | None = None, **options: Any) -> Results:
    """Analyse files, folders, threads, dicts or DataFrames; `options` are those of `run`.

    With `out`, the results are merged into the collection there, and its files are written.
    """
    known = list(signature(run).parameters)[2:]
    if unknown := sorted(options.keys() - set(known)):
        raise TypeError(f"analyze() has no option {unknown[0]!r}. It has: {', '.join(known)}")
    with ExitStack() as stack:
        if out is None:
            out = stack.enter_context(tempfile.TemporaryDirectory())
            options |= {"no_report": True}
        counts = run(paths_or_threads, Path(out), **options)
        written = _stage(options.get("until", "report")) >= Stage.RECOMMEND
        return Results(Path(out, THREADS_NAME) if written else None, counts)


def run(
    inputs: Any,
    out: Path,
    *,
    lang: str | None = None,
    model: str | Path = "default",
    articles: Any = None,
    link_threshold: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    no_report: bool = False,
    no_recommend: bool = False,
    skip_bad: bool = False,
    replace: bool = False,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    date_order: str | None = None,
    max_topics: int = 5,
    representatives: int = 3,
    topic_method: str | None = None,
    scheme: str | None = None,
    recommendations: int = 5,
    half_life: float | None = None,
    ensemble: str | Path | None = None,
    pseudonyms: bool = False,
    csv: bool = False,
    docbin: bool = False,
    until: str = "report",
) -> Counts:
    """The `analyze` command, whose help explains each option. Nothing is written on bad input."""
    paper, stage = model == "paper", _stage(until)
    recommend = {
        "scheme": scheme or ("CA" if paper else "default"),
        "count": recommendations,
        "half_life": half_life,
        "ensemble": ensemble and str(Path(ensemble).resolve()),
    }
    topics = {
        "method": topic_method or ("paper" if paper else "default"),
        "max_topics": max_topics,
        "representatives": representatives,
    }
    settings = checked_settings(
        lang=lang,
        model=model,
        link_threshold=link_threshold,
        topics=topics,
        recommend=None if no_recommend else recommend,
        pseudonyms=pseudonyms,
        report=not no_report,
        csv=csv,
        docbin=docbin,
    )
    if workers is not None and workers < 1:
        raise InputError(f"--workers must be at least 1, not {workers}.")
    check_folder(out, settings)
    if not isinstance(articles, list | tuple):
        articles = [] if articles is None else [articles]
    reading = ReadOptions(format, articles, columns or {}, skip_bad, encoding, date_order)
    with read(inputs, reading) as source:
        threads = _in_known_languages(source, settings, skip_bad)
        if replace and source.counts.skipped:
            raise InputError(
                "--replace would erase the stored comments that --skip-bad skipped, so mend the "
                "input or leave out one of the two.\n" + "\n".join(source.counts.lines())
            )
        size = source.counts.comments + _COMMENTS_AN_ARTICLE * len(source)
        count = workers or min(_default_workers(settings, size), len(source))
        with (
            open_workers(count, scheduler) as mapper,
            Collection(out, create=True) as collection,
            collection.writing(),
        ):
            collection.configure(settings)
            collection.update(track(threads, "Analysing", len(source)), replace, stage, mapper)
            collection.store.set_meta("counts", msgspec.json.encode(source.counts))
            publish(collection, stage)
        return source.counts


def resume(out: Path, until: str = "report", workers: int | None = None) -> None:
    """Take a collection through its remaining stages, with the settings that it was begun with."""
    stage = _stage(until)
    with Collection(out) as collection:
        count = workers or _default_workers(collection.settings, 50 * len(collection.ids()))
    with open_workers(count) as mapper, Collection(out) as collection, collection.writing():
        collection.update(until=stage, workers=mapper)
        publish(collection, stage)


def _stage(name: str) -> Stage:
    if name.upper() not in Stage.__members__:
        raise InputError(f"--until must be one of {', '.join(Stage.__members__).lower()}.")
    return Stage[name.upper()]


def _in_known_languages(source: Source, settings: Settings, skip_bad: bool) -> Iterator[Thread]:
    """Loads the pipelines now: before anything is written, and for forked workers to share."""
    unusable = set()
    for lang, articles in source.languages.items():
        try:
            nlp = pipeline_for(settings, lang)
        except CommentsError as error:
            if not skip_bad:
                raise InputError(f"Article {articles[0]!r}: {error}") from error
            unusable.add(lang)
            for article in articles:
                source.counts.skip(
                    "articles in a language without a tokenizer", f"{article}: {lang}"
                )
        else:
            if settings.model not in PRESETS and nlp.meta["name"] == "comments_default":
                console.print(
                    f"Threads in {nlp.lang!r} get the default pipeline for that language."
                )
    return (thread for thread in source if thread.lang not in unusable)


def _default_workers(settings: Settings, comments: int) -> int:
    if settings.model == "trf":  # torch uses every core, or the GPU, from one process
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, _MOST_DEFAULT_WORKERS, comments // _COMMENTS_A_WORKER))
