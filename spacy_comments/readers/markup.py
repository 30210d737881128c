"""HTML and Markdown as text, keeping paragraphs, quotations and the targets of links."""

import html
import re
import threading
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from ..records import Range
from .limits import MAX_ARTICLE_LENGTH, MAX_COMMENT_LENGTH

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_PARAGRAPHS = "p|blockquote|pre|h1|h2|h3|h4|h5|h6|ul|ol|dl|table|hr|figure|figcaption|section"
_LINES = "div|li|tr|dt|dd"
_HIDDEN = frozenset({"script", "style", "head", "template", "svg", "iframe"})
_BREAKS = dict.fromkeys(_PARAGRAPHS.split("|"), 2) | dict.fromkeys(_LINES.split("|"), 1)
_INLINE = "a|b|i|u|s|em|strong|br|span|code|del|strike|sub|sup|img|cite|q|font|spoiler|html|body"
_TAG = re.compile(
    rf"<(?:/?(?:{_PARAGRAPHS}|{_LINES}|{_INLINE})(?:\s*/?>|\s+[\w-]+=)|!--)", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_MARKDOWN = re.compile(r"[*`\\]|\]\(|~~|&#?\w+;|<http|\b_|^#", re.MULTILINE)
_parsers = threading.local()


def from_maybe_html(text: str, links: bool = True) -> tuple[str, list[Range]]:
    """For fields that hold HTML or plain text, in which "a<b" and "List<int>" must survive."""
    if "<" in text and _TAG.search(text):
        return from_html(text, links)
    return _unescape(text).strip(), []


def from_html(markup: str, links: bool = True) -> tuple[str, list[Range]]:
    """The text, and the ranges of it that were block quotations."""
    from lxml import etree

    if not hasattr(_parsers, "html"):
        _parsers.html = etree.HTMLParser(target=_Text(), huge_tree=True)
    _parsers.html.target.reset(links)
    # In a body, an unclosed tag or an XML declaration cannot change how the rest is read.
    return etree.fromstring(f"<body>{markup}", _parsers.html)


def from_markdown_comment(text: str) -> str:
    """Lines that start with ">" stay as they are: the quote component reads those."""
    if len(text) > MAX_COMMENT_LENGTH or not _MARKDOWN.search(text):  # too long: soon refused
        return text.strip()
    return from_html(_markdown(comment=True).render(text))[0]


def from_markdown_article(text: str) -> str:
    if len(text) > MAX_ARTICLE_LENGTH:
        return text
    return from_html(_markdown(comment=False).render(text), links=False)[0]


@cache
def _markdown(comment: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    if not comment:
        return MarkdownIt().enable(["table", "strikethrough"])
    rules = "newline escape backticks emphasis strikethrough link autolink entity heading fence"
    return MarkdownIt("zero", {"breaks": True}).enable(rules.split())


def _unescape(text: str) -> str:
    """Only entities that end in ";", so that "?a=1&copy=2" keeps its shape."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


class _Text:
    """A target for lxml's parser. Space is held back until there is text to put after it."""

    def reset(self, links: bool) -> None:
        self.links = links
        self.parts: list[str] = []
        self.pending: list[str] = []
        self.quoted: list[Range] = []
        self.length = self.breaks = 0
        self.hidden = self.in_p = self.in_pre = self.in_quote = 0
        self.space = False
        self.quote_start: int | None = None
        self.link: tuple[str, int] | None = None

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pending.append(text)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._edge(tag, 1)
        if tag == "br":
            self.breaks += 1
        elif tag == "a" and self.links:
            self.link = (attributes.get("href", "").strip(), len(self.parts))

    def end(self, tag: str) -> None:
        self._edge(tag, -1)
        if tag == "a" and self.link:
            self._show_target(*self.link)
            self.link = None
        elif tag == "blockquote" and not self.in_quote and self.quote_start is not None:
            self.quoted.append((self.quote_start, self.length))
            self.quote_start = None

    def close(self) -> Any:
        self._flush()
        return "".join(self.parts), self.quoted

    def _edge(self, tag: str, step: int) -> None:
        if self.pending:
            self._flush()
        if tag in _BREAKS:
            self.breaks = max(self.breaks, _BREAKS[tag])
            self.link = None
            if tag == "p":
                self.in_p += step
            elif tag == "pre":
                self.in_pre += step
            elif tag == "blockquote":
                self.in_quote += step
        elif tag in _HIDDEN:
            self.hidden += step
        elif tag in ("td", "th"):
            self.space = True

    def _flush(self) -> None:
        text = "".join(self.pending)
        self.pending.clear()
        if self.in_pre or "\n" not in text:
            self._write(text)
            return
        # WordPress and others store line breaks as typed, and add the tags only for display.
        for number, paragraph in enumerate(_BLANK_LINE.split(text)):
            if number:
                self.breaks = 2
            lines = [paragraph.replace("\n", " ")] if self.in_p else paragraph.split("\n")
            self._write(lines[0])
            for line in lines[1:]:
                self.breaks = self.breaks or 1
                self._write(line)

    def _write(self, text: str) -> None:
        words = text.strip()
        if not words:
            self.space = self.space or bool(text)
            return
        if self.length and (self.breaks or self.space or text[0].isspace()):
            self._append("\n" * min(self.breaks, 2) or " ")
        if self.in_quote and self.quote_start is None:
            self.quote_start = self.length
        self._append(" ".join(words.split()) if "  " in words and not self.in_pre else words)
        self.breaks, self.space = 0, text[-1].isspace()

    def _append(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def _show_target(self, url: str, first_part: int) -> None:
        label = "".join(self.parts[first_part:]).strip()
        if not url.startswith(("http://", "https://")) or url in label or label.startswith("@"):
            return
        if not label:
            self._write(f" {url} ")
        elif "." in label[:-1] and label.rstrip(".…") in url and label == self.parts[-1]:
            self.length -= len(self.parts.pop())  # the address itself, shortened for display
            self._append(url)
        else:
            self._append(f" ({url})")
