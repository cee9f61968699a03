"""Texts that a phone wrote by itself: reactions put into words, automatic replies and bounces."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import covers, tags_of
from bot.understanding.words import Span, keys_of, visible

_QUOTATION: Final = re.compile(r'([^“"«„]{1,60})[“"«„](.*)[”"»“]\.?', re.DOTALL)
_EMOJI: Final = re.compile("[\u203c\u2049\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")
_FRIENDLY_EMOJI: Final = "👍👌🙏👏🙌🤝❤♥💕💖💙💚💛💜🧡🤍😊🙂☺😀😃😄😁🥰😍🤗🎉💯✅✔"
_SKIN_TONES: Final = "\U0001f3fb-\U0001f3ff"
_FRIENDLY: Final = re.compile(rf"(?:[{_FRIENDLY_EMOJI}][{_SKIN_TONES}\s!.]*)+")
_LONGEST_PICTURE_REACTION: Final = 8  # words


class AutoReply(NamedTuple):
    stock_phrases: list[Span]
    is_certain: bool  # "auto-reply" is, while a person may well write "I'm away right now"


def is_friendly_emoji(text: str) -> bool:
    return _FRIENDLY.fullmatch(visible(text).strip()) is not None


class Canned:
    def __init__(self, lexicon: Lexicon) -> None:
        self._tapbacks = lexicon.book("tapbacks")
        self._automatic = lexicon.book("automatic")

    def tapback(self, text: str) -> str | None:
        """The words reacted to. A reaction to a picture quotes none, and gives an empty string."""
        if quotation := _QUOTATION.fullmatch(visible(text).strip()):
            lead, quoted = quotation.groups()
            form = self._form(lead)
            is_reaction = form == [("verbs",)] or (form == [("after_emoji",)] and _EMOJI.search(lead))
            return quoted.strip() if is_reaction else None
        if text.count(" ") < _LONGEST_PICTURE_REACTION and self._form(text) == [("verbs",), ("pictures",)]:
            return ""
        return None

    def _form(self, lead: str) -> list[tuple[str, ...]]:
        keys = keys_of(lead)
        matches = self._tapbacks.find(keys)
        return [match.tags for match in matches] if covers(matches, keys) else []

    def auto_reply(self, keys: Sequence[str]) -> AutoReply | None:
        matches = self._automatic.find(keys)
        tags = tags_of(matches)
        if tags.isdisjoint(("certain", "likely")):
            return None
        return AutoReply([match.span for match in matches], "certain" in tags)
