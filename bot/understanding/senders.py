"""Where senders give their own name or address, which is not the fault's and no business of a crew's."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from bot.understanding.lexicon import Lexicon
from bot.understanding.locating import Site
from bot.understanding.places import Precision
from bot.understanding.words import Span, Word

_LONGEST_NAME: Final = 2  # words


class Sender(NamedTuple):
    details: list[Span]
    other_sites: list[Site]  # their home stays among these when the text gives no other place


class Senders:
    def __init__(self, lexicon: Lexicon, common_words: frozenset[str]) -> None:
        self._book = lexicon.book("senders")
        self._origins = lexicon.words("senders", "origins")
        self._articles = lexicon.words("places", "articles")
        self._common_words = common_words

    def find(self, words: Sequence[Word], keys: Sequence[str], sites: Sequence[Site]) -> Sender:
        names: list[Span] = []
        home_starts: set[int] = set()
        for (first, stop), tags in self._book.find(keys):
            if "homes" in tags:
                home_starts.add(stop)
                if stop < len(keys) and keys[stop] in self._articles:
                    home_starts.add(stop + 1)
            elif "introductions" in tags and (end := self._end_of_name(words, stop, sites)):
                names.append(Span(first, end))
                if end < len(keys) and keys[end] in self._origins:
                    home_starts.add(end + 1)
        others = [site for site in sites if site.span.first not in home_starts]
        if not any(site.where.options or site.precision > Precision.NAME for site in others):
            return Sender(names, list(sites))
        return Sender([*names, *(site.span for site in sites if site not in others)], others)

    def _end_of_name(self, words: Sequence[Word], first: int, sites: Sequence[Site]) -> int | None:
        """The "tamika" of "im tamika from 9 Ash St", but not the "noticing" of "im noticing a leak"."""
        stop = first
        for word in words[first : first + _LONGEST_NAME]:
            is_unusual = word.typed.istitle() or word.key not in self._common_words
            if word.gap or not (word.key.isalpha() and is_unusual):
                break
            stop += 1
        if stop == first or any(site.span.overlaps(Span(first, stop)) for site in sites):
            return None
        if stop == len(words) or words[stop].gap or (words[first].typed.istitle() and not words[stop].typed.istitle()):
            return stop
        return stop if words[stop].key in self._origins and any(site.span.first == stop + 1 for site in sites) else None
