"""What the `trf` tier runs on. Importing this package needs the "trf" extra."""

from ...errors import MissingExtraError

try:
    import spacy_transformers  # noqa: F401
except ImportError as error:
    raise MissingExtraError.of("trf") from error
