"""An analysed Doc as HTML with inline styles and no script, which untrusted notebooks keep."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from spacy.tokens import Doc

from ..collection.annotate import comment_records
from ..components.layout import get_layout, get_text
from ..records import AnalyzedComment, Comment, Link, Range
from .templating import templates

COMMENTS_PER_LIST = 20  # a notebook saves its outputs, so a large thread must not fill it


@dataclass(frozen=True)
class Rendering:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<a thread, shown in notebooks; its markup is in .html>"


def render(doc: Doc) -> Rendering:
    """The article, shaded by how many comments answer each sentence, and those comments."""
    text, layout = get_text(doc), get_layout(doc)
    bounds = zip(layout.ids, layout.starts.tolist(), layout.ends.tolist(), strict=True)
    comments = comment_records(doc, [Comment(id, text[start:end]) for id, start, end in bounds])
    answers: dict[Range, list[tuple[AnalyzedComment, Link]]] = defaultdict(list)
    for comment in comments:
        for link in comment.links:
            answers[link.start, link.end].append((comment, link))
    for pairs in answers.values():
        pairs.sort(key=lambda pair: -pair[1].score)
    html = templates.get_template("notebook.html").render(
        lang=doc.lang_,
        article=text[: layout.article_end],
        total=len(comments),
        answers=dict(sorted(answers.items())),
        most=max(map(len, answers.values()), default=1),
        unlinked=[(comment, None) for comment in comments if not comment.links],
        limit=COMMENTS_PER_LIST,
        pieces=_pieces,
        tally=_tally,
    )
    return Rendering(html)


def _pieces(text: str, ranges: list[Range]) -> list[tuple[str, Range | None]]:
    """The text, cut into the given ranges and what lies between them."""
    pieces: list[tuple[str, Range | None]] = []
    at = 0
    for start, end in ranges:
        pieces += [(text[at:start], None), (text[max(at, start) : end], (start, end))]
        at = max(at, end)
    return [*pieces, (text[at:], None)]


def _tally(pairs: list[tuple[AnalyzedComment, Link]]) -> Counter[str | None]:
    return Counter(link.stance for _, link in pairs if link.stance_confident)
