"""`recommend`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from ..progress import console


def recommend(
    directory: Annotated[Path, Argument(help="A folder that `analyze` wrote.")],
    article: Annotated[str | None, Option(help="The id of the article being read.")] = None,
    topic: Annotated[int | None, Option(help="The id of one of that article's topics.")] = None,
    text: Annotated[str | None, Option(help="Free text, in place of an article.")] = None,
    scheme: Annotated[str | None, Option(help="default, AA, CA, CCA or ensemble.")] = None,
    count: Annotated[int | None, Option(help="The most items to give.")] = None,
    since: Annotated[str | None, Option(help="The earliest date of publication.")] = None,
    until: Annotated[str | None, Option(help="The latest date of publication.")] = None,
    lang: Annotated[str | None, Option(help="The language to recommend in, and of --text.")] = None,
    half_life: Annotated[float | None, Option(help="Days of age that halve a score.")] = None,
    exclude: Annotated[list[str] | None, Option(help="An id to leave out. Repeatable.")] = None,
    ensemble: Annotated[Path | None, Option(help="A file that `study train` wrote.")] = None,
) -> None:
    """Print what to read after an article, a topic or some text, as JSON Lines, best first.

    Settings that are not given are those of the collection's last analysis.
    """
    if (article is None) == (text is None):
        raise BadParameter("give either --article or --text")
    if topic is not None and article is None:
        raise BadParameter("--topic needs --article")
    import msgspec

    from ..collection.collection import Collection
    from ..collection.recommend import RecommendSettings

    given = {"count": count, "since": since, "until": until, "lang": lang, "half_life": half_life}
    changes: dict = {name: value for name, value in given.items() if value is not None}
    if exclude:
        changes["exclude"] = tuple(exclude)
    if ensemble or scheme not in (None, "ensemble"):
        changes["ensemble"] = ensemble and str(ensemble)
    if ensemble or scheme:
        changes["scheme"] = scheme or "ensemble"
    with Collection(directory) as collection:
        stored = collection.settings.recommend or RecommendSettings()
        settings = RecommendSettings(**msgspec.structs.asdict(stored) | changes)
        with collection.index() as index:
            if article is None:
                items = index.for_profile(collection.profile_of(text or "", lang), settings)
            elif topic is None:
                items = index.for_article(article, settings)
            else:
                items = index.for_topic(article, topic, settings)
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(items))
    if not items:
        console.print("Nothing in the collection is close enough to recommend.")
