"""The corners that a set of street lines makes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Final, NamedTuple

from core.messaging.wire import Point
from core.places.geometry import metres_between, part_way
from core.places.records import CORNER_JOINER, Kind, Record

_CELL_DEGREES: Final = 0.002
_SLACK_METRES: Final = 8  # a line drawn by hand stops just short of the street that it joins
_SLACK_DEGREES: Final = 0.0002
_MOST_PIECES: Final = 500


class _Piece(NamedTuple):
    street: str
    start: Point
    end: Point


def corners_of(lines: Iterable[tuple[str, Sequence[Point]]]) -> list[Record]:
    """Only pieces that share a cell of a grid are compared, so the time grows in step with the lines."""
    cells = defaultdict(list)
    for street, line in lines:
        for start, end in pairwise(in_short_steps(line)):
            for cell in _cells(start, end):
                cells[cell].append(_Piece(street, start, end))
    corners = {}
    for pieces in cells.values():
        for a, b in combinations(pieces, 2):
            if a.street != b.street and (point := _meeting(a, b)):
                name = CORNER_JOINER.join(sorted((a.street, b.street)))
                corners[name, round(point.lat, 4), round(point.lon, 4)] = Record(Kind.CORNER, name, *point)
    return list(corners.values())


def in_short_steps(line: Sequence[Point]) -> Iterator[Point]:
    """The line, with points added along its long straight stretches."""
    yield line[0]
    for start, end in pairwise(line):
        steps = math.ceil(max(abs(end.lat - start.lat), abs(end.lon - start.lon)) / _CELL_DEGREES)
        if steps > _MOST_PIECES:
            raise ValueError("a street runs straight for more than 100 km; one of its points is misplaced")
        yield from (part_way(start, end, step / steps) for step in range(1, steps))
        if steps:
            yield end


def _cells(start: Point, end: Point) -> list[tuple[int, int]]:
    def covered(a: float, b: float) -> range:
        low, high = min(a, b) - _SLACK_DEGREES, max(a, b) + _SLACK_DEGREES
        return range(math.floor(low / _CELL_DEGREES), math.floor(high / _CELL_DEGREES) + 1)

    return [(row, column) for row in covered(start.lat, end.lat) for column in covered(start.lon, end.lon)]


def _meeting(a: _Piece, b: _Piece) -> Point | None:
    for end in (a.start, a.end):
        if end in (b.start, b.end):
            return end
    a_north, a_east = a.end.lat - a.start.lat, a.end.lon - a.start.lon
    b_north, b_east = b.end.lat - b.start.lat, b.end.lon - b.start.lon
    turn = a_east * b_north - a_north * b_east
    if not turn:
        return None
    north, east = b.start.lat - a.start.lat, b.start.lon - a.start.lon
    along_a, along_b = (east * b_north - north * b_east) / turn, (east * a_north - north * a_east) / turn
    for piece, share in ((a, along_a), (b, along_b)):
        if max(-share, share - 1) * metres_between(piece.start, piece.end) > _SLACK_METRES:
            return None
    return part_way(a.start, a.end, along_a)
