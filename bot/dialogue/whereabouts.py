"""Every clue to where a fault is, and the one place that they add up to, in whatever order they came."""

import re

from pydantic import BaseModel, Field

from bot.places import wording
from bot.places.gazetteer import Gazetteer
from bot.places.vocabulary import shipped_vocabulary
from bot.understanding.reading import Where
from core.cases.case import Case
from core.cases.location import Location, Source
from core.messaging.wire import Point
from core.places.geocoder import Place
from core.places.geometry import metres_between

AGREE_WITHIN_METRES = 300
_HOUSE_NUMBER = re.compile(r"\d+\b(?=\s)")


class Whereabouts(BaseModel):
    typed: str | None = None
    options: list[Place] = Field(default_factory=list)  # one is sure; several are a choice
    looked_up: bool = False  # the geocoder has had its try at what was typed
    pin: Point | None = None
    far_pin: Point | None = None
    photo_point: Point | None = None

    def hear(self, where: Where | None) -> None:
        if where:
            self.typed, self.options, self.looked_up = where.typed, list(where.options), False

    def take_pin(self, gazetteer: Gazetteer | None, pin: Point | None) -> None:
        """A relative may write from far away, and their own position is not the fault's."""
        if pin and gazetteer and gazetteer.is_far_outside(pin):
            self.far_pin = pin
        elif pin:
            self.pin = pin

    def take_photo_point(self, gazetteer: Gazetteer | None, point: Point | None) -> None:
        if point and not self.photo_point and not (gazetteer and gazetteer.is_far_outside(point)):
            self.photo_point = point

    def settle(self, gazetteer: Gazetteer | None) -> Location | None:
        """None when we would have to ask. A sure match outranks a pin, which outranks a photo's position."""
        point = self.pin or self.photo_point
        agreeing = [each for each in self.options if point and metres_between(point, each.point) <= AGREE_WITHIN_METRES]
        if len(agreeing) == 1:
            return Location(Source.MATCHED, agreeing[0].label, self.pin or agreeing[0].point)
        if len(self.options) == 1:
            return Location(Source.MATCHED, self.options[0].label, self.options[0].point)
        takes_words_as_typed = not ((gazetteer and gazetteer.has_streets) or self.options)
        if self.typed and takes_words_as_typed:
            return Location(Source.PIN if self.pin else Source.TYPED, self.typed, point, wording.standard(self.typed))
        if point and (self.pin or not self.options):
            address = gazetteer.address_at(point) if gazetteer else None
            return Location(Source.PIN if self.pin else Source.PHOTO, address or self.typed, point)
        return None

    def as_unmatched(self) -> Location | None:
        return Location(Source.UNMATCHED, self.typed) if self.typed else None

    def unused_pin(self, location: Location | None) -> str | None:
        """What staff should know of a pin that was not taken for the place."""
        if self.far_pin:
            return f"{self.far_pin} is far outside the town."
        if self.pin and location and location.point != self.pin:
            return f"{self.pin} is not near the place that the resident named."
        return None


def is_at(case: Case, where: Where | None) -> bool:
    names = {where.typed, *(option.label for option in where.options)} if where else set()
    return case.address is not None and wording.standard(case.address) in map(wording.standard, names)


def may_be_at(case: Case, where: Where) -> bool:
    """As a job at 14 Elm St may be "the one on elm"."""
    return is_at(case, where) or wording.is_part_of(where.typed, case.address or "")


def revise(gazetteer: Gazetteer | None, earlier: str | None, text: str, named: Where | None) -> Where | None:
    """The place that a text makes of an earlier one: "Elm St & 3rd Ave" and "no, Oak" give Oak St & 3rd Ave."""
    if earlier and (turned := wording.with_direction(earlier, text)):
        mention = gazetteer.refine(earlier, turned) if gazetteer and gazetteer.has_streets else None
        return Where(turned, mention.options if mention else ())
    if not earlier or (named and named.options):
        return named
    if gazetteer and gazetteer.has_streets:
        mention = gazetteer.refine(earlier, text)
        return (
            Where(text[mention.start : mention.end], mention.options)
            if mention and (mention.options or not named)
            else named
        )
    if not (house := _HOUSE_NUMBER.match(earlier)):
        return named
    if named:
        return named if re.search(r"\d|&", named.typed) else Where(f"{house[0]} {named.typed}")
    negations = shipped_vocabulary().negations
    numbers = re.findall(r"(?<![#\w])(\d{1,5})\b(?=\s*(\w*))", text.casefold())
    others = {number for number, after in numbers if not after or after in negations} - {house[0]}  # not "2 feet"
    return Where(others.pop() + earlier[house.end() :]) if len(others) == 1 else None
