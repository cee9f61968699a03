"""Requests that we stop writing, made in the middle of other words."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import Match
from bot.understanding.words import Span, Word

_SUBJECT_REACH: Final = 2  # words between somebody else and what they are to stop


class OptOut(NamedTuple):
    span: Span
    is_outright: bool  # "don't text me at night" is not


class OptOuts:
    def __init__(self, lexicon: Lexicon) -> None:
        self._book = lexicon.book("opt_outs")

    def find(self, words: Sequence[Word], keys: Sequence[str]) -> list[OptOut]:
        """Only those addressed to us: "he won't stop texting me" is a cry for help."""
        matches = self._book.find(keys)
        limited_at = {span.first for span, tags in matches if "limits" in tags and not words[span.first].gap}
        return [
            OptOut(span, span.stop not in limited_at)
            for at, (span, tags) in enumerate(matches)
            if "requests" in tags and _is_to_us(words, span.first, matches[:at])
        ]


def _is_to_us(words: Sequence[Word], first: int, earlier: Sequence[Match]) -> bool:
    for span, tags in reversed(earlier):
        distance = first - span.stop
        if distance > _SUBJECT_REACH:
            break
        if distance == 0 and "addresses" in tags:
            return True
        if distance == 0 and "polite" in tags:
            first = span.first
            continue
        is_unbroken = not any(word.gap for word in words[span.stop : first + 1])
        if "quotes" in tags or (is_unbroken and ("others" in tags or (distance == 0 and "governors" in tags))):
            return False
    return True
