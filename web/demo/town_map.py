"""The pretend town's street list. It is laid out in the pixels of `static/map.svg`, so that pins and names agree."""

from collections.abc import Iterator
from itertools import pairwise

from core.places.records import CORNER_JOINER, Kind, PlaceFile, Record

NORTH, SOUTH, WEST, EAST = 39.004, 38.996, -77.01, -76.99
_WIDTH, _HEIGHT = 320, 160
_ACROSS = {"Oak St": 41, "Mill Rd": 114}
_DOWN = {"2nd Ave": 79, "3rd Ave": 160, "River Rd": 246}
_LANDMARKS = {"Sampleton School": ("school", 186, 134), "Town Green": ("park", 203, 77)}

STREETS = (*_ACROSS, *_DOWN)


def places() -> PlaceFile:
    return PlaceFile("town map", list(_records()))


def _records() -> Iterator[Record]:
    for street, y in _ACROSS.items():
        for low, x in _blocks(_DOWN, _WIDTH):
            yield Record(Kind.BLOCK, street, *_at(x, y), low, low + 99)
        for avenue, x in _DOWN.items():
            yield Record(Kind.CORNER, street + CORNER_JOINER + avenue, *_at(x, y))
    for avenue, x in _DOWN.items():
        for low, y in _blocks(_ACROSS, _HEIGHT):
            yield Record(Kind.BLOCK, avenue, *_at(x, y), low, low + 99)
    for name, (kind, x, y) in _LANDMARKS.items():
        yield Record(Kind.LANDMARK, name, *_at(x, y), category=kind)


def _blocks(crossings: dict[str, int], length: int) -> Iterator[tuple[int, int]]:
    """Each block's first house number and its middle. Every crossing starts a new hundred."""
    for index, (start, end) in enumerate(pairwise((0, *crossings.values(), length))):
        yield 100 * index, (start + end) // 2


def _at(x: int, y: int) -> tuple[float, float]:
    return round(NORTH + (SOUTH - NORTH) * y / _HEIGHT, 6), round(WEST + (EAST - WEST) * x / _WIDTH, 6)
