"""Distances and shapes on the scale of a town, where the earth is as good as flat."""

import math
from collections.abc import Collection
from typing import Final, NamedTuple

from core.messaging.wire import Point

METRES_PER_DEGREE: Final = 111_195.0  # of latitude


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


def metres_between(a: Point, b: Point) -> float:
    """Along the great circle, so a pin from another continent is measured rightly too."""
    lat_a, lat_b = math.radians(a.lat), math.radians(b.lat)
    across = math.cos(lat_a) * math.cos(lat_b) * math.sin(math.radians(b.lon - a.lon) / 2) ** 2
    haversine = math.sin((lat_b - lat_a) / 2) ** 2 + across
    return METRES_PER_DEGREE * math.degrees(2 * math.asin(math.sqrt(min(haversine, 1))))


def part_way(start: Point, end: Point, share: float) -> Point:
    return Point(start.lat + share * (end.lat - start.lat), start.lon + share * (end.lon - start.lon))


def box_around(points: Collection[Point]) -> Box:
    lats, lons = [point.lat for point in points], [point.lon for point in points]
    return Box(min(lats), min(lons), max(lats), max(lons))


def box_about(point: Point, metres: float) -> Box:
    up = metres / METRES_PER_DEGREE
    across = up / max(math.cos(math.radians(point.lat)), 0.01)
    return Box(point.lat - up, point.lon - across, point.lat + up, point.lon + across)


def middle(points: Collection[Point]) -> Point:
    box = box_around(points)
    return Point((box.south + box.north) / 2, (box.west + box.east) / 2)


def metres_across(points: Collection[Point]) -> float:
    box = box_around(points)
    return metres_between(Point(box.south, box.west), Point(box.north, box.east))
