"""Pages for people: the static report of a collection, and a Doc's view in a notebook."""

from .notebook import Rendering, render
from .site import page_name, write_report

__all__ = ["Rendering", "page_name", "render", "write_report"]
