"""What lies around a pin."""

import math
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from bot.places.index import Coordinates, Index
from bot.places.layout import Layout
from core.messaging.wire import Point
from core.places.geometry import METRES_PER_DEGREE, Box
from core.places.records import CORNER_JOINER

_NEAR_METRES: Final = 150
_FAR_METRES: Final = 2000
_SAME_SPOT_METRES: Final = 1


def _metres_from(point: Point, points: Coordinates) -> NDArray[np.float64]:
    """How far north and east of the point each one lies."""
    offsets: NDArray[np.float64] = (points - point) * METRES_PER_DEGREE * (1, math.cos(math.radians(point.lat)))
    return offsets


class _Scatter:
    """Points in order of latitude, so that a search looks at one narrow band of them."""

    def __init__(self, points: Coordinates) -> None:
        self._points = points
        self._rows = np.argsort(points[:, 0], kind="stable")
        self._lats = points[self._rows, 0]

    def within(self, point: Point, metres: float) -> list[tuple[float, int]]:
        """The distance and row of the nearest few, nearest first."""
        reach = metres / METRES_PER_DEGREE
        south, north = np.searchsorted(self._lats, (point.lat - reach, point.lat + reach))
        rows = self._rows[south:north]
        distances = np.hypot(*_metres_from(point, self._points[rows]).T)
        near = np.flatnonzero(distances <= metres)
        return [(float(distances[at]), int(rows[at])) for at in near[np.argsort(distances[near])[:10]]]


class Pins:
    def __init__(self, index: Index, layout: Layout) -> None:
        self._index, self._layout = index, layout
        self._landmark_points = np.array([landmark.point for landmark in index.landmarks]).reshape(-1, 2)
        self._all_points = (index.block_points, index.corner_points, self._landmark_points, index.line_points)
        self._blocks, self._corners, self._landmarks, self._lines = map(_Scatter, self._all_points)
        kinds = np.array([landmark.kind for landmark in index.landmarks], str)
        self._rows_of_kind = {str(kind): np.flatnonzero(kinds == kind) for kind in set(kinds)}

    @cached_property
    def bounds(self) -> Box | None:
        points = self._index.boundary if len(self._index.boundary) else np.concatenate(self._all_points)
        return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()) if len(points) else None

    def address_at(self, point: Point) -> str | None:
        found = [
            (metres, self._index.landmarks[row].label) for metres, row in self._landmarks.within(point, _NEAR_METRES)
        ]
        found += filter(None, (self.nearest_house(point), self._nearest_corner(point)))
        return min(found)[1] if found else None

    def nearest_house(self, point: Point) -> tuple[float, str] | None:
        near = self._blocks.within(point, _NEAR_METRES)
        if not near:
            return None
        metres, block = near[0]
        street = int(np.searchsorted(self._index.first_block, block, side="right")) - 1
        return metres, self._index.streets[street].address(self._layout.number_near(street, block, point))

    def nearest_landmark(self, point: Point) -> str | None:
        near = self._landmarks.within(point, _FAR_METRES)
        return self._index.landmarks[near[0][1]].label if near else None

    def _nearest_corner(self, point: Point) -> tuple[float, str] | None:
        near = self._corners.within(point, _NEAR_METRES)
        if not near:
            return None
        index, nearest = self._index, near[0][0]
        # Where more than two meet, name the streets that have the most houses.
        pairs = [index.corner_streets[row] for metres, row in near if metres - nearest < _SAME_SPOT_METRES]
        best = max(pairs, key=lambda pair: int((index.first_block[pair + 1] - index.first_block[pair]).sum()))
        return nearest, CORNER_JOINER.join(index.streets[street].label for street in best)

    def landmark_near(self, point: Point, kind: str, metres: float) -> str | None:
        rows = self._rows_of_kind.get(kind)
        if rows is None:
            return None
        distances = np.hypot(*_metres_from(point, self._landmark_points[rows]).T)
        return self._index.landmarks[rows[distances.argmin()]].label if distances.min() <= metres else None

    def is_far_outside(self, point: Point) -> bool:
        if len(self._index.boundary):
            corners = _metres_from(point, self._index.boundary)
            starts, ends = corners[0::2], corners[1::2]
            return not _surround_origin(starts, ends) and _metres_from_origin(starts, ends) > _FAR_METRES
        scatters = (self._landmarks, self._blocks, self._corners, self._lines)
        return self.bounds is not None and not any(scatter.within(point, _FAR_METRES) for scatter in scatters)


def _surround_origin(starts: Coordinates, ends: Coordinates) -> bool:
    """From outside every ring, a line due east crosses as many edges that run north as south."""
    straddles = (starts[:, 0] > 0) != (ends[:, 0] > 0)
    (north, east), (to_north, to_east) = starts[straddles].T, ends[straddles].T
    is_crossed = east - north * (to_east - east) / (to_north - north) > 0
    return bool(np.sign(to_north - north)[is_crossed].sum())


def _metres_from_origin(starts: Coordinates, ends: Coordinates) -> float:
    edges = ends - starts
    shares = -(starts * edges).sum(axis=1) / np.maximum((edges**2).sum(axis=1), 1e-9)
    return float(np.hypot(*(starts + edges * shares.clip(0, 1)[:, None]).T).min())
