"""The listed streets that a run of words may name."""

from typing import Final, NamedTuple

from bot.places.index import Index, Street
from bot.places.sentence import Sentence

# What each difference from the listed name costs; see `choices` for the scale.
_DIRECTION_LEFT_OUT: Final = 0.3
_DIRECTION_ADDED: Final = 0.4
_OTHER_DIRECTION: Final = 1.5
_SUFFIX_AS_NAME: Final = 0.3
_KIND_ADDED: Final = 0.4
_OTHER_KIND: Final = 1.0
_TRANSLATED_KIND: Final = 0.3  # "calle" is said of avenues too
_SHORTENED: Final = 0.8
_MOST: Final = 1.95
_GENERAL_KINDS: Final = ("st", "ave")


class Naming(NamedTuple):
    """Some words read as a street's name. There may be several readings from one word on."""

    first: int
    stop: int
    costs: dict[int, float]  # by street
    direction: str
    kind: str
    is_ordinary: bool  # the name's words are everyday ones, or a bare number
    is_exact: bool

    @property
    def is_bare(self) -> bool:
        return not self.kind and not self.direction

    @property
    def cost(self) -> float:
        return min(self.costs.values())

    @property
    def is_doubtful(self) -> bool:
        """As likely to be a street that the list lacks, unless a number or a corner bears it out."""
        return not self.is_exact and self.cost > _OTHER_KIND

    @property
    def best(self) -> list[int]:
        least = self.cost
        return [street for street, cost in self.costs.items() if cost == least]


class _Opening(NamedTuple):
    name: int  # where the name proper starts
    direction: str
    kind: str


class StreetReader:
    """One text's street names, each worked out when first asked for."""

    def __init__(self, index: Index, sentence: Sentence) -> None:
        self._index, self._sentence = index, sentence
        self._known: dict[int, list[Naming]] = {}

    def at(self, first: int) -> list[Naming]:
        sentence = self._sentence
        if not sentence.terms[first].opens_street and first not in sentence.joined:
            return []
        if first not in self._known:
            self._known[first] = self._read(first)
        return self._known[first]

    def _read(self, first: int) -> list[Naming]:
        index, namings = self._index, []
        for opening in self._openings(first):
            for key, stop, cost in self._sentence.names(opening.name):
                for keys, extra in ((index.street_keys, 0.0), (index.short_keys, _SHORTENED)):
                    if key in keys:
                        namings += self._endings(first, opening, stop, keys[key], cost + extra)
        # A street that is named rightly is not a slip for another, even if the other would fit the number better.
        right = {naming.stop for naming in namings if naming.is_exact and naming.cost < _OTHER_KIND}
        # And in "Oak Ct", the words "Oak" alone are no name for Oak St.
        whole = {naming.stop - 1 for naming in namings if naming.kind and self._sentence.terms[naming.stop - 1].kind}
        return [
            naming
            for naming in namings
            if (naming.is_exact or naming.stop not in right) and (naming.kind or naming.stop not in whole)
        ]

    def _openings(self, first: int) -> list[_Opening]:
        sentence = self._sentence
        openings = [_Opening(first, "", "")]
        direction = sentence.terms[first].direction
        if direction and sentence.follows(first + 1):
            openings.append(_Opening(first + 1, direction, ""))
        at, direction, _ = openings[-1]
        if sentence.keys[at] in sentence.vocabulary.leading_kinds:
            for name in range(at + 1, at + 4):
                if not sentence.follows(name):
                    break
                openings.append(_Opening(name, direction, sentence.terms[at].kind))
                if sentence.keys[name] not in sentence.vocabulary.particles:
                    break
        return openings

    def _endings(self, first: int, opening: _Opening, stop: int, streets: list[int], cost: float) -> list[Naming]:
        sentence = self._sentence
        name, direction, kind = opening
        is_ordinary = sentence.is_ordinary(name, stop)
        if not kind and stop > name + 1 and sentence.terms[stop - 1].kind and not sentence.terms[stop].kind:
            extra = _SUFFIX_AS_NAME  # "Falls Rd" is Falls Rd before it is Falls Road Ter
        else:
            extra = 0.0
        ends = []
        if not kind and sentence.terms[stop].kind and sentence.follows(stop):
            if not self._is_fixture(name, stop):
                ends.append((stop + 1, direction, sentence.terms[stop].kind))
            if sentence.keys[stop] not in sentence.vocabulary.abbreviated_kinds:
                ends.append((stop, direction, kind))
        elif kind or not self._runs_on(stop):
            ends.append((stop, direction, kind))
        for end, _, its_kind in ends[:1]:  # "Market St W"
            after = sentence.terms[end].direction if sentence.follows(end) else ""
            if after and any(self._index.streets[street].direction == after for street in streets):
                ends.append((end + 1, after, its_kind))
        namings = []
        for end, its_direction, its_kind in ends:
            costs = {}
            for street in streets:
                total = cost + extra + _difference(self._index.streets[street], its_direction, its_kind, bool(kind))
                if total <= _MOST:
                    costs[street] = total
            if costs:
                namings.append(Naming(first, end, costs, its_direction, its_kind, is_ordinary, not cost))
        return namings

    def _is_fixture(self, name: int, suffix: int) -> bool:
        """The suffix belongs to a thing: "main street light", "right lane"."""
        sentence, vocabulary = self._sentence, self._sentence.vocabulary
        if sentence.keys[suffix] in vocabulary.abbreviated_kinds or not sentence.is_ordinary(name, suffix):
            return False
        if sentence.terms[name - 1].number >= 100 or sentence.is_capitalised(suffix):
            return False
        if sentence.keys[suffix + 1] in vocabulary.fixtures and sentence.follows(suffix + 1):
            return not sentence.is_introduced(name) and not sentence.is_introduced(name - 1)
        return sentence.keys[suffix - 1] in vocabulary.vague and not sentence.terms[name - 1].number

    def _runs_on(self, stop: int) -> bool:
        """The words go on to make another name, as "Oak" does in "Oak Hill Rd", or an amount: "2nd floor"."""
        sentence, vocabulary = self._sentence, self._sentence.vocabulary
        if sentence.ends_phrase(stop):
            return False
        if sentence.keys[stop] in vocabulary.units:
            return sentence.keys[stop - 1][0].isdecimal() or sentence.keys[stop - 1] in vocabulary.numerals
        if sentence.keys[stop] in vocabulary.vague or sentence.keys[stop][0].isdecimal():
            return False
        has_suffix = sentence.terms[stop + 1].kind and sentence.follows(stop + 1)
        return bool(has_suffix) and sentence.keys[stop + 2] not in vocabulary.fixtures


def _difference(street: Street, direction: str, kind: str, kind_leads: bool) -> float:
    cost = 0.0
    if direction != street.direction:
        cost += _DIRECTION_LEFT_OUT if not direction else _OTHER_DIRECTION if street.direction else _DIRECTION_ADDED
    if kind and kind != street.kind:
        is_translated = kind_leads and street.has_suffix and kind in _GENERAL_KINDS
        cost += _TRANSLATED_KIND if is_translated else _OTHER_KIND if street.kind else _KIND_ADDED
    return cost
