"""The `spacy-comments` command. Each subcommand imports what it needs only when it runs."""

import sqlite3
import sys

import typer

from ..errors import CommentsError
from ..progress import console
from .analyze import analyze, resume

app = typer.Typer(
    help="Find what reader comments answer, their stance, their topics, and what to read next.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (analyze, resume):
    app.command()(command)


def main() -> None:
    try:
        app()
    except CommentsError as error:
        _fail(str(error))
    except (OSError, sqlite3.OperationalError) as error:
        _fail(f"{error}. Nothing that was stored is lost; once that is put right, run it again.")


def _fail(message: str) -> None:
    console.print(f"Error: {message}")
    sys.exit(1)
