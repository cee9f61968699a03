"""Cutting a text that is too long for its channel into numbered parts."""

import re
import unicodedata
from collections.abc import Iterator

_SPACE = r"[^\S\u00a0\u2007\u202f]"  # no-break spaces hold their words together

# Each matches the empty place where a part may end.
_LINE_END = re.compile(r"(?=[\r\n])")
_SENTENCE_END = re.compile(rf"(?<=[.!?…؟۔।።])(?={_SPACE})|(?<=[。！？])")
_WORD_END = re.compile(rf"(?={_SPACE})|(?<=[。！？，、])")
_ANYWHERE = re.compile("")

_NUMBER = re.compile(r"(?:#|\(?\+?\(?)\d(?:(?:[^\S\r\n]?[()/\-\u2010-\u2015]?[^\S\r\n]?|\.|\)-)\d)*")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
# Joiners, trailing surrogates, Hangul vowels and finals, skin tones and flag tags: no marks, yet they act as such.
_CLINGS_TO_PREVIOUS = re.compile("[\u200c\u200d\udc00-\udfff\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_ZERO_WIDTH_JOINER = "\u200d"
_VIRAMA = 9  # the combining class of the signs that join Indic consonants


def utf16_length(text: str) -> int:
    """Length as providers count it: most emoji are 2."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split_text(text: str, limit: int) -> list[str]:
    """`text` itself if it fits in `limit` UTF-16 units, or else parts that do, numbered "(1/3) ".

    Only the white space at a cut is dropped. A number or a combining sequence is cut only if no part could hold it.
    """
    if utf16_length(text) <= limit:
        return [text]
    text = text.strip()
    if utf16_length(text) <= limit:
        return [text]
    cutter = _Cutter(text)
    # The label's width depends on the number of parts, which depends on the label's width.
    most = 9
    while len(parts := list(cutter.parts(limit - len(f"({most}/{most}) ")))) > most:
        most = 10 ** len(str(len(parts))) - 1
    return [f"({index}/{len(parts)}) {part}" for index, part in enumerate(parts, 1)]


class _Cutter:
    """A cut at `n` falls between `text[n - 1]` and `text[n]`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._inside_number = _cuts_inside(_NUMBER, text)
        self._inside_flag = _cuts_inside(_FLAG, text)

    def parts(self, room: int) -> Iterator[str]:
        if room < 2:
            raise ValueError("the limit leaves no room beside a part's number")
        start = 0
        while start < len(self._text):
            cut = self._best_cut(start, self._furthest_cut(start, room))
            yield self._text[start:cut].rstrip()
            start = cut
            while start < len(self._text) and self._text[start].isspace():
                start += 1

    def _furthest_cut(self, start: int, room: int) -> int:
        end = min(start + room, len(self._text))
        while (excess := utf16_length(self._text[start:end]) - room) > 0:
            end -= (excess + 1) // 2
        return end

    def _best_cut(self, start: int, end: int) -> int:
        if end == len(self._text):
            return end
        # Every part costs money, so a tidy cut is not worth leaving one under half full.
        first, halfway = start + 1, (start + end + 1) // 2
        for boundary, earliest in (
            (_LINE_END, halfway),
            (_SENTENCE_END, halfway),
            (_WORD_END, first),
            (_ANYWHERE, first),
        ):
            for cut in self._cuts(boundary, earliest, end):
                if cut not in self._inside_number:
                    return cut
        # A run of figures fills the whole part.
        return next(self._cuts(_WORD_END, first, end), None) or next(self._cuts(_ANYWHERE, first, end), end)

    def _cuts(self, boundary: re.Pattern[str], earliest: int, latest: int) -> Iterator[int]:
        """The cuts at this kind of boundary that leave every character whole, latest first."""
        for cut in range(latest, earliest - 1, -1):
            if boundary.match(self._text, cut) and not self._inside_character(cut):
                yield cut

    def _inside_character(self, cut: int) -> bool:
        before, after = self._text[cut - 1], self._text[cut]
        if after.isspace():
            return False
        return (
            unicodedata.category(after).startswith("M")
            or _CLINGS_TO_PREVIOUS.match(after) is not None
            or before == _ZERO_WIDTH_JOINER
            or unicodedata.combining(before) == _VIRAMA
            or cut in self._inside_flag
        )


def _cuts_inside(pattern: re.Pattern[str], text: str) -> set[int]:
    return {cut for match in pattern.finditer(text) for cut in range(match.start() + 1, match.end())}
