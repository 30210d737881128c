"""The paper's ensemble: pick AA, CA or CCA from features of the source cluster."""

from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np

from ... import weights
from ...arrays import Array, unit_rows
from ...components.terms import Kind
from ...errors import InputError
from .profile import FIRST_TOPIC, TEXT, Profile
from .settings import PAPER_SCHEMES, Scheme

SHIPPED_ENSEMBLE = "recommend_ensemble"
FEATURES = (
    "size",
    "share_of_thread",
    "terms_per_comment",
    "share_of_entities",
    "commonest_term",
    "rarity",
    "likeness_to_article",
    "share_beyond_article",
    "article_length",
)


class Preference(msgspec.Struct, omit_defaults=True):
    """What one reader of a topic chose: an article, or the schemes that had offered it."""

    article: str
    topic: int | None = None
    clicked: str | None = None
    schemes: list[Scheme] = []

    def __post_init__(self) -> None:
        if self.clicked is None and not self.schemes:
            raise ValueError("a preference needs `clicked` or `schemes`")


def cluster_features(source: Profile, row: int, idf: Array) -> Array:
    """FEATURES of one topic, given the idf of the profile's terms."""
    size = max(source.sizes[row - FIRST_TOPIC], 1)
    tf, text = source.counts[row] / size, source.counts[TEXT].astype(float)
    shares = tf / max(tf.sum(), 1e-9)
    return np.array(
        [
            np.log(size),
            size / max(source.comments, 1),
            np.log1p(tf.sum()),
            shares[source.kinds == Kind.ENTITY].sum(),
            tf.max(initial=0),
            shares @ idf / idf.max(initial=1),
            unit_rows(tf * idf) @ unit_rows(np.sqrt(text) * idf),
            shares[text == 0].sum(),
            np.log1p(text.sum()),
        ]
    )


def pick_scheme(ensemble: weights.Weights, features: Array) -> str:
    return PAPER_SCHEMES[int(scheme_scores(ensemble, features).argmax())]


def scheme_scores(ensemble: weights.Weights, features: Array) -> Array:
    """A score for each of PAPER_SCHEMES, from any of the three learners.

    Each measures scaled distances to some centres: to its examples for the Gaussian process and
    the SVM, which put them through a radial kernel, and to its class means for naive Bayes.
    """
    distances = (((features - ensemble["centres"]) / ensemble["widths"]) ** 2).sum(axis=1) / 2
    if "coefficients" in ensemble:
        return ensemble["bias"] + np.exp(-distances) @ ensemble["coefficients"]
    return ensemble["bias"] - distances


def load_ensemble(path: str | None) -> weights.Weights:
    """A trained ensemble's file, or else the shipped one."""
    path = path or str(weights.SHIPPED / f"{SHIPPED_ENSEMBLE}.npz")
    try:
        ensemble = weights.from_bytes(Path(path).read_bytes())
        scheme_scores(ensemble, np.zeros(len(FEATURES))).reshape(len(PAPER_SCHEMES))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"{path}: not an ensemble that `study train` wrote") from error
    return ensemble
