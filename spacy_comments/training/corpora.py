"""The data folder that weights are built from, and the part of it that is never fitted on."""

import gzip
import random
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ..records import Thread

# The other sets are non-commercial, or kept whole for measuring.
ENGLISH_PAIR_SETS = ("debagreement", "arc", "iac", "rumoureval", "srq", "toxichat", "nixon_kennedy")
_DISTILLED_PAIR_SETS = ("debagreement", "arc", "iac", "srq", "toxichat")
_SAME_EVENT = {"yahoo-1": "yahoo-4"}  # so both fall on one side of the split


class Pair(msgspec.Struct):
    """A response and what it responds to."""

    target: str
    text: str
    label: str
    group: str | int
    score: float | None = None


def is_held_out(key: str | int) -> bool:
    """Whether an article or a group of pairs is in the quarter that only measures."""
    name = _SAME_EVENT.get(str(key), str(key))
    # The hash's lowest two bits hold out none of the Hacker News stories, so those use the next.
    is_story = len(name) == 8 and name.isdigit()
    return zlib.crc32(name.encode()) >> (2 * is_story) & 3 == 0


def load_threads(data: Path, name: str, held_out: bool | None = None) -> Iterator[Thread]:
    """The threads of `name.jsonl` or of the folder `name`; one side of the split, if given."""
    decoder = msgspec.json.Decoder(Thread)
    for path in sorted((data / name).glob("*.jsonl.gz")) or [data / f"{name}.jsonl"]:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for thread in map(decoder.decode, lines):
                if held_out in (None, is_held_out(thread.id)):
                    yield thread


def load_pairs(data: Path, name: str, held_out: bool | None = None) -> list[Pair]:
    content = (data / "stance" / f"{name}.jsonl").read_bytes()
    pairs = msgspec.json.Decoder(Pair).decode_lines(content)
    return [pair for pair in pairs if held_out in (None, is_held_out(pair.group))]


def unlabelled_texts(data: Path, lang: str) -> list[str]:
    """Distinct comments and article paragraphs to distil on, shuffled, none of them held out."""
    pools = {"en": "hn_mixed_topics", "it": "it_mixed_topics"}[lang]
    pair_sets = _DISTILLED_PAIR_SETS if lang == "en" else ()
    texts: set[str] = set()
    measured = {c.text for pool in load_threads(data, pools, True) for c in pool.comments}
    measured.update(
        t for pair in load_pairs(data, "hn_sentences") for t in (pair.target, pair.text)
    )
    for name in pair_sets:
        texts.update(t for pair in load_pairs(data, name, False) for t in (pair.target, pair.text))
        measured.update(pair.text for pair in load_pairs(data, name, True))
    for thread in load_threads(data, "hn" if lang == "en" else pools, False):
        texts.update(comment.text for comment in thread.comments[: 16 if lang == "en" else None])
        texts.update([line for line in thread.text.splitlines() if _is_prose(line)][:8])
    kept = sorted(_single_spaced(texts) - _single_spaced(measured) - {""})
    random.Random(0).shuffle(kept)
    return kept


def _is_prose(line: str) -> bool:
    return 120 < len(line) < 1200 and line[0].isupper() and line.rstrip().endswith(".")


def _single_spaced(texts: set[str]) -> set[str]:
    return {" ".join(text.split()) for text in texts}
