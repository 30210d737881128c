"""`comment_linker`: which sentences of the article each comment answers."""

from .component import CommentLinker

__all__ = ["CommentLinker"]
