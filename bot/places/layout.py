"""Where a house number lies on a street, and where two streets meet."""

import math
from bisect import bisect_left, bisect_right
from typing import Final

import numpy as np

from bot.places.index import Coordinates, Index, pair_key, point_at
from core.messaging.wire import Point
from core.places.geometry import METRES_PER_DEGREE, metres_across, metres_between, middle, part_way

_NEXT_BLOCK_METRES: Final = 500  # further apart than this, two blocks are on separate stretches of a street
_FURTHEST_SHIFT_METRES: Final = 100  # from a block's own point
_NEAR_BLOCK_NUMBERS: Final = 100
_NEAR_HOUSE_NUMBERS: Final = 30
_CORNER_HOUSES_METRES: Final = 70
_ONE_CORNER_METRES: Final = 200
_MOST_HOUSES_COMPARED: Final = 300

# What a doubt about the number costs a match; see `choices` for the scale.
_OTHER_SIDE: Final = 0.1
_WIDER_BLOCK: Final = 0.3
_UNLISTED: Final = 0.7


class Layout:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._first, self._corner_keys = index.first_block.data, index.corner_keys.data
        self._lows, self._highs, self._reaches = index.lows.data, index.highs.data, index.reaches.data
        self._with_corners = frozenset(np.unique(index.corner_streets).tolist())

    def houses(self, street: int, number: int) -> list[tuple[float, Point]]:
        """Each point that the number may have, after its cost. Two villages may each have a 12 High St."""
        lows, highs = self._lows, self._highs
        blocks = range(self._first[street], self._first[street + 1])
        above = bisect_right(lows, number, blocks.start, blocks.stop)
        earliest = bisect_left(self._reaches, number, blocks.start, above)
        holding = [block for block in range(earliest, above) if highs[block] >= number]
        if not holding:
            point = self._unlisted(blocks, above, number)
            return [(_UNLISTED, point)] if point else []
        narrowest = min(highs[block] - lows[block] for block in holding)
        found = []
        for block in holding:
            is_other_side = lows[block] % 2 == highs[block] % 2 != number % 2
            is_wider = highs[block] - lows[block] > 2 * narrowest + 1
            found.append((_OTHER_SIDE * is_other_side + _WIDER_BLOCK * is_wider, self._along(blocks, block, number)))
        # Blocks overlap where a street is divided or its sides are listed apart, and that is still one house.
        best = min(found)
        return [best, *(other for other in found if metres_between(best[1], other[1]) > _NEXT_BLOCK_METRES)]

    def number_near(self, street: int, block: int, point: Point) -> int:
        """The block's number that lies nearest to a point, in steps of a tenth of the block."""
        blocks = range(self._first[street], self._first[street + 1])
        low, high = self._lows[block], self._highs[block]
        numbers = range(low, high + 1, 2 * max(1, round((high - low) / 20)))
        return min(numbers, key=lambda number: metres_between(point, self._along(blocks, block, number)))

    def corners(self, street: int, other: int) -> list[Point]:
        key = pair_key(street, other)
        first = bisect_left(self._corner_keys, key)
        listed = range(first, bisect_right(self._corner_keys, key, first))
        if listed or street == other or (street in self._with_corners and other in self._with_corners):
            return [point_at(self._index.corner_points, row) for row in listed]
        return _where_houses_meet(self._houses_of(street), self._houses_of(other))

    def _houses_of(self, street: int) -> Coordinates:
        index, rows = self._index, slice(self._first[street], self._first[street + 1])
        houses: Coordinates = index.block_points[rows][index.lows[rows] == index.highs[rows]]
        return houses

    def _point(self, block: int) -> Point:
        return point_at(self._index.block_points, block)

    def _middle_number(self, block: int) -> float:
        return (self._lows[block] + self._highs[block]) / 2

    def _along(self, blocks: range, block: int, number: int) -> Point:
        """A block has one point, its middle. The next block's shows which way the numbers run."""
        point, offset = self._point(block), number - self._middle_number(block)
        step = 1 if offset > 0 else -1
        for neighbour in (block + step, block - step):
            if offset and neighbour in blocks:
                towards, numbers = self._point(neighbour), self._middle_number(neighbour) - self._middle_number(block)
                metres = metres_between(point, towards)
                if numbers and 0 < metres <= _NEXT_BLOCK_METRES:
                    limit = min(0.5, _FURTHEST_SHIFT_METRES / metres)
                    return part_way(point, towards, max(-limit, min(limit, offset / numbers)))
        return point

    def _unlisted(self, blocks: range, above: int, number: int) -> Point | None:
        """A number in a short gap between blocks, or a little past the last."""
        sides = [block for block in (above - 1, above) if block in blocks]
        if len(sides) == 2 and metres_between(*map(self._point, sides)) <= _NEXT_BLOCK_METRES:
            start, end = map(self._middle_number, sides)
            return part_way(self._point(above - 1), self._point(above), (number - start) / (end - start))
        for block in sorted(sides, key=lambda block: self._numbers_off(block, number)):
            near = _NEAR_HOUSE_NUMBERS if self._lows[block] == self._highs[block] else _NEAR_BLOCK_NUMBERS
            if self._numbers_off(block, number) <= near:
                return self._along(blocks, block, number)
        return None

    def _numbers_off(self, block: int, number: int) -> int:
        return max(self._lows[block] - number, number - self._highs[block])


def _where_houses_meet(ours: Coordinates, theirs: Coordinates) -> list[Point]:
    """A list of addresses has no corners, but at a corner the houses of two streets come close, and only there."""
    if not len(ours) or not len(theirs):
        return []
    scale = METRES_PER_DEGREE * np.array([1, math.cos(math.radians(ours[0, 0]))])
    margin = _CORNER_HOUSES_METRES / scale
    ours, theirs = _within_reach(ours, theirs, margin), _within_reach(theirs, ours, margin)
    metres = np.linalg.norm((ours[:, None] - theirs[None]) * scale, axis=2)
    pairs = np.argwhere(metres <= _CORNER_HOUSES_METRES)
    close = [point_at(ours, row) for row in set(pairs[:, 0])] + [point_at(theirs, row) for row in set(pairs[:, 1])]
    return [middle(close)] if close and metres_across(close) <= _ONE_CORNER_METRES else []


def _within_reach(points: Coordinates, others: Coordinates, margin: Coordinates) -> Coordinates:
    inside = (points >= others.min(axis=0) - margin) & (points <= others.max(axis=0) + margin)
    near: Coordinates = points[inside.all(axis=1)]
    return near[:: len(near) // _MOST_HOUSES_COMPARED + 1]
