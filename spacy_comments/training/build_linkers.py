"""Build the shipped linkers and DISCO tables from the data folder."""

from pathlib import Path

from spacy.language import Language

from .. import weights
from ..components.linker.features import LinkFeatures
from ..pipeline import load
from ..records import Thread
from .corpora import load_threads, unlabelled_texts
from .disco import build_disco
from .link_lessons import with_quotes_restored
from .linker import fit_linker, prepare
from .paper_linker import fit_paper_linker


def training_sites(data: Path) -> list[list[Thread]]:
    hn = [
        t
        for t in load_threads(data, "hn", False)
        if any("links" in (c.gold or ()) for c in t.comments)
    ]
    return [hn, list(load_threads(data, "yahoo_links", False))]


def without_linker(nlp: Language) -> Language:
    for name in nlp.pipe_names:
        if nlp.get_pipe_meta(name).factory in ("comment_linker", "comment_stance"):
            nlp.disable_pipe(name)
    return nlp


def build_linkers(data: Path) -> None:
    sites, nlp = training_sites(data), without_linker(load("en"))
    course = prepare(nlp, sites, LinkFeatures)
    weights.save(fit_linker(course, wording=True), "en/linker")
    weights.save(fit_linker(course, wording=False), "xx/linker_embedded")
    course = prepare(nlp, sites, lambda doc: LinkFeatures(doc, embeddings=False))
    weights.save(fit_linker(course, wording=False), "xx/linker_lexical")


def build_paper_linker(data: Path) -> None:
    for lang in ("en", "it"):
        tagger = load(lang)
        tagger.select_pipes(enable=[name for name in tagger.pipe_names if name == "comment_tagger"])
        weights.save(build_disco(tagger, unlabelled_texts(data, lang)), f"{lang}/disco")
    threads = [with_quotes_restored(thread) for thread in training_sites(data)[0]]
    weights.save(fit_paper_linker(without_linker(load("en", "paper")), threads), "xx/linker_paper")
