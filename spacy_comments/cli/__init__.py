"""The `spacy-comments` command. Each subcommand imports what it needs only when it runs."""

import gc
import sqlite3
import sys

import typer

from ..errors import CommentsError
from ..progress import console
from .analyze import analyze, resume
from .build import build
from .evaluate import evaluate
from .recommend import recommend
from .serve import serve
from .study import study
from .train import disco, label, train

app = typer.Typer(
    help="Find what reader comments answer, their stance, their topics, and what to read next.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (analyze, resume, recommend, serve, train, evaluate, label, disco, build):
    app.command()(command)
app.add_typer(study)


def main() -> None:
    gc.set_threshold(100_000)  # a run makes millions of objects, and hardly any cycles
    try:
        app()
    except CommentsError as error:
        _fail(str(error))
    except (OSError, sqlite3.OperationalError) as error:
        _fail(f"{error}. Nothing that was stored is lost; once that is put right, run it again.")


def _fail(message: str) -> None:
    console.print(f"Error: {message}")
    sys.exit(1)
