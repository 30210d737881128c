"""What the readers of an article, or of one of its topics, should read next."""

from .ensemble import Preference
from .index import Index
from .profile import Profile
from .settings import PAPER_SCHEMES, RecommendSettings, Scheme

__all__ = ["PAPER_SCHEMES", "Index", "Preference", "Profile", "RecommendSettings", "Scheme"]
