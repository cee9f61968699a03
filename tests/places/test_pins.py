import pytest

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from core.messaging.wire import Point
from core.places.geometry import metres_between
from core.places.records import Kind, Record
from tests.places.towns import at


@pytest.mark.parametrize(
    ("a", "b", "metres"),
    [
        (Point(0, 0), Point(1, 0), 111_195),
        (Point(60, 179.5), Point(60, -179.5), 55_597),
        (Point(40, -80), Point(-40, 100), 20_015_100),
    ],
)
def test_distance(a, b, metres):
    assert metres_between(a, b) == pytest.approx(metres, rel=1e-4)


@pytest.mark.parametrize(
    ("point", "label"),
    [
        (at(0.05, 1.5), "250 Elm St"),
        (at(0, 1.7), "270 Elm St"),
        (at(12, -0.5), "1st Ave & Cold Spring Ln"),
        (at(-3.2, 0), "Patterson Park"),
        (at(-1.5, 1), None),
    ],
)
def test_a_pin_becomes_what_is_nearest(riverton, point, label):
    assert riverton.address_at(point) == label


def test_a_landmark_is_near_by_kind_and_distance(riverton):
    assert riverton.landmark_near(at(-2, 3), "school", 250) == "Harriet Tubman E"
    assert riverton.landmark_near(at(-2, 3), "school", 200) is None
    assert riverton.landmark_near(at(-2, 3), "park", 250) is None
    assert riverton.landmark_near(at(-2, 3), "airport", 250) is None


def test_with_no_boundary_far_means_from_every_place(riverton):
    assert [riverton.is_far_outside(at(north, 0)) for north in (0, -14, -16)] == [False, False, True]


@pytest.mark.parametrize(("north", "is_far"), [(5, False), (-8, False), (-10, True), (50, False), (25, False)])
def test_far_outside_a_boundary_whose_rings_overlap(north, is_far):
    rings = {"0": (0, 100), "1": (20, 80)}
    corners = [
        Record(Kind.BOUNDARY, name, *point)
        for name, (low, high) in rings.items()
        for point in (at(low, low), at(low, high), at(high, high), at(high, low))
    ]
    town = Gazetteer(build_index(corners))
    assert (town.is_far_outside(at(north, 50)), town.has_streets) == (is_far, False)


def test_with_nothing_known_nothing_is_found_or_far():
    town = Gazetteer(build_index([]))
    assert town.find_all("12 Elm St") == []
    assert (town.address_at(at(0, 0)), town.is_far_outside(at(0, 0)), town.bounds) == (None, False, None)
