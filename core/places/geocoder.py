"""A place on the map, and what an outside map service can say about one."""

from typing import NamedTuple, Protocol

from core.messaging.wire import Point
from core.places.geometry import Box


class Place(NamedTuple):
    label: str  # short enough for an SMS: "1202 W Baltimore St"
    lat: float
    lon: float

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)


class GeocoderFailed(Exception):
    """No answer, which is not the same as no match. The message is safe to log."""


class Geocoder(Protocol):
    def search(self, words: str, near: Box | None = None) -> list[Place]: ...  # best first

    def reverse(self, point: Point) -> str | None: ...
