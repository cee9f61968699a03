"""A few words that change or complete an earlier place: "no, I meant Oak Street", "41 not 14"."""

from typing import Final

from bot.places.choices import Find, Option, Shape
from bot.places.index import Index
from bot.places.scan import Scan
from bot.places.streets import Naming

_LESS_LIKELY: Final = 0.5


class Correction:
    def __init__(self, index: Index, earlier: Find | None, scan: Scan) -> None:
        self._index, self._earlier, self._scan, self._sentence = index, earlier, scan, scan.sentence

    def best(self, finds: list[Find]) -> Find | None:
        """Given the places in the text taken by itself."""
        wanted = [find for find in finds if not self._is_denied(find.first)]
        whole = [find for find in wanted if find.shape in (Shape.ADDRESS, Shape.CORNER, Shape.LANDMARK)]
        if whole:
            return next((find for find in whole if not self._repeats_earlier(find)), whole[0])
        earlier = self._earlier
        if earlier is None or not earlier.namings:
            return wanted[0] if wanted else None
        streets = [find for find in wanted if find.shape is Shape.STREET]
        new = [find for find in streets if not self._repeats_earlier(find)]
        number = self._new_number(earlier, finds)
        if new:
            denied = [naming for find in finds if find not in wanted for naming in find.namings]
            return self._with_street(earlier, new[0], denied, number)
        if number is not None:
            return self._with_number(earlier, number)
        return streets[0] if streets and earlier.shape is Shape.STREET else None

    def _is_denied(self, at: int) -> bool:
        vocabulary, keys = self._sentence.vocabulary, self._sentence.keys
        return keys[at - 2 if keys[at - 1] in vocabulary.prepositions else at - 1] in vocabulary.negations

    def _repeats_earlier(self, find: Find) -> bool:
        earlier = self._earlier
        if earlier is None or not find.namings or find.number not in ("", earlier.number):
            return False
        return all(any(_are_alike(naming, old) for old in earlier.namings) for naming in find.namings)

    def _new_number(self, earlier: Find, finds: list[Find]) -> int | None:
        """The position of a number that stands by itself, unlike that of "3 weeks"."""
        sentence = self._sentence
        taken = {at for find in finds for at in range(find.first, find.stop)}
        for at in range(sentence.size):
            if at not in taken and sentence.is_house_number(at) and sentence.keys[at] != earlier.number:
                is_alone = sentence.ends_phrase(at + 1) or sentence.keys[at + 1] in sentence.vocabulary.blocks
                if is_alone and not self._is_denied(at) and sentence.gap(at + 1) != ":":
                    return at
        return None

    def _with_street(self, earlier: Find, street: Find, denied: list[Naming], number: int | None) -> Find:
        new = street.namings[0]
        if earlier.shape is Shape.ADDRESS:
            house = earlier.number if number is None else self._sentence.keys[number]
            return street._replace(options=self._scan.houses(new, house))
        if earlier.shape is Shape.CORNER:
            return street._replace(options=self._changed_corners(earlier, new, denied))
        old = earlier.namings[0]
        options = [] if any(_are_alike(old, naming) for naming in denied) else self._scan.meetings(old, new)
        return street._replace(options=options or street.options)

    def _changed_corners(self, earlier: Find, new: Naming, denied: list[Naming]) -> list[Option]:
        """The new street replaces the one that is denied, or else whichever leaves a corner that exists."""
        one, other = earlier.namings
        changes = [(one, self._scan.meetings(new, other)), (other, self._scan.meetings(one, new))]
        named = [change for change in changes if any(_are_alike(change[0], naming) for naming in denied)]
        kind = self._index.streets[new.best[0]].kind
        return [
            option._replace(cost=option.cost + _LESS_LIKELY * (replaced.kind != kind))
            for replaced, options in named or changes
            for option in options
        ]

    def _with_number(self, earlier: Find, at: int) -> Find:
        """A house on the same street, or a numbered street that crosses it."""
        old = earlier.namings[0]
        options = [] if earlier.shape is Shape.CORNER else self._scan.houses(old, self._sentence.keys[at])
        if earlier.shape is not Shape.ADDRESS:
            for new in self._scan.streets.at(at):
                if earlier.shape is Shape.CORNER:
                    options += self._changed_corners(earlier, new, [])
                else:
                    options += self._scan.meetings(old, new)
        if not options and earlier.shape is Shape.CORNER:
            options = [
                house for street in earlier.namings for house in self._scan.houses(street, self._sentence.keys[at])
            ]
        return Find(at, at + 1, Shape.ADDRESS, options, (old,))


def _are_alike(naming: Naming, old: Naming) -> bool:
    return not set(naming.best).isdisjoint(old.best)
