"""The paper's pilot study: readers of a topic choose blindly among the schemes' articles."""

from .answers import Comparison, choices, compare, read_answers
from .questions import Key, export_study, read_key

__all__ = ["Comparison", "Key", "choices", "compare", "export_study", "read_answers", "read_key"]
