"""Addresses, corners and lone streets in one text.

Many streets are named with everyday words, so a name counts only with enough around it: a suffix, a house number
that the street has, a street that it meets, or a word such as "at" before it.
"""

from collections.abc import Iterator
from typing import Final

from bot.places.choices import Find, Option, Shape
from bot.places.index import Index
from bot.places.layout import Layout
from bot.places.sentence import Sentence
from bot.places.streets import Naming, StreetReader
from core.messaging.wire import Point
from core.places.records import CORNER_JOINER

_SELDOM_A_COUNT: Final = 100  # "3 light poles" is a count; "900 light" is not
_CORNER_SIGNS: Final = ("/", "+", "\\", "./")
_NUMBER_AFTER_NAME: Final = 0.05  # breaks the tie in "12 Elm 4"


class Scan:
    def __init__(self, index: Index, layout: Layout, sentence: Sentence) -> None:
        self.sentence = sentence
        self.streets = StreetReader(index, sentence)
        self._index, self._layout = index, layout
        self._vocabulary = sentence.vocabulary

    def finds(self) -> list[Find]:
        """Every reading, overlapping or not."""
        finds: list[Find] = []
        for at, term in enumerate(self.sentence.terms):
            if term.number and self.sentence.is_house_number(at):
                finds += self._addresses(at)
            for naming in self.streets.at(at):
                finds += self._corners(naming)
                finds += filter(None, (self._address_with_number_after(naming), self._lone_street(naming)))
        return finds

    def houses(self, naming: Naming, number: str) -> list[Option]:
        streets = self._index.streets
        # 1200 E Main is not 1200 W Main, if there is an E Main at all.
        is_directed = any(streets[street].direction == naming.direction != "" for street in naming.costs)
        digits = int(number if number.isdecimal() else number[:-1])
        return [
            Option(cost + doubt, streets[street].address(number.upper()), point)
            for street, cost in naming.costs.items()
            if not is_directed or streets[street].direction in (naming.direction, "")
            for doubt, point in self._layout.houses(street, digits)
        ]

    def meetings(self, one: Naming, other: Naming) -> list[Option]:
        streets = self._index.streets
        return [
            Option(a_cost + b_cost, streets[a].label + CORNER_JOINER + streets[b].label, point)
            for a, a_cost in one.costs.items()
            for b, b_cost in other.costs.items()
            for point in self._layout.corners(a, b)
        ]

    def _addresses(self, at: int) -> Iterator[Find]:
        sentence = self.sentence
        for name in self._name_starts(at):
            for naming in self.streets.at(name):
                options = self.houses(naming, sentence.keys[at])
                if self._is_address(at, naming, exists=bool(options)):
                    yield Find(at, self._past_suite(naming.stop), Shape.ADDRESS, options, (naming,), sentence.keys[at])

    def _name_starts(self, number: int) -> list[int]:
        """Past whatever may stand between a number and its street: "-1210", "1/2", "B", "block of", "de la"."""
        sentence, vocabulary, keys = self.sentence, self._vocabulary, self.sentence.keys
        at = number + 1
        starts = [at]
        if keys[at].isdecimal() and sentence.gap(at) in ("-", "/"):
            at += 1
        elif keys[at].isdecimal() and keys[at + 1].isdecimal() and sentence.gap(at + 1) == "/":
            at += 2
        elif len(keys[at]) == 1 and keys[at].isalpha() and not sentence.terms[at].direction:
            at += keys[at] not in vocabulary.crossings
        if keys[at] in vocabulary.blocks:
            at += 2 if keys[at + 1] in vocabulary.prepositions else 1
        elif keys[at] in vocabulary.particles and sentence.terms[number].number >= _SELDOM_A_COUNT:
            at += 2 if keys[at + 1] in vocabulary.particles else 1
        if at > number + 1:
            starts.append(at)
        return [at for at in starts if sentence.follows(at) or (sentence.gap(at) == "," and sentence.terms[at].kind)]

    def _is_address(self, at: int, naming: Naming, exists: bool) -> bool:
        sentence = self.sentence
        is_large = sentence.terms[at].number >= _SELDOM_A_COUNT
        is_introduced = sentence.is_introduced_with_article(at)
        if naming.kind:
            return exists or naming.is_exact or (not naming.is_doubtful and (is_large or is_introduced))
        last = sentence.keys[naming.stop - 1]
        if last.isdecimal() or last in self._vocabulary.blocks or sentence.keys[naming.first] in self._vocabulary.units:
            return False
        if naming.stop == at + 2 and last in self._vocabulary.directions and not sentence.is_answer:
            return False  # "on 95 north" is a highway
        ends_phrase = sentence.ends_phrase(naming.stop) or sentence.is_capitalised(naming.stop - 1)
        signs = is_large + is_introduced + ends_phrase + bool(naming.direction) + (naming.stop - naming.first > 1)
        doubts = naming.is_ordinary + (not naming.is_exact) + (not exists) + (last in self._vocabulary.function_words)
        return signs > doubts

    def _past_suite(self, stop: int) -> int:
        """Takes in "Suite 200", "#4", "Apt B-2" and "2nd floor", whose numbers would mislead what reads the rest."""
        sentence, keys, suites = self.sentence, self.sentence.keys, self._vocabulary.suites
        if sentence.gap(stop).strip(".,# "):
            return stop
        if keys[stop][:1].isdecimal() and keys[stop + 1] in suites and not keys[stop + 2][:1].isdecimal():
            return stop + 2
        if keys[stop] in suites and (len(keys[stop + 1]) == 1 or any(map(str.isdecimal, keys[stop + 1]))):
            return stop + 3 if sentence.gap(stop + 2) == "-" else stop + 2
        return stop + 1 if sentence.gap(stop).endswith("#") and len(keys[stop]) < 4 else stop

    def _address_with_number_after(self, naming: Naming) -> Find | None:
        """As in "Calle Mayor, 5", "Av Juárez #120" and "Lindenweg 7"."""
        sentence, vocabulary = self.sentence, self._vocabulary
        at = naming.stop + (sentence.keys[naming.stop] in vocabulary.number_signs)
        if not sentence.terms[at].number or sentence.keys[at + 1] in vocabulary.units:
            return None
        if sentence.gap(at).strip(".,#° ") or (
            sentence.keys[at + 1].isdecimal() and sentence.gap(at + 1) in (":", "/")
        ):
            return None
        street = self._index.streets[naming.best[0]]
        is_usual = street.number_follows or sentence.keys[naming.first] in vocabulary.leading_kinds
        if not is_usual and ("#" in sentence.gap(at) or not sentence.ends_phrase(at + 1)):
            return None
        if not is_usual and (sentence.is_house_number(naming.first - 1) or not self._stands_alone(naming)):
            return None
        if naming.is_ordinary and not naming.kind and not sentence.is_introduced(naming.first):
            return None
        options = [
            option._replace(cost=option.cost + _NUMBER_AFTER_NAME) for option in self.houses(naming, sentence.keys[at])
        ]
        if not options and not (is_usual and self._stands_alone(naming)):
            return None
        return Find(naming.first, self._past_suite(at + 1), Shape.ADDRESS, options, (naming,), sentence.keys[at])

    def _corners(self, one: Naming) -> Iterator[Find]:
        sentence, vocabulary, link = self.sentence, self._vocabulary, self.sentence.keys[one.stop]
        is_plain_link = link in vocabulary.and_words or sentence.gap(one.stop) in _CORNER_SIGNS
        has_met = False
        for start in self._second_street_starts(one):
            if has_met:  # "and The Parade" is not "and the Parade Cir" as well
                break
            for other in self.streets.at(start):
                options = self.meetings(one, other)
                if options and self._is_corner(one, other, is_plain_link):
                    has_met = True
                    stop = self._past_third_street(one, other.stop) if link in vocabulary.between else other.stop
                    yield Find(one.first, stop, Shape.CORNER, options, (one, other))
                elif (is_plain_link or link in vocabulary.crossings) and self._is_failed_corner(one, other):
                    yield Find(one.first, other.stop, Shape.CORNER, [], (one, other))

    def _second_street_starts(self, one: Naming) -> list[int]:
        sentence, vocabulary, at = self.sentence, self._vocabulary, one.stop
        if sentence.gap(at) in _CORNER_SIGNS:
            return [at]
        if not sentence.follows(at) and sentence.gap(at) not in (",", "("):
            return []
        starts = [at] if one.kind or sentence.is_answer else []  # "Elm St, Oak Ave"
        if sentence.keys[at] in vocabulary.crossings or sentence.keys[at] in vocabulary.prepositions:
            for start in range(at + 1, at + 5):  # "at the corner of", "esquina con la"
                if not sentence.follows(start):
                    break
                starts.append(start)
                key = sentence.keys[start]
                if not any(key in words for words in self._linking_words):
                    break
        return starts

    @property
    def _linking_words(self) -> tuple[frozenset[str], ...]:
        vocabulary = self._vocabulary
        return vocabulary.articles, vocabulary.particles, vocabulary.prepositions, vocabulary.corner_openers

    def _is_corner(self, one: Naming, other: Naming, is_plain_link: bool) -> bool:
        """Given that the two meet."""
        sentence = self.sentence
        is_introduced = sentence.is_introduced_with_article(one.first)
        is_weak, is_other_weak = (naming.is_ordinary and naming.is_bare for naming in (one, other))
        if is_other_weak and not sentence.ends_phrase(other.stop) and not (is_plain_link and is_introduced):
            return False  # "Elm St and light poles"
        if is_other_weak and other.first == one.stop and not is_plain_link and not sentence.is_answer:
            return False  # "Elm St park"
        if not is_plain_link:  # in "light at Pratt St", the light is the fault
            has_article = sentence.keys[other.first - 1] in self._vocabulary.articles
            return (not is_weak or sentence.is_introduced(one.first)) and not (is_other_weak and has_article)
        if is_weak and is_other_weak:
            return sentence.is_introduced(one.first) or sentence.is_capitalised(other.first)
        return True

    def _is_failed_corner(self, one: Naming, other: Naming) -> bool:
        def is_firm(naming: Naming) -> bool:
            if naming.kind:
                return not naming.is_doubtful
            return naming.is_exact and (not naming.is_ordinary or self.sentence.is_answer)

        is_marked = one.kind or other.kind or self.sentence.is_introduced(one.first)
        return bool(is_marked) and is_firm(one) and is_firm(other)

    def _past_third_street(self, street: Naming, stop: int) -> int:
        """The "and Oak" of "Main between Elm and Oak"."""
        if self.sentence.keys[stop] not in self._vocabulary.and_words:
            return stop
        return max((third.stop for third in self.streets.at(stop + 1) if self.meetings(street, third)), default=stop)

    def _lone_street(self, naming: Naming) -> Find | None:
        if naming.is_doubtful or not self._stands_alone(naming):
            return None
        streets, sentence = self._index.streets, self.sentence
        least = naming.cost
        likely = [(cost, streets[street]) for street, cost in naming.costs.items() if cost < least + 0.5]
        options = [Option(cost, street.label, Point(*street.spot)) for cost, street in likely if street.spot]
        # With nothing to bear the name out, only a close match may send a crew.
        is_close = least < 1 and (naming.kind or sentence.is_answer)
        if len(options) < len(likely) or not is_close or sentence.extends_another_name(naming.first):
            options = []
        return Find(naming.first, naming.stop, Shape.STREET, options, (naming,))

    def _stands_alone(self, naming: Naming) -> bool:
        sentence, vocabulary = self.sentence, self._vocabulary
        first, last = naming.first, naming.stop - 1
        is_introduced = sentence.is_introduced(first)
        if naming.kind:
            is_marked = sentence.keys[last] in vocabulary.abbreviated_kinds or sentence.is_capitalised(last)
            if sentence.keys[first] in vocabulary.function_words and not sentence.terms[first].direction:
                return sentence.is_capitalised(first) and is_marked  # "a street", but "A St"
            if sentence.keys[first] in vocabulary.leading_kinds:
                return not naming.is_ordinary or is_introduced or is_marked or sentence.ends_phrase(naming.stop)
            return is_marked or is_introduced or (not naming.is_ordinary and naming.cost < 1)
        if sentence.keys[last].isdecimal() or sentence.keys[last] in vocabulary.function_words:
            return False
        if not naming.is_exact:
            return sentence.is_answer and is_introduced and sentence.ends_phrase(naming.stop)
        if naming.is_ordinary:
            is_marked = sentence.is_answer or sentence.is_capitalised(last) or bool(naming.direction)
            return is_introduced and is_marked and sentence.ends_phrase(naming.stop)
        return is_introduced or sentence.is_answer or self._index.streets[naming.best[0]].number_follows
