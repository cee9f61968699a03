"""Where a case is, and how we know."""

import re
from enum import StrEnum
from typing import Any, NamedTuple

from core.messaging.wire import Point


class Source(StrEnum):
    MATCHED = "matched"  # in the town's street list, or by the geocoder
    PIN = "pin"
    PHOTO = "photo"
    TYPED = "typed"  # the resident's words, in a town with no street list
    STAFF = "staff"
    UNMATCHED = "unmatched"  # the resident's words, which no crew is sent to until staff have placed them


class Location(NamedTuple):
    source: Source
    address: str | None
    point: Point | None = None
    standard: str | None = None  # the address in one spelling, where it is the resident's own words

    @property
    def address_key(self) -> str | None:
        """The same for two typings that differ only in case, spacing, punctuation or abbreviation."""
        return self.standard or (self.address and " ".join(re.findall(r"\w+", self.address.casefold())))

    def as_columns(self) -> dict[str, Any]:
        lat, lon = self.point or (None, None)
        return {
            "located_by": self.source,
            "address": self.address,
            "address_key": self.address_key,
            "lat": lat,
            "lon": lon,
        }
