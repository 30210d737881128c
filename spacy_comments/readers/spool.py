"""A temporary database that groups pieces by thread, so that memory holds one thread at a time."""

import sqlite3
from collections.abc import Iterator

import msgspec

from .merge import Piece

_BUFFERED_COMMENTS = 10_000
_BUFFERED_CHARACTERS = 4_000_000
_decode = msgspec.json.Decoder(list[Piece]).decode


def temporary_database() -> sqlite3.Connection:
    """SQLite keeps it in a private file that vanishes however the process ends."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF")
    return database


class Spool:
    def __init__(self) -> None:
        self._database = temporary_database()
        self._database.executescript(
            "CREATE TABLE pieces (id TEXT, pieces BLOB); CREATE INDEX by_id ON pieces (id)"
        )
        self._buffer: dict[str, list[Piece]] = {}
        self._records = self._characters = 0

    def add(self, piece: Piece) -> None:
        self._buffer.setdefault(piece.thread.id, []).append(piece)
        self._records += len(piece.thread.comments) or 1
        self._characters += len(piece.thread.text)
        if self._records > _BUFFERED_COMMENTS or self._characters > _BUFFERED_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        rows = ((name, msgspec.json.encode(pieces)) for name, pieces in self._buffer.items())
        self._database.executemany("INSERT INTO pieces VALUES (?, ?)", rows)
        self._buffer.clear()
        self._records = self._characters = 0

    def __len__(self) -> int:
        self._flush()
        return self._database.execute("SELECT count(DISTINCT id) FROM pieces").fetchone()[0]

    def __iter__(self) -> Iterator[list[Piece]]:
        """Each thread's pieces, in the order in which the threads were first met."""
        self._flush()
        ids = self._database.execute("SELECT id FROM pieces GROUP BY id ORDER BY min(rowid)")
        return (self[name] for (name,) in ids)

    def __getitem__(self, name: str) -> list[Piece]:
        query = "SELECT pieces FROM pieces WHERE id = ? ORDER BY rowid"
        return [
            piece for (row,) in self._database.execute(query, (name,)) for piece in _decode(row)
        ]

    def close(self) -> None:
        self._database.close()
