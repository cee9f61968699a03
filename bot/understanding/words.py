"""Cut a text into words that compare equal however they were typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

_INVISIBLE: Final = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_UNSPACED: Final = "\u3040-\u30ff\u3400-\u9fff"  # scripts written without spaces: each character is a word
_MARKS: Final = "\u0300-\u036f\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff"  # accents and vowel signs, which \w omits
_LETTERS: Final = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
_WORD: Final = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:['’`{_INVISIBLE}]+{_LETTERS})*|[&@]")
_IGNORED: Final = re.compile(f"['’`\u0300-\u036f\u064b-\u065f{_INVISIBLE}]")
_HIDDEN: Final = re.compile(f"[{_INVISIBLE}\ufe0f\u20e3]")  # the last two make a digit a keycap emoji
_DRAWN_OUT: Final = re.compile(r"([^\d])\1{2,}")


class Word(NamedTuple):
    key: str  # folded, for comparing
    typed: str
    start: int
    end: int
    gap: str  # the punctuation and line breaks since the word before


class Span(NamedTuple):
    """The words from `first` up to, but not including, `stop`."""

    first: int
    stop: int

    @property
    def size(self) -> int:
        return self.stop - self.first

    def overlaps(self, other: "Span") -> bool:
        return self.first < other.stop and other.first < self.stop


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    """Drop case, accents, apostrophes and drawn-out letters ("heeelp"), and write digits in ASCII."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", word)).casefold()
    if not plain.isascii():
        plain = "".join(str(unicodedata.decimal(letter, letter)) for letter in plain)
    return _DRAWN_OUT.sub(r"\1", plain)


def split(text: str) -> list[Word]:
    words = []
    previous_end = 0
    for match in _WORD.finditer(text):
        start, end = match.span()
        typed = match[0]
        words.append(Word(fold(typed), typed, start, end, text[previous_end:start].strip(" ")))
        previous_end = end
    return words


def keys_of(text: str) -> list[str]:
    return [word.key for word in split(text)]


def visible(text: str) -> str:
    """The text without the zero-width and direction marks that keyboards slip in."""
    return text if text.isascii() else _HIDDEN.sub("", text)


def quote(text: str, words: Sequence[Word], span: Span) -> str:
    return text[words[span.first].start : words[span.stop - 1].end]


def positions_outside(count: int, spans: Iterable[Span]) -> list[int]:
    inside = {at for span in spans for at in range(*span)}
    return [at for at in range(count) if at not in inside]
