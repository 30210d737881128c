"""How topics are to be found, and what one run leaves for the next."""

from typing import Literal

from msgspec import Struct

from ...errors import CommentsError

Method = Literal["default", "paper", "kmeans", "metis"]


class TopicSettings(Struct, frozen=True):
    method: Method = "default"
    max_topics: int = 5
    representatives: int = 3

    def __post_init__(self) -> None:
        if self.max_topics < 1:
            raise CommentsError(f"max_topics must be at least 1, not {self.max_topics}.")
        if self.representatives < 0:
            raise CommentsError(f"representatives must be at least 0, not {self.representatives}.")


class TopicState(Struct):
    """Stored beside a thread. It holds no users' text."""

    next_id: int = 0
    partitioned: int = 0  # live comments at the last partition
    changes: int = 0  # comments added or changed since then
    labels: dict[int, list[int]] = {}  # for each topic, the ids of its label's terms
