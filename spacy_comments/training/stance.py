"""The builders of the stance weight files. The `trf` weights come first: they teach the default."""

from .stance_default import build_default_stance
from .stance_paper import build_paper_stance
from .stance_trf import build_trf_stance

__all__ = ["build_default_stance", "build_paper_stance", "build_trf_stance"]
