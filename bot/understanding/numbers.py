"""Menu digits, case numbers, and the phone numbers and e-mail addresses that a crew must not see."""

import re
from collections.abc import Iterable
from typing import Final

from bot.understanding.words import Word, visible

_WHOLE_NUMBER: Final = re.compile(r"[\s(]*(\d{1,9})[\s.)!]*")
_REF: Final = re.compile(r"[#＃] ?(\d{1,9})(?!\d)")
_CONTACT: Final = re.compile(
    r"""
      (?<![\w.+-]) [\w.+-]{1,64} @ [\w-]{1,63} (?: \.[\w-]{1,63} ){1,4}
    | \+ \d (?: [ .()-]{0,2} \d ){7,14}
    | (?<![\d\#]) (?:
          (?: 1[ .-]? )? \(? \d{3} \)? [ ./-]{0,3} \d{3} [ .-]{0,3} \d{4}
        | \d{3} [ .-] \d{4}
        | \d{2} [ -] \d{4} [ -] \d{4}
        | \d{2} (?: [ .-] \d{2} ){3,4}
        | 0 \d{2,4} [ -] \d{3,4} [ -]? \d{3,4}
        | \d{5} [ -] \d{5}
        | \d{7,15}
      ) (?!\d)
    """,
    re.VERBOSE,
)
_MAY_HOLD_CONTACT: Final = re.compile(r"@|\d(?:\D{0,3}\d){6}")
CONTACT_MARK: Final = "\x1f"


def whole_number(text: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(visible(text))
    return int(match[1]) if match else None


def refs(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(digits) for digits in _REF.findall(visible(text))))


def bare_refs(words: Iterable[Word]) -> tuple[int, ...]:
    return tuple(
        dict.fromkeys(
            int(word.key)
            for word in words
            if word.key.isdecimal() and 4 <= len(word.key) <= 9 and not word.gap.endswith(("#", "＃", "$"))
        )
    )


def hide_contacts(text: str) -> str:
    """Put a mark, which is neither word nor digit, in place of each phone number and e-mail address."""
    return _CONTACT.sub(CONTACT_MARK, text) if _MAY_HOLD_CONTACT.search(text) else text
