"""A text's words, with what each may mean in a place's name and what its neighbours say about it."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from bot.places.index import Index
from bot.places.spelling import Speller
from bot.places.vocabulary import Vocabulary
from bot.understanding.words import split

_HOUSE_NUMBER: Final = re.compile(r"(\d{1,6})[a-z]?")
_CACHED_WORDS: Final = 20_000
_LOOK_AHEAD: Final = 8


class Term(NamedTuple):
    """All that can be said of a word without its sentence."""

    standard: str = ""
    readings: tuple[tuple[str, float], ...] = ()  # the listed words that it may be, each with its cost
    kind: str = ""  # of street
    direction: str = ""
    number: int = 0  # of a house
    is_ordinary: bool = True
    opens_street: bool = False


_BLANK: Final = Term()


class Dictionary:
    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.words = frozenset(index.words)
        self.stems = frozenset(index.stems)
        self._index = index
        self._ordinary = frozenset(index.ordinary)
        self._speller = Speller(index.words, index.slips)
        self.term = lru_cache(_CACHED_WORDS)(self._term)

    def _term(self, key: str) -> Term:
        vocabulary, index = self.vocabulary, self._index
        standard = vocabulary.standard(key)
        is_ordinary = key in self._ordinary or key.isdecimal() or len(key) == 1
        readings = [(standard, 0.0)] if standard in self.words else []
        kind = vocabulary.street_kinds.get(key, "")
        if not is_ordinary:
            slips = self._speller.near(key)
            if not readings:
                kind = next((vocabulary.street_kinds[word] for word, _ in slips if word in vocabulary.street_kinds), "")
            readings += [(vocabulary.standard(word), cost) for word, cost in slips]
        direction = vocabulary.directions.get(key, "")
        opens_street = bool(direction) or key in vocabulary.leading_kinds
        opens_street |= any(
            word in self.stems or word in index.street_keys or word in index.short_keys for word, _ in readings
        )
        number = int(house[1]) if (house := _HOUSE_NUMBER.fullmatch(key)) else 0
        return Term(standard, tuple(readings), kind, direction, number, is_ordinary, opens_street)


class Sentence:
    def __init__(self, text: str, dictionary: Dictionary, is_answer: bool) -> None:
        self.vocabulary = dictionary.vocabulary
        self.is_answer = is_answer
        self.words = split(text)
        self.size = len(self.words)
        self._dictionary = dictionary
        keys = [word.key for word in self.words]
        # The blanks spare every look ahead a bounds check, and serve as the words before the first.
        self.keys = keys + [""] * _LOOK_AHEAD
        self.terms = [*map(dictionary.term, keys), *[_BLANK] * _LOOK_AHEAD]
        self._capitals_tell = not text.istitle()
        # Where a name was typed as two words: "bel air", "twenty fifth".
        listed, numerals = dictionary.words, self.vocabulary.numerals
        self.joined = {
            at: numerals.get(pair, pair)
            for at, pair in enumerate(map(str.__add__, keys, keys[1:]))
            if (pair in listed or pair in numerals) and self.follows(at + 1)
        }

    def gap(self, at: int) -> str:
        return self.words[at].gap if at < self.size else ""

    def follows(self, at: int) -> bool:
        """There is a word here, with no break before it. The dot of "N. Main" or "Ave. and" is no break."""
        if at >= self.size:
            return False
        gap = self.words[at].gap
        if gap in ("", "-", "'", "’"):
            return True
        before = self.keys[at - 1]
        is_abbreviation = len(before) < 3 or (len(before) < 5 and before in self.vocabulary.spellings)
        return gap in (".", ".ª", "°") and is_abbreviation

    def names(self, first: int) -> list[tuple[str, int, float]]:
        """The key, stop and cost of each run of words from here that may be a listed name."""
        found = []
        stems, pending = self._dictionary.stems, [("", first, 0.0)]
        while pending:
            stem, at, cost = pending.pop()
            longer = [(stem + word, at + 1, cost + slip) for word, slip in self.terms[at].readings]
            if at in self.joined:
                longer.append((stem + self.joined[at], at + 2, cost))
            found += longer
            pending += [name for name in longer if name[0] in stems and self._continues_name(name[1])]
        return found

    def _continues_name(self, at: int) -> bool:
        return self.follows(at) or (self.gap(at) == "/" and self.keys[at].isdecimal())  # "23 1/2 St"

    def is_introduced(self, at: int) -> bool:
        """What stands before this word promises a place: "at", "corner of", or the question that was asked."""
        vocabulary, before = self.vocabulary, self.keys[at - 1]
        if at == 0 or not self.follows(at):
            return self.is_answer
        return before in vocabulary.prepositions or before in vocabulary.corner_openers

    def is_introduced_with_article(self, at: int) -> bool:
        return self.is_introduced(at - 1 if self.keys[at - 1] in self.vocabulary.articles else at)

    def ends_phrase(self, stop: int) -> bool:
        """No word follows that the one before could be describing, as "poles" does in "3 light poles"."""
        return not self.follows(stop) or self.keys[stop] in self.vocabulary.function_words

    def is_ordinary(self, first: int, stop: int) -> bool:
        return all(term.is_ordinary for term in self.terms[first:stop])

    def is_capitalised(self, at: int) -> bool:
        """Has a capital that the start of a sentence does not explain."""
        return self._capitals_tell and at > 0 and self.follows(at) and self.words[at].typed.istitle()

    def extends_another_name(self, at: int) -> bool:
        """The "Park Dr" of "Rancho Park Dr" is not Park Dr."""
        if at == 0 or not self.follows(at) or self.keys[at - 1] in self.vocabulary.function_words:
            return False
        return not self.terms[at - 1].is_ordinary or self.is_capitalised(at - 1)

    def is_house_number(self, at: int) -> bool:
        """Not a price, a case number, or the end of "9:30" or "1,200"."""
        if not self.terms[at].number or self.keys[at - 1] in self.vocabulary.references:
            return False
        word = self.words[at]
        if word.gap.endswith(("#", "＃", "$")):
            return False
        is_attached = word.gap in (",", ".", ":", "/") and word.start - self.words[at - 1].end == 1
        return not (is_attached and self.keys[at - 1].isdecimal())
