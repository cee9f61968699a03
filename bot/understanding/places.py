"""Find addresses, corners and landmarks by their shape, where no street list knows them.

A vague place ("on my street") is no place: asking costs one text, and a wrong guess costs a crew's trip.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from bot.understanding.lexicon import Lexicon
from bot.understanding.words import Span, Word, positions_outside

_HOUSE_NUMBER: Final = re.compile(r"\d{1,5}[a-d]?")
_NUMBER_WITH_ENDING: Final = re.compile(r"\d{1,3}(\D+)")
_LONGEST_NAME: Final = 4  # words


class Precision(IntEnum):
    NAME = 1  # "on Ash"
    LANDMARK = 2
    STREET = 3
    CORNER = 4
    ADDRESS = 5


class Shape(NamedTuple):
    """Words that look like a place."""

    span: Span
    precision: Precision


def without_places(words: Sequence[Word], places: Iterable[Shape]) -> list[str]:
    """The keys that are left to classify: a pothole on Water St has nothing to do with water."""
    return [words[at].key for at in positions_outside(len(words), (place.span for place in places))]


class PlaceFinder:
    def __init__(self, lexicon: Lexicon, common_words: frozenset[str]) -> None:
        def listed(name: str) -> frozenset[str]:
            return lexicon.words("places", name)

        self.suffixes = listed("suffixes")
        self.loose_suffixes = listed("loose_suffixes")
        self.prefixes = listed("prefixes")
        self.landmarks = listed("landmarks")
        self.directions = listed("directions")
        self.names = listed("names")
        self.names_before_suffix = listed("names_before_suffix")
        self.name_endings = listed("name_endings")
        self.ordinal_endings = listed("ordinal_endings")
        self.prepositions = listed("prepositions")
        self.articles = listed("articles")
        self.crossings = listed("crossings")
        self.particles = listed("particles")
        self.blocks = listed("blocks")
        self.units = listed("units")
        self.fixtures = listed("fixtures")
        self.vague = listed("vague")
        self.street_words = self.suffixes | self.loose_suffixes
        self.never_names = listed("never_names") | self.prepositions | self.articles | self.crossings | self.units
        self.common_words = common_words | self.never_names | self.vague | self.fixtures

    def find(self, words: Sequence[Word]) -> list[Shape]:
        """Every place in the text, in order and without overlap."""
        return _Scan(self, words).places()


class _Scan:
    """One text's search. Each method takes the position at which a shape would start, and says where it stops."""

    def __init__(self, lists: PlaceFinder, words: Sequence[Word]) -> None:
        self._lists = lists
        self._words = words
        # Blank keys at the end spare every look ahead a bounds check, and serve as the word before the first.
        self._keys = [word.key for word in words] + [""] * 8
        self._capitals_tell = 3 * sum(word.typed.islower() for word in words) >= len(words) or len(words) < 4

    def places(self) -> list[Shape]:
        places: list[Shape] = []
        at = 0
        while at < len(self._words):
            place = self._place(at)
            if place is None:
                at += 1
                continue
            if places and (joined := self._join(places[-1], place)):
                places[-1] = joined
            else:
                places.append(self._with_landmark_before(place, places[-1].span.stop if places else 0))
            at = place.span.stop
        return places

    def _place(self, at: int) -> Shape | None:
        key = self._keys[at]
        if key in self._lists.never_names and not self._could_name(at):
            return None
        if stop := self._address(at):
            return Shape(Span(at, stop), Precision.ADDRESS)
        street = self._street(at, self._is_introduced(at))
        if stop := self._corner(at, street):
            return Shape(Span(at, stop), Precision.CORNER)
        if street:
            if key in self._lists.prefixes and self._is_house_number(street) and self._follows(street, "#"):
                return Shape(Span(at, street + 1), Precision.ADDRESS)
            return Shape(Span(at, street), Precision.STREET)
        if stop := self._landmark(at):
            return Shape(Span(at, stop), Precision.LANDMARK)
        if self._keys[at - 1] in self._lists.prepositions and (self._is_proper(at) or self._is_lone_ordinal(at)):
            return Shape(Span(at, self._bare_name(at) or at + 1), Precision.NAME)
        return None

    def _address(self, at: int) -> int | None:
        if not self._is_house_number(at) or self._words[at].gap[-1:] in ("$", "#") or self._continues_number(at):
            return None
        name = at + 1
        if self._keys[name] in self._lists.blocks:
            name += 2 if self._keys[name + 1] in self._lists.prepositions else 1
        elif self._keys[name] in self._lists.particles and self._keys[name + 2] in self._lists.prefixes:
            name += 2
        if not self._follows(name):
            return None
        if stop := self._street(name, introduced=True):
            return stop
        stop = self._bare_name(name)
        while stop and self._keys[stop] in self._lists.name_endings and self._follows(stop):
            stop += 1
        if stop and len(self._keys[at]) > 1 and not self._keys[name].isdecimal():
            is_whole_text = at == 0 and stop == len(self._words)
            if is_whole_text or self._keys[at - 1] in self._lists.prepositions or self._is_proper(stop - 1):
                return stop
        return None

    def _street(self, at: int, introduced: bool) -> int | None:
        if self._keys[at] in self._lists.prefixes and (stop := self._numbered_name(at) or self._name_after(at)):
            return stop
        lists, keys = self._lists, self._keys
        for suffix in range(at + 1, at + _LONGEST_NAME + 1):
            if not self._could_name(suffix - 1) or not self._follows(suffix):
                return None
            if keys[suffix] in lists.street_words and self._names_street(at, suffix, introduced):
                stop = suffix + 1
                if keys[stop] in lists.suffixes and self._follows(stop):  # "Mill Lane Rd"
                    stop += 1
                has_quarter = len(keys[stop]) == 2 and keys[stop] in lists.directions and self._follows(stop)
                return stop + 1 if has_quarter and self._words[stop].typed.isupper() else stop
        return None

    def _names_street(self, at: int, suffix: int, introduced: bool) -> bool:
        lists, keys = self._lists, self._keys
        name = range(at, suffix)
        is_loose = keys[suffix] in lists.loose_suffixes
        is_distinct = all(map(self._is_distinct, name))
        if keys[suffix + 1] in lists.fixtures and self._follows(suffix + 1) and not is_distinct:
            return False  # "2 broken street lights"
        if is_loose and keys[suffix - 1] in lists.vague and not self._is_capitalised(suffix):
            return False  # "in right lane"
        if introduced:
            has_number = self._is_house_number(at - 1)
            return is_distinct or not any(keys[word] in lists.vague for word in name[:-1]) or has_number
        if not is_loose:
            return all(map(self._is_distinct, name[:-1]))
        if is_distinct:
            return True
        return all(map(self._is_capitalised, range(at, suffix + 1)))

    def _name_after(self, at: int) -> int | None:
        """The name that follows its kind: "calle 8", "avenida de los Insurgentes", "parque Lincoln"."""
        stop = None
        before = at - 1 - (self._keys[at - 1] in self._lists.articles)
        expects_name = at == 0 or self._keys[before] in self._lists.prepositions  # not "la calle parece un río"
        for word in range(at + 1, at + _LONGEST_NAME + 2):
            if not self._follows(word):
                break
            if word == at + 1 and self._is_street_number(word) and self._keys[at] in self._lists.prefixes:
                stop = word + 1
            elif self._is_proper(word) or (self._is_distinct(word) and (stop or (word == at + 1 and expects_name))):
                if stop and not self._is_capitalised(word) and (self._is_capitalised(stop - 1) or word > at + 2):
                    break
                stop = word + 1
            elif self._keys[word] not in self._lists.particles:
                break
        return stop

    def _numbered_name(self, at: int) -> int | None:
        """Ordinary words that only a house number marks as a name: "100 calle luna", "calle río grande 100"."""
        stop = at + 1
        while stop < at + _LONGEST_NAME and self._follows(stop) and self._is_plain_name(stop):
            stop += 1
        if stop == at + 1:
            return None
        if self._is_house_number(stop) and self._follows(stop, "#") and self._ends_phrase(stop + 1):
            return stop
        if self._is_house_number(at - 1) and (at == 1 or self._is_introduced(at - 1)):
            return self._name_after(at) or (stop if self._ends_phrase(stop) else at + 2)
        return None

    def _is_plain_name(self, at: int) -> bool:
        return self._keys[at].isalpha() and self._could_name(at) and self._keys[at] not in self._lists.vague

    def _ends_phrase(self, at: int) -> bool:
        key = self._keys[at]
        return not self._follows(at) or (key in self._lists.never_names and key not in self._lists.units)

    def _corner(self, at: int, street: int | None) -> int | None:
        link = street or self._bare_name(at) or self._plain_word_crossing_numbered(at)
        if link is None or link >= len(self._words):
            return None
        if self._words[link].gap in ("/", "+"):
            other = link
        elif self._keys[link] in self._lists.crossings and self._follows(link):
            other = link + 1 + (self._keys[link + 1] in self._lists.particles)
        else:
            return None
        if self._is_house_number(other) and self._address(other):
            return None
        if stop := self._street(other, introduced=False):
            return stop if street or not self._keys[at].isdecimal() or self._is_introduced(at) else None
        stop = self._bare_name(other)
        if stop is None or street:
            return stop
        if self._keys[at].isdecimal() and self._keys[other].isdecimal():
            return None
        is_numbered = self._is_ordinal(at) or self._is_ordinal(other)
        is_proper = self._is_proper(link - 1) and self._is_proper(other)
        is_alone = at == 0 and stop == len(self._words)
        return stop if is_numbered or is_proper or is_alone or self._is_introduced(at) else None

    def _plain_word_crossing_numbered(self, at: int) -> int | None:
        """The "river" of "at river & 2nd", which nothing else marks as a name."""
        is_crossed = self._keys[at + 1] in self._lists.crossings and self._is_lone_ordinal(at + 2)
        is_name = is_crossed and self._could_name(at) and self._keys[at] not in self._lists.vague
        return at + 1 if is_name and (at == 0 or self._is_introduced(at)) else None

    def _landmark(self, at: int) -> int | None:
        if self._keys[at] in self._lists.landmarks:
            return self._name_after(at)
        stop = self._bare_name(at)
        if stop is None or self._keys[at].isdecimal():
            return None
        if self._keys[stop - 1] not in self._lists.landmarks:
            if self._keys[stop] not in self._lists.landmarks or not self._follows(stop):
                return None
            stop += 1
        while self._keys[stop] in self._lists.landmarks and self._follows(stop):
            stop += 1
        before = at - 1 - (self._keys[at - 1] in self._lists.articles)
        is_alone = at == 0 and stop == len(self._words)
        return stop if is_alone or self._keys[before] in self._lists.prepositions or self._is_proper(at) else None

    def _bare_name(self, at: int) -> int | None:
        """A street without its suffix: "elm", "w baltimore", "3rd", "8"."""
        if self._is_street_number(at):
            return at + 1
        stop = at
        while stop < at + 3 and self._is_distinct(stop) and (stop == at or self._follows(stop)):
            ends_capitals = self._is_proper(stop - 1) and not self._is_capitalised(stop)
            if stop > at and (ends_capitals or self._keys[stop] in self._lists.directions):
                break
            stop += 1
            if self._is_ordinal(stop - 1):
                break
        return stop if stop > at and self._keys[stop - 1] not in self._lists.directions else None

    def _join(self, earlier: Shape, later: Shape) -> Shape | None:
        """One place said in two parts: "Lincoln School on Hill St", "Oak St near 3rd"."""
        between = self._keys[earlier.span.stop : later.span.first]
        links = self._lists.prepositions | self._lists.articles
        if Precision.ADDRESS in (earlier.precision, later.precision) or not 0 < len(between) <= 3:
            return None
        if links.issuperset(between) and self._follows(earlier.span.stop):
            return Shape(Span(earlier.span.first, later.span.stop), max(earlier.precision, later.precision))
        return None

    def _with_landmark_before(self, place: Shape, floor: int) -> Shape:
        """Keep the landmark of "by the library on 5th St", but not the subject of "the park on 5th St is dirty"."""
        lists, keys, first = self._lists, self._keys, place.span.first
        if first - 4 < floor or place.precision is Precision.ADDRESS:
            return place
        lead, article, landmark, link = keys[first - 4 : first]
        if landmark in lists.landmarks and article in lists.articles and {lead, link} <= lists.prepositions:
            return Shape(Span(first - 3, place.span.stop), place.precision)
        return place

    def _follows(self, at: int, also: str = "") -> bool:
        """There is a word here, with no break before it. The dot of "N. Main" or "St. Paul" is no break."""
        if at >= len(self._words):
            return False
        gap = self._words[at].gap
        is_abbreviation = len(self._keys[at - 1]) < 3 or self._keys[at - 1] in self._lists.prefixes
        return gap in ("", "-", also) or (gap == "." and is_abbreviation and not self._ends_street(at - 1))

    def _ends_street(self, at: int) -> bool:
        return self._keys[at] in self._lists.suffixes and self._could_name(at - 1) and not self._is_house_number(at - 1)

    def _is_introduced(self, at: int) -> bool:
        return self._keys[at - 1] in self._lists.prepositions and self._follows(at)

    def _is_house_number(self, at: int) -> bool:
        return self._keys[at][:1].isdecimal() and _HOUSE_NUMBER.fullmatch(self._keys[at]) is not None

    def _continues_number(self, at: int) -> bool:
        """The 200 of "1,200", or the 30 of "9:30"."""
        word = self._words[at]
        return (
            self._keys[at - 1].isdecimal()
            and word.gap in (",", ".", ":", "/")
            and word.start - self._words[at - 1].end == 1
        )

    def _is_street_number(self, at: int) -> bool:
        key = self._keys[at]
        if not key.isdecimal() or len(key) > 3 or self._keys[at + 1] in self._lists.units:
            return False
        return not self._words[at].gap.endswith("$") and not self._continues_number(at)

    def _is_ordinal(self, at: int) -> bool:
        numbered = _NUMBER_WITH_ENDING.fullmatch(self._keys[at])
        return numbered is not None and numbered[1] in self._lists.ordinal_endings

    def _is_lone_ordinal(self, at: int) -> bool:
        return self._is_ordinal(at) and self._keys[at + 1] not in self._lists.units

    def _is_capitalised(self, at: int) -> bool:
        return self._capitals_tell and at < len(self._words) and self._words[at].typed.istitle()

    def _is_proper(self, at: int) -> bool:
        """Has a capital that the start of a sentence does not explain."""
        if not self._is_capitalised(at) or not self._could_name(at) or self._keys[at] in self._lists.vague:
            return False
        return (at > 0 and self._follows(at)) or self._keys[at] not in self._lists.common_words

    def _could_name(self, at: int) -> bool:
        key = self._keys[at]
        if key[:1].isdecimal():
            return self._is_ordinal(at) or (self._is_street_number(at) and self._keys[at + 1] in self._lists.suffixes)
        if key in self._lists.names_before_suffix and self._keys[at + 1] in self._lists.street_words:
            return self._keys[at + 1] in self._lists.suffixes or self._is_house_number(at - 1)
        return bool(key) and (key not in self._lists.never_names or key in self._lists.directions)

    def _is_distinct(self, at: int) -> bool:
        """More likely part of a name than of the sentence around it."""
        key, lists = self._keys[at], self._lists
        if not self._could_name(at):
            return False
        if key not in lists.common_words or key in lists.names:
            return not key.isdecimal()
        return key in lists.directions or self._is_proper(at)
