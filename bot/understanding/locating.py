"""Settle which words of a text are places: what the town's street list knows, then what only looks like one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from bot.places.gazetteer import Gazetteer, Mention
from bot.understanding.lexicon import Lexicon
from bot.understanding.places import PlaceFinder, Precision, Shape
from bot.understanding.reading import Where
from bot.understanding.words import Span, Word, quote

_LONGEST_LOOSE_ANSWER: Final = 7  # words
_KEY_MASHING: Final = re.compile(r"^[b-df-hj-np-tv-xz]{4,}$|[b-df-hj-np-tv-xz]{5}|asdf|qwer|zxcv|hjk")


class Site(NamedTuple):
    """A place, and where it stands in the text."""

    span: Span
    precision: Precision
    where: Where


def best(sites: Iterable[Site]) -> Site | None:
    """A sure match, then a choice, then words as typed. Among equals the most precise, and then the first."""
    return max(
        sites, key=lambda site: (len(site.where.options) == 1, bool(site.where.options), site.precision), default=None
    )


class Locator:
    def __init__(self, lexicon: Lexicon, common_words: frozenset[str], gazetteer: Gazetteer | None) -> None:
        self._finder = PlaceFinder(lexicon, common_words)
        self._gazetteer = gazetteer
        self._leads = lexicon.book("place_answers")
        self._businesses = lexicon.words("places", "businesses")

    def find(self, text: str, words: Sequence[Word], is_answer: bool = False) -> list[Site]:
        """In text order and without overlap."""
        shapes = self._finder.find(words)
        sites: list[Site] = []
        for mention in self._gazetteer.find_all(text, is_answer) if self._gazetteer else ():
            site = _mentioned(text, words, mention, shapes)
            if site.span.size > 0:
                sites.append(site)
        for span, precision in shapes:
            touched = [site for site in sites if site.span.overlaps(span)]
            if not any(site.where.options for site in touched):
                # The list knows at most the street of "9999 Oak St", and staff will want the number too.
                spans = [span, *(site.span for site in touched)]
                span = Span(min(first for first, _ in spans), max(stop for _, stop in spans))
                sites = [site for site in sites if site not in touched]
                sites.append(Site(span, precision, Where(quote(text, words, span))))
        return sorted(sites, key=lambda site: site.span)

    def loose_answer(self, text: str, words: Sequence[Word]) -> Where | None:
        """A short answer with no shape of a place, which still points somewhere: "behind the Safeway"."""
        keys = [word.key for word in words]
        start, is_pointed = 0, False
        for match in self._leads.find(keys):
            if match.span.first > start or is_pointed:
                break
            is_pointed = "pointers" in match.tags
            start = start if is_pointed else match.span.stop
        said = keys[start:]
        if len(said) > _LONGEST_LOOSE_ANSWER or any(map(_KEY_MASHING.search, said)):
            return None
        is_named = any(key in self._businesses or key in self._finder.names for key in said)
        is_unusual = any(key.isalpha() and key not in self._finder.common_words for key in said)
        if (is_named and (is_pointed or len(said) <= 2)) or (is_unusual and is_pointed):
            return Where(quote(text, words, Span(start, len(words))))
        return None


def _mentioned(text: str, words: Sequence[Word], mention: Mention, shapes: Sequence[Shape]) -> Site:
    first = bisect_right(words, mention.start, key=lambda word: word.end)
    span = Span(first, bisect_left(words, mention.end, key=lambda word: word.start))
    typed = text[mention.start : mention.end]
    if not mention.options:
        least = Precision.STREET if mention.street else Precision.NAME
    else:
        least = Precision.ADDRESS if typed.partition(" ")[0].isdecimal() else Precision.LANDMARK
    precision = max([least, *(shape.precision for shape in shapes if shape.span.overlaps(span))])
    return Site(span, precision, Where(typed, mention.options))
