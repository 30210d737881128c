"""Errors whose message is meant for the user, so the command shows no traceback."""


class CommentsError(Exception):
    """A problem that the user can put right."""


class InputError(CommentsError, ValueError):
    """Bad input. The message names the file, line and cause wherever they are known."""


class MissingExtraError(CommentsError, ImportError):
    """A feature whose optional dependencies are not installed."""

    @classmethod
    def of(cls, extra: str) -> "MissingExtraError":
        return cls(
            f'This needs the "{extra}" extra. In a checkout of spacy_comments, run: '
            f'pip install ".[{extra}]"'
        )
