"""XML, streamed one element at a time. Nothing outside the file is ever loaded."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from .context import BadInput, Context

_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))


def xml_elements(stream: io.BufferedReader, tags: list[str], context: Context) -> Iterator[Any]:
    """Each complete element with one of these names, in any namespace."""
    from lxml import etree

    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    is_utf16 = stream.peek(2).startswith((b"\xff\xfe", b"\xfe\xff"))
    chunk = stream.read1(1 << 16).lstrip()
    try:
        while chunk:
            # Exporters copy readers' control characters into the file, though XML forbids them.
            legal = chunk if is_utf16 else chunk.translate(None, _CONTROL_BYTES)
            context.counts.note("control characters in XML, left out", len(chunk) - len(legal))
            parser.feed(legal)
            yield from _placed(parser.read_events(), context)
            chunk = stream.read1(1 << 16)
        parser.close()
    except etree.XMLSyntaxError as error:
        # The parser also closes the element that it was in, perhaps before its "spam" mark.
        yield from _placed(list(parser.read_events())[:-1] if chunk else [], context)
        context.line = error.lineno or 0
        raise BadInput("invalid XML" if chunk else "cut-off file", error.msg) from None


def _placed(events: Iterable[Any], context: Context) -> Iterator[Any]:
    for _, element in events:
        context.line = element.sourceline
        yield element


def release(element: Any) -> None:
    """Free an element that has been read, with all that came before it."""
    element.clear()
    while element.getprevious() is not None:
        del element.getparent()[0]


def texts(element: Any) -> dict[str, str]:
    return {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in element}
