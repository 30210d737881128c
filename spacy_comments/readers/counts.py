"""What was read and what was not, for `run.json` and the screen."""

from msgspec import Struct

MESSAGES_KEPT = 5


class Skipped(Struct):
    count: int = 0
    messages: list[str] = []  # the first few


class Counts(Struct):
    articles: int = 0
    comments: int = 0  # live ones
    deleted_articles: int = 0
    deleted_comments: int = 0
    articles_without_text: int = 0
    missing_parents: int = 0
    formats: dict[str, int] = {}  # inputs read in each format
    notes: dict[str, int] = {}  # what was joined, repaired or left out on purpose
    skipped: dict[str, Skipped] = {}  # bad input that `skip_bad` passed over, by cause

    def note(self, what: str, count: int = 1) -> None:
        if count:
            self.notes[what] = self.notes.get(what, 0) + count

    def skip(self, cause: str, message: str) -> None:
        skipped = self.skipped.setdefault(cause, Skipped())
        skipped.count += 1
        if len(skipped.messages) < MESSAGES_KEPT:
            skipped.messages.append(message)

    def lines(self) -> list[str]:
        """The summary to show on screen."""
        read = f"Read {_counted(self.articles, 'article')} and {_counted(self.comments, 'comment')}"
        lines = [f"{read} ({', '.join(self.formats)})." if self.formats else f"{read}."]
        if self.articles_without_text:
            lines.append(
                f"{_counted(self.articles_without_text, 'article')} had no text, and so no links "
                "from this input. --articles supplies texts."
            )
        if self.articles and not self.comments + self.deleted_comments and "jsonl" in self.formats:
            lines.append("Each line was read as an article. If they are comments: --format table.")
        tallies = {
            "withdrawn articles": self.deleted_articles,
            "deleted, spam or unapproved comments, text dropped": self.deleted_comments,
            "replies whose parent is not in the input": self.missing_parents,
            **self.notes,
        }
        lines += [f"{what[0].upper()}{what[1:]}: {n:,}." for what, n in tallies.items() if n]
        for cause, skipped in self.skipped.items():
            lines.append(f"Skipped {skipped.count:,} ({cause}):")
            lines += [f"  {message}" for message in skipped.messages]
        return lines


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
