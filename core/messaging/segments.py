"""How many SMS segments a text is billed as."""

import string

from core.messaging.splitting import utf16_length

_GSM_ESCAPED = frozenset("^{}\\[]~|€\f")  # each takes two places
_GSM = _GSM_ESCAPED | frozenset(
    string.ascii_letters + string.digits + " \r\n!\"#$%&'()*+,-./:;<=>?@_¡£¤¥§¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ"
)


def count_segments(text: str) -> int:
    """At least 1. One character outside GSM-7 turns the whole text into UCS-2, which holds under half as much."""
    if _GSM.issuperset(text):
        return _pack([2 if char in _GSM_ESCAPED else 1 for char in text], alone=160, joined=153)
    return _pack([utf16_length(char) for char in text], alone=70, joined=67)


def _pack(widths: list[int], *, alone: int, joined: int) -> int:
    """Dividing would undercount: a character that takes two places never straddles two segments."""
    if sum(widths) <= alone:
        return 1
    segments, used = 1, 0
    for width in widths:
        if used + width > joined:
            segments += 1
            used = 0
        used += width
    return segments
