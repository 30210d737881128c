"""Sentence boundaries for real pages and comments, and which sentences are the article proper."""

import re
from collections import Counter

import numpy as np

from ..arrays import Array

_LINE = re.compile(r"[^\n\r]+")
_ITEM = re.compile(r"\s*(?:[-*+•·▪|]\s|#{1,6}\s|\d{1,3}[.)]\s|>|={3}|-{3})")
_CLOSERS = "\"'”’»)]*_"
_ENDED = re.compile(rf"[.!?…。！？؟।:][{re.escape(_CLOSERS)}]*(?:\[\d+\])*\s*$")
_BOUNDARY = re.compile(
    rf"(?:[.!?…؟।](?<![.!?…].)[.!?…]*+[{re.escape(_CLOSERS)}]*+(?:\[\d+\])*\s++"
    rf"|[。！？]++[」』”]*+\s*+)(?=\S)"
)
_NARROWEST_WRAP, _WIDEST_WRAP = 25, 120  # characters
_DANGLING = frozenset(
    """the a an of in to by for at on with from and or that as is was said
    il lo la le di da del della e che per con""".split()  # noqa: SIM905
)
_OPENERS = "\"'“‘«([*_"
# Tokenizers know most abbreviations; these are common in news and missing from theirs.
_TITLES = frozenset(
    """sen rep gov gen lt col sgt capt cpl maj det rev hon pres supt insp approx fig vol pp cf
    dott sig ing avv prof pag""".split()  # noqa: SIM905
)
# After "U.S." or "Inc.", only a word like these shows that a new sentence has begun.
_STARTERS = re.compile(r"(?:The|This|That|These|It|He|She|They|We|But|And|In|If|However|Il|La)\b")
_FURNITURE = re.compile(
    r"^\W*(?:(?:url source|published time|markdown content|related|photo(?:graph)?|credit):"
    r"|(?:skip to|sign (?:up|in)|log ?in|subscribe|share (?:this|on)|follow us|read more"
    r"|click here|image \d+|copyright (?:\(c\) )?\d{4})\b|advertisement\W*$)"
    r"|©|all rights reserved|(?:we use|(?:this|our) (?:web)?site uses|accept all) cookies"
    r"|our (?:privacy policy|terms of|newsletter)|tutti i diritti riservati|riproduzione riservata",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"[ -/:-@\[-`{-~\n]")  # code and tables are mostly these and spaces


def paragraph_starts(text: str) -> list[int]:
    """Where each paragraph, heading or list item begins. Hard-wrapped lines run on."""
    starts, previous, previous_end = [], "", 0
    for match in _LINE.finditer(text):
        line = match.group()
        if line.isspace():
            continue
        gap = text[previous_end : match.start()]
        if not (previous and gap in ("\n", "\r\n") and _continues(previous, line)):
            starts.append(match.start())
        previous, previous_end = line, match.end()
    return starts


def _continues(previous: str, line: str) -> bool:
    if _ITEM.match(line) or previous.lstrip().startswith(("#", ">")):
        return False
    if len(previous) < _NARROWEST_WRAP or _ENDED.search(previous[-12:]):
        return False
    if line.lstrip()[0].islower():
        return True
    # A capital may be a name in a wrapped sentence, or the start of the text under a headline.
    words = previous.split()
    running = sum(word.islower() for word in words) > len(words) / 2
    if not running or max(len(previous), len(line)) > _WIDEST_WRAP:
        return False
    under_way = words[0].islower() or ". " in previous or previous.rstrip().endswith(",")
    dangling = words[-1].lower() in _DANGLING
    # A wrapped line is full: the next word would not have fitted on it.
    full = len(previous) >= 60 and len(previous) + len(line.split()[0]) >= len(line)
    return under_way or dangling or full


def sentence_starts(text: str, token_starts: Array) -> list[int]:
    """Where a sentence begins after a full stop, within a paragraph."""
    matches = list(_BOUNDARY.finditer(text))
    stops = np.fromiter((match.start() for match in matches), int, len(matches))
    word_starts = token_starts[np.searchsorted(token_starts, stops, side="right") - 1]
    starts = []
    for match, word_start in zip(matches, word_starts.tolist(), strict=True):
        stop, start = match.span()
        if text[stop] != "." or _ends_sentence(text, word_start, stop, start):
            following = text[start : start + 4].lstrip(_OPENERS)[:1]
            # '"Why?" he asked' and 'well... maybe' run on; 'fine. but' is a careless new sentence.
            if not following.islower() or match.group().strip() in (".", "?", "!"):
                starts.append(start)
    return starts


def _ends_sentence(text: str, word_start: int, stop: int, next_start: int) -> bool:
    if word_start < stop:  # the tokenizer kept the stop in its word: an abbreviation
        word = text[word_start:stop]
        return len(word) > 6 or bool(_STARTERS.match(text, next_start))
    before = text[max(0, stop - 8) : stop].rpartition("\n")[2]
    if before.strip().isdigit() and len(before) <= 3:  # a list's number
        return False
    word = before.rpartition(" ")[2].lstrip(_OPENERS)
    return word.lower() not in _TITLES and not (word == "No" and text[next_start].isdigit())


def link_targets(text: str, starts: Array, ends: Array) -> Array:
    """Which of an article's sentences a reader could be answering: not menus, code or footers."""
    sentences = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    repeats = Counter(sentences)
    sizes = np.array([_word_count(sentence) for sentence in sentences], int)
    ended = np.array([bool(_ENDED.search(sentence[-16:])) for sentence in sentences], bool)
    usable = np.array([_is_text(sentence) for sentence in sentences], bool)
    prose = usable & ended & (sizes >= 6)
    if not prose.any():
        return usable & (sizes >= min(3, sizes.max(initial=0)))
    # Headings, list items and short sentences count only in the midst of prose.
    near = np.convolve(prose, np.ones(7))[3 : 3 + len(prose)] >= 1
    once = np.array([repeats[sentence] == 1 for sentence in sentences], bool)
    return prose | (usable & ((sizes >= 12) | (near & once & (sizes >= np.where(ended, 3, 5)))))


def _word_count(sentence: str) -> int:
    spaced = len(sentence.split())
    # Scripts written without spaces have about two characters a word.
    return spaced if sentence.isascii() else max(spaced, sum(c >= "\u0e00" for c in sentence) // 2)


def _is_text(sentence: str) -> bool:
    wordy = len(_SYMBOL.findall(sentence)) < len(sentence) / 2 and any(map(str.isalpha, sentence))
    menu = sentence.count("|") >= 3 or sentence.count("·") >= 3
    return wordy and not menu and not (len(sentence) < 220 and _FURNITURE.search(sentence))
