"""Weight files: named arrays in `.npz` archives, never pickles."""

from collections.abc import Iterable, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np

Weights = dict[str, np.ndarray]

SHIPPED = Path(__file__).parent


@cache
def shipped(name: str) -> Weights | None:
    """The weights that the wheel holds under a name such as "en/tagger", if any."""
    path = SHIPPED / f"{name}.npz"
    return from_bytes(path.read_bytes()) if path.is_file() else None


def save(weights: Mapping[str, np.ndarray], name: str, folder: Path = SHIPPED) -> None:
    path = folder / f"{name}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_bytes(weights))
    shipped.cache_clear()


def to_bytes(weights: Mapping[str, np.ndarray]) -> bytes:
    # Not compressed: wheels and git compress anyway, and start-up is faster.
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **weights)
    return buffer.getvalue()


def from_bytes(content: bytes) -> Weights:
    with np.load(BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def pack_strings(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack_strings(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []


def quantize(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A table as bytes, with the scale of each row that restores it."""
    scales = np.maximum(np.abs(table).max(axis=-1, keepdims=True), 1e-12) / 127
    return np.round(table / scales).astype(np.int8), scales.astype(np.float32)
