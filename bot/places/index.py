"""The index as it is stored: JSON for the names, and flat arrays for what there may be millions of."""

import io
import json
from dataclasses import dataclass, fields
from typing import Any, Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from core.messaging.wire import Point

FORMAT: Final = 2  # raise it with any change to what is stored, or to how it is built

Integers = NDArray[np.int64]
Coordinates = NDArray[np.float64]  # a row of latitude and longitude for each point


class Street(NamedTuple):
    label: str
    direction: str
    kind: str
    has_suffix: bool
    spot: list[float] | None  # its middle, if it is short enough to stand for a place
    number_follows: bool

    def address(self, number: int | str) -> str:
        return f"{self.label} {number}" if self.number_follows else f"{number} {self.label}"


class Landmark(NamedTuple):
    label: str
    kind: str
    words: list[str]
    lat: float
    lon: float

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)


@dataclass(frozen=True, slots=True)
class Index:
    """A street is known by its position in `streets`. A key is a name's standard words, run together."""

    streets: list[Street]
    street_keys: dict[str, list[int]]
    short_keys: dict[str, list[int]]  # with words left out: "martin luther king" for "Dr Martin Luther King Jr"
    areas: dict[str, list[float]]  # the middle of each neighbourhood and postcode, by key
    stems: list[str]  # the first words of every longer key
    landmarks: list[Landmark]
    ordinary: list[str]
    words: list[str]  # all that names are made of
    slips: Integers  # see `spelling`
    # Blocks, by street and then by number. An address is a block of one house.
    first_block: Integers  # of each street, and one more to end the last
    lows: Integers
    highs: Integers
    reaches: Integers  # the highest number in this block or an earlier one of its street
    block_points: Coordinates
    # Corners, by `pair_key`, the better-known street first in `corner_streets`.
    corner_keys: Integers
    corner_streets: Integers
    corner_points: Coordinates
    line_points: Coordinates
    boundary: Coordinates  # each two points are an edge, and every ring runs clockwise

    def to_bytes(self) -> bytes:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays: dict[str, Any] = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        names = json.dumps({name: value for name, value in values.items() if name not in arrays})
        buffer = io.BytesIO()
        np.savez_compressed(buffer, names=np.frombuffer(names.encode(), np.uint8), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, blob: bytes) -> Self:
        with np.load(io.BytesIO(blob), allow_pickle=False) as stored:
            values = dict(stored)
        values |= json.loads(values.pop("names").tobytes())
        values["streets"] = list(map(Street._make, values["streets"]))
        values["landmarks"] = list(map(Landmark._make, values["landmarks"]))
        return cls(**values)


def pair_key(street: int, other: int) -> int:
    return min(street, other) << 32 | max(street, other)


def point_at(points: Coordinates, row: int) -> Point:
    return Point(points.item(row, 0), points.item(row, 1))
