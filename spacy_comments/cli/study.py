"""`study export`, `study results` and `study train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option, Typer

from ..progress import console

study = Typer(
    name="study",
    help="Ask readers which recommendations they prefer, and learn from them.",
    no_args_is_help=True,
)

Directory = Annotated[Path, Argument(help="A folder that `analyze` wrote.")]


@study.command()
def export(
    directory: Directory,
    out: Annotated[Path, Option(help="A new folder for the page and its key.")],
    questions: Annotated[int, Option(min=1, help="The most topics to ask about.")] = 30,
    scheme: Annotated[
        list[str] | None, Option(help="A scheme to compare. Repeatable; by default AA, CA, CCA.")
    ] = None,
    seed: Annotated[int | None, Option(help="Repeats a sample and its shuffling.")] = None,
) -> None:
    """Write a page of blinded, shuffled choices for participants, and its key for you."""
    from ..collection.collection import Collection
    from ..collection.recommend import PAPER_SCHEMES
    from ..study.questions import KEY, PAGE, export_study

    schemes: Any = scheme or PAPER_SCHEMES
    with Collection(directory) as collection, collection.index() as index:
        key = export_study(index, collection.thread, out, questions, schemes, seed)
    console.print(
        f"Wrote {len(key.questions)} questions. Give participants {out / PAGE}, "
        f"and keep {out / KEY} from them."
    )


@study.command()
def results(
    folder: Annotated[Path, Argument(help="The folder that `study export` wrote.")],
    answers: Annotated[list[Path], Argument(help="The files that participants saved.")],
    preferences: Annotated[
        Path | None, Option(help="Also write the choices to a new file, for `study train`.")
    ] = None,
) -> None:
    """Print how often each scheme was preferred, with the one-sided chi-squared test."""
    import msgspec

    from ..study import choices, compare, read_answers, read_key

    key = read_key(folder)
    files = read_answers(key, answers)
    chosen = choices(key, files)
    if preferences:
        if preferences.exists():
            raise BadParameter(f"{preferences} exists already", param_hint="--preferences")
        preferences.write_bytes(msgspec.json.Encoder().encode_lines(chosen))
    answered = sum(len(file.choices) for file in files)
    print(f"Participants: {len(files)}. Answers: {answered}.\n")
    counts: dict[str, int] = {s: sum(s in choice.schemes for choice in chosen) for s in key.schemes}
    for name, count in (counts | {"none fits": answered - len(chosen)}).items():
        print(f"{name:<10}{count:>6}{count / max(answered, 1):>6.0%}")
    print(f"\n{'preferred':<22}{'for':>5}{'against':>9}{'chi-squared':>13}{'one-sided p':>13}")
    for pair in compare(key, chosen):
        name = f"{pair.ahead} to {pair.behind}"
        print(
            f"{name:<22}{pair.wins:>5}{pair.losses:>9}{pair.chi_squared:>13.2f}{pair.p_value:>13.2g}"
        )


@study.command()
def train(
    directory: Directory,
    out: Annotated[Path, Option(help="The file to write, for --ensemble.")],
    preferences: Annotated[
        list[Path] | None, Option(help="JSON Lines of preferences or clicks. Repeatable.")
    ] = None,
    learner: Annotated[
        Literal["gp", "svm", "nb"], Option(help="Gaussian process, SVM or naive Bayes.")
    ] = "gp",
) -> None:
    """Train the ensemble that picks AA, CA or CCA for each topic.

    With no --preferences it learns from the collection's clicks and the links in its comments.
    """
    from .. import weights
    from ..collection.collection import Collection
    from ..collection.recommend import Preference
    from ..collection.recommend.ensemble import load_ensemble
    from ..training.ensemble import examples, fit_ensemble, posted_links, read_preferences

    if out.exists():
        load_ensemble(str(out))  # only an ensemble may be overwritten
    chosen = [choice for path in preferences or [] for choice in read_preferences(path)]
    with Collection(directory) as collection, collection.index() as index:
        if not preferences:
            clicks = [Preference(c.article, c.topic, c.target) for c in collection.clicks()]
            chosen = clicks + posted_links(index)
        features, shares = examples(index, chosen)
    out.write_bytes(weights.to_bytes(fit_ensemble(features, shares, learner)))
    console.print(f"Wrote {out}, from {len(chosen)} preferences and {len(features)} topics.")
