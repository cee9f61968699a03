"""What every kind of places file is read into."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, NamedTuple

from core.messaging.wire import Point

CORNER_JOINER: Final = " & "


class Kind(StrEnum):
    BLOCK = "block"
    ADDRESS = "address"
    CORNER = "corner"  # named for its streets, with CORNER_JOINER between them
    STREET = "street"  # one point along a street's line
    LANDMARK = "landmark"
    NEIGHBOURHOOD = "neighbourhood"
    BOUNDARY = "boundary"  # one point of a ring, in order; the name tells the rings apart


class Record(NamedTuple):
    kind: Kind
    name: str
    lat: float
    lon: float
    low: int = 0  # a block's house numbers; an address has the same one twice
    high: int = 0
    category: str = ""  # of a landmark, in the file's own words
    postcode: str = ""
    neighbourhood: str = ""

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)


@dataclass(slots=True)
class PlaceFile:
    name: str
    records: list[Record] = field(default_factory=list)
    skipped: int = 0  # rows with no name, number or coordinates

    def add(self, record: Record | None) -> None:
        if record:
            self.records.append(record)
        else:
            self.skipped += 1
