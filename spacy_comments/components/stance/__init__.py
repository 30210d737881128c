"""Whether a comment agrees with the sentences that it links to, and with its parent."""

from .component import CommentStance

__all__ = ["CommentStance"]
