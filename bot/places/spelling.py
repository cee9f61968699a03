"""Find the listed words that a typed one may be a slip for, without looking through the list.

Two words that are one slip apart become equal when at most one letter is left out of each. So the index holds a
checksum of each such shortening, with the word's position in the low bits, in sorted order.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final
from zlib import crc32

import numpy as np
from rapidfuzz.distance import OSA

from bot.places.index import Integers

_POSITION_BITS: Final = 28
_LENGTHS: Final = range(4, 40)
_LONG_WORD: Final = 6
_SAFE_FOR_TWO_SLIPS: Final = 8

# What each slip costs a match; see `choices` for the scale.
_LETTER_DROPPED_OR_SWAPPED: Final = 0.6
_OTHER_SLIP: Final = 0.9
_TWO_SLIPS: Final = 1.3
_IN_A_SHORT_WORD: Final = 0.3


def index_slips(words: Sequence[str]) -> Integers:
    entries = [checksum << _POSITION_BITS | at for at, word in enumerate(words) for checksum in _checksums(word)]
    return np.sort(np.array(entries, np.int64))


def _checksums(word: str) -> set[int]:
    if len(word) not in _LENGTHS or word[0].isdecimal():
        return set()
    return {crc32((word[:at] + word[at + 1 :]).encode()) for at in range(len(word) + 1)}


class Speller:
    def __init__(self, words: Sequence[str], slips: Integers) -> None:
        self._words = words
        self._slips = slips.data  # reads one value several times faster than the array does

    def near(self, typed: str) -> list[tuple[str, float]]:
        """Each word, with the cost of taking the typed one for it."""
        slips, found = self._slips, set()
        for checksum in _checksums(typed):
            at = bisect_left(slips, checksum << _POSITION_BITS)
            while at < len(slips) and slips[at] >> _POSITION_BITS == checksum:
                found.add(self._words[slips[at] & ((1 << _POSITION_BITS) - 1)])
                at += 1
        return [(word, cost) for word in sorted(found) if (cost := _cost(typed, word))]


def _cost(typed: str, word: str) -> float | None:
    slips = OSA.distance(typed, word)
    if slips == 1:
        is_likely = len(typed) < len(word) or sorted(typed) == sorted(word)
        cost = _LETTER_DROPPED_OR_SWAPPED if is_likely else _OTHER_SLIP
        return cost if len(word) >= _LONG_WORD else cost + _IN_A_SHORT_WORD
    return _TWO_SLIPS if slips == 2 and len(word) >= _SAFE_FOR_TWO_SLIPS else None
