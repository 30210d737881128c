"""Pseudonyms in place of authors' names: in their fields, in `meta` and in mentions."""

import hmac
import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from .readers.values import words_of
from .records import Comment, Thread

_ABOUT_A_PERSON = re.compile(
    r"\b(?:author|autore|user|utente|speaker|commenter|poster|owner|account|member|customer|profile"
    r"|avatar|pic|picture|location|website|homepage|phone|handle|nick|nickname|login|by|uid)"
    r"(?:s|id|name|url)?\b|^(?:name|surname|nome|cognome)$"
    r"|\b(?:first|last|full|real|display|screen|parent|reply to) ?name\b"
)
_LONGEST_NAME = 64
# Where a name may start: after a sign that a name follows, or at a word such as "ann_92".
_NAME_START = re.compile(
    r"(?P<sign>(?<![A-Za-z0-9_])(?:@+|u/)|\buser\?id=|reddit\.com/user/)(?P<space> ?)"
    r"|\b(?=[^\W\d_]{1,64}[\d_])"
)
_PSEUDONYM = re.compile("reader-[0-9a-f]{12}")
_HANDLE = re.compile(r"\w+(?:[.-]\w+)*")
_WORD_END = re.compile(r"\w\b|[^\w\s]")

Edit = tuple[int, int, str]


def pseudonym(author: str, key: bytes) -> str:
    """The same for one author throughout a collection; without the key, names cannot be tried."""
    if _PSEUDONYM.fullmatch(author):  # results may be fed back in
        return author
    return "reader-" + hmac.digest(key, _folded(author).encode(), "sha256")[:6].hex()


def pseudonymize(thread: Thread, key: bytes, earlier: Container[str | None] = ()) -> Thread:
    """A copy with pseudonyms. Names that are simply written in a sentence stay.

    `earlier` holds the pseudonyms of the thread's stored authors, whose names are gone.
    """
    names = _Names(thread, key, earlier)
    return replace(
        thread,
        text=names.in_text(thread.text),
        title=thread.title and names.in_text(thread.title),
        meta=names.in_meta(thread.meta),
        comments=[names.in_comment(comment) for comment in thread.comments],
    )


def _folded(name: str) -> str:
    return name.strip().lstrip("@").casefold()


@lru_cache(maxsize=4096)
def _is_about_a_person(field: str) -> bool:
    return bool(_ABOUT_A_PERSON.search(words_of(field)))


class _Names:
    def __init__(self, thread: Thread, key: bytes, earlier: Container[str | None]) -> None:
        self.key, self.earlier = key, earlier
        authors = {comment.author for comment in thread.comments if comment.author}
        self.authors = {_folded(author): pseudonym(author, key) for author in authors}
        # A mention may use the account's name, or close up the spaces of the displayed one.
        self.known = {}
        for comment in thread.comments:
            if comment.author:
                author = _folded(comment.author)
                account = _folded(str((comment.meta or {}).get("username", author)))
                self.known[account] = self.known[author.replace(" ", "")] = self.authors[author]
        self.known |= self.authors

    def in_comment(self, comment: Comment) -> Comment:
        edits = list(self._edits(comment.text))
        return replace(
            comment,
            text=_edited(comment.text, edits),
            author=comment.author and self.authors[_folded(comment.author)],
            quoted=_moved(comment.quoted, edits),
            meta=self.in_meta(comment.meta),
        )

    def in_text(self, text: str) -> str:
        return _edited(text, list(self._edits(text)))

    def in_meta(self, value: Any, personal: bool = False) -> Any:
        if isinstance(value, dict):
            return {
                name: self.in_meta(item, personal or _is_about_a_person(name))
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [self.in_meta(item, personal) for item in value]
        if value in (None, "") or isinstance(value, bool):
            return value
        if personal or (
            isinstance(value, str) and not value.isdigit() and _folded(value) in self.authors
        ):
            return self._for(str(value))
        return self.in_text(value) if isinstance(value, str) else value

    def _for(self, name: str) -> str:
        return self.known.get(_folded(name)) or pseudonym(name, self.key)

    def _is_author(self, name: str) -> bool:
        known = name.casefold() in self.known
        return known or (bool(self.earlier) and pseudonym(name, self.key) in self.earlier)

    def _edits(self, text: str) -> Iterator[Edit]:
        done = 0
        for found in _NAME_START.finditer(text):
            start = found.end()
            if start < done:
                continue
            handle = _HANDLE.match(text, start, start + _LONGEST_NAME)
            ends = [end.end() for end in _WORD_END.finditer(text, start, start + _LONGEST_NAME)]
            end = next((end for end in reversed(ends) if self._is_author(text[start:end])), 0)
            # Any handle goes: its owner's comment may be deleted, or have come in another run.
            if handle and found["sign"] and not found["space"] and not handle[0].isdigit():
                end = max(end, handle.end())
            if end:
                done = end
                yield start, end, self._for(text[start:end])


def _edited(text: str, edits: list[Edit]) -> str:
    parts, done = [], 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def _moved(ranges: list[tuple[int, int]], edits: list[Edit]) -> list[tuple[int, int]]:
    """The ranges in the edited text. One that cuts through a name takes in all of its pseudonym."""
    if not ranges or not edits:
        return ranges
    starts, ends, _ = zip(*edits, strict=True)
    shifts = [0]
    for start, end, new in edits:
        shifts.append(shifts[-1] + len(new) - (end - start))
    moved = []
    for start, end in ranges:
        before, begun = bisect_right(ends, start), bisect_left(starts, end)
        start = min([start, *starts[before : before + 1]])
        end = max(end, ends[begun - 1]) if begun else end
        moved.append((start + shifts[before], end + shifts[begun]))
    return moved
