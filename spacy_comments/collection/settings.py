"""A collection's settings, the pipelines that they call for, and what makes an analysis stale."""

import hashlib
import re
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import spacy
from spacy.language import Language

from .. import __version__
from ..errors import InputError
from ..pipeline import PRESETS, load
from ..weights import SHIPPED
from .recommend import RecommendSettings
from .recommend.ensemble import load_ensemble
from .topics import TopicSettings


class Settings(msgspec.Struct, frozen=True):
    lang: str = "en"  # of threads that state none
    model: str = "default"
    link_threshold: float | None = None
    topics: TopicSettings = TopicSettings()
    recommend: RecommendSettings | None = RecommendSettings()
    pseudonyms: bool = False
    report: bool = True
    csv: bool = False
    docbin: bool = False


def pipeline_for(settings: Settings, lang: str | None) -> Language:
    """The model's pipeline for a language; the default one where the model is for another."""
    lang = lang or settings.lang
    if settings.model in PRESETS:
        return _loaded(lang, settings.model, settings.link_threshold)
    own = _loaded("", settings.model, settings.link_threshold)
    return own if own.lang in (lang, "xx") else _loaded(lang, "default", settings.link_threshold)


def checked_settings(
    lang: str | None, model: str | Path, link_threshold: float | None, **others: Any
) -> Settings:
    """Settings from users' options. A model or language that cannot be loaded is refused here."""
    if link_threshold is not None and not 0 <= link_threshold <= 1:
        raise InputError(f"--link-threshold must be from 0 to 1, not {link_threshold}.")
    if model not in PRESETS:
        # The store keeps the path, and workers may stand in another folder.
        if Path(model).exists() and not spacy.util.is_package(str(model)):
            model = Path(model).resolve()
        # It may have been trained again since this process last loaded it.
        _loaded.cache_clear()
        _weights_digest.cache_clear()
        lang = lang or _loaded("", str(model), link_threshold).lang
    lang = re.split("[-_]", lang or "en")[0].lower()
    threshold = None if link_threshold is None else float(link_threshold)
    try:
        fields = {"lang": lang, "model": str(model), "link_threshold": threshold, **others}
        settings = msgspec.convert(fields, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"Bad option: {error}") from None
    pipeline_for(settings, lang)
    if settings.recommend and settings.recommend.ensemble:
        load_ensemble(settings.recommend.ensemble)
    return settings


def fingerprint(settings: Settings) -> str:
    """Equal for two runs only if they would analyse a thread alike."""
    decisive = settings.lang, settings.link_threshold, settings.topics, settings.pseudonyms
    content = msgspec.json.encode([__version__, _weights_digest(settings.model), *decisive])
    return hashlib.sha256(content).hexdigest()[:16]


_loaded = cache(load)


@cache
def _weights_digest(model: str) -> str:
    digest = hashlib.sha256()
    for path in sorted(SHIPPED.rglob("*.npz")):
        with zipfile.ZipFile(path) as archive:  # its checksums save reading the arrays
            digest.update(str([member.CRC for member in archive.infolist()]).encode())
    if model in PRESETS:
        digest.update(model.encode())
    else:
        folder = spacy.util.get_package_path(model) if spacy.util.is_package(model) else Path(model)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()
