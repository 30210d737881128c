"""`evaluate`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from ..errors import InputError
from .train import Articles, Labels, read_labelled


def evaluate(
    inputs: Annotated[
        list[Path],
        Argument(help="Your comments, with gold or --labels; or the project's data folder."),
    ],
    model: Annotated[
        list[str] | None,
        Option(help="A preset or pipeline. Repeatable; by default every installed preset."),
    ] = None,
    task: Annotated[
        list[str] | None,
        Option(
            help="For the data folder: tagger, quotes, links, threshold, stance, topics, live or "
            "recommendations. Repeatable; by default all but tagger."
        ),
    ] = None,
    peers: Annotated[bool, Option(help="Also run MiniLM and BERTopic, where installed.")] = True,
    articles: Articles = None,
    labels: Labels = None,
    lang: Annotated[
        str, Option(help="The language to measure. Other threads are left out.")
    ] = "en",
) -> None:
    """Print models and baselines side by side, with 95% bootstrap intervals."""
    from ..training.evaluation import TASKS, Evaluation, own_data_tables

    models = model or ["paper", "default", *["trf"] * bool(find_spec("spacy_transformers"))]
    if unknown := set(task or ()) - set(TASKS):
        raise BadParameter(f"{min(unknown)} is none of {', '.join(TASKS)}", param_hint="--task")
    if (inputs[0] / "stance").is_dir():
        run = Evaluation(inputs[0], models, peers)
        tasks = task or [name for name in TASKS if name != "tagger"]
        tables = (table for name in tasks for table in TASKS[name](run))
    else:
        tables = own_data_tables(read_labelled(inputs, articles, labels), lang, models, peers)  # type: ignore[assignment]
    shown = False
    for table in tables:
        table.show()
        shown = True
    if not shown:
        raise InputError(
            f"No comment in {lang!r} has gold to measure against. `label` draws a sheet to fill in."
        )
