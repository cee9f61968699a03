"""Turn words into the hashed features that the classifier weighs, each belonging to one word."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import Final
from zlib import crc32

from bot.understanding.phrases import Match

# A feature's kind sits above its 32-bit hash, so that training can weigh kinds differently.
KIND_SHIFT: Final = 32
LETTERS, WORD, WORD_PAIR, CUE, CUE_PAIR = (kind << KIND_SHIFT for kind in range(5))

_LONGEST_WORD: Final = 24
_CUE_REACH: Final = 7  # words
_NUMBER: Final = "0"


def _feature(kind: int, name: str) -> int:
    return kind | crc32(name.encode())


@lru_cache(maxsize=20_000)
def _spelling(key: str) -> tuple[int, ...]:
    """The word, and its runs of three to five letters, which survive a typo or another ending."""
    padded = f" {key[:_LONGEST_WORD]} "
    runs = dict.fromkeys(padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1))
    return (_feature(WORD, key), *(_feature(LETTERS, run) for run in runs))


def featurise(keys: Sequence[str], cues: Sequence[Match]) -> tuple[list[int], list[int]]:
    """All the features in reading order, and where each word's own begin."""
    features: list[int] = []
    starts = []
    cues_at = {cue.span.first: cue.tags for cue in cues}
    recent: deque[tuple[int, str]] = deque(maxlen=4)
    previous = ""
    for at, key in enumerate(keys):
        word = _NUMBER if key.isdecimal() else key
        starts.append(len(features))
        features += _spelling(word)
        features.append(_feature(WORD_PAIR, f"{previous} {word}"))
        previous = word
        for cue in cues_at.get(at, ()):
            # Cues have the same names in every language, so "partner near violence" is learnt once for all.
            features.append(_feature(CUE, cue))
            features += (
                _feature(CUE_PAIR, f"{min(cue, other)} {max(cue, other)}")
                for other_at, other in recent
                if other != cue and at - other_at <= _CUE_REACH
            )
            recent.append((at, cue))
    return features, starts
