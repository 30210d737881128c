"""Build the shipped linkers and DISCO tables from the data folder."""

from pathlib import Path

from spacy.language import Language

from .. import weights
from ..components.linker.features import LinkFeatures
from ..components.linker.models import shipped_weights
from ..pipeline import load
from ..records import Thread
from .corpora import load_threads, unlabelled_texts
from .disco import build_disco
from .link_evaluation import has_gold_links
from .link_lessons import with_quotes_restored, without_linker
from .linker import fit_linker, prepare
from .paper_linker import fit_paper_linker

TRF_THREADS = 650


def training_sites(data: Path) -> list[list[Thread]]:
    hn = list(filter(has_gold_links, load_threads(data, "hn", False)))
    return [hn, list(load_threads(data, "yahoo_links", False))]


def build_linkers(data: Path) -> None:
    sites, nlp = training_sites(data), _upstream("en")
    course = prepare(nlp, sites, LinkFeatures)
    weights.save(fit_linker(course, wording=True), "en/linker")
    weights.save(fit_linker(course, wording=False), "xx/linker_embedded")
    course = prepare(nlp, sites, lambda doc: LinkFeatures(doc, embeddings=False))
    weights.save(fit_linker(course, wording=False), "xx/linker_lexical")


def build_trf_linker(data: Path) -> None:
    """Starts from the default weights, since only some of the threads can be afforded."""
    from ..components.trf.links import TransformerFeatures

    hn, yahoo = training_sites(data)
    hn.sort(key=lambda t: len(t.text) / sum("links" in (c.gold or ()) for c in t.comments))
    nlp = _upstream("en")
    course = prepare(nlp, [hn[:TRF_THREADS], yahoo], TransformerFeatures, stranger_threads=100)
    default = shipped_weights("default", "en")
    # The default's test of being on topic has seen far more unrelated comments.
    gate = {key: default[key] for key in ("relevance.names", "relevance.weights", "threshold")}
    weights.save(fit_linker(course, True, default) | gate, "en/linker_trf")


def build_paper_linker(data: Path) -> None:
    for lang in ("en", "it"):
        weights.save(build_disco(_upstream(lang), unlabelled_texts(data, lang)), f"{lang}/disco")
    threads = [with_quotes_restored(thread) for thread in training_sites(data)[0]]
    weights.save(fit_paper_linker(_upstream("en", "paper"), threads), "xx/linker_paper")


def _upstream(lang: str, model: str = "default") -> Language:
    nlp = load(lang, model)
    without_linker(nlp)
    return nlp
