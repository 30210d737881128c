"""The few topics under discussion in a thread."""

from .organize import organize
from .settings import TopicSettings, TopicState

__all__ = ["TopicSettings", "TopicState", "organize"]
