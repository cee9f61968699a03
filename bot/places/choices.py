"""From every way to read a text, the places that it most likely names.

Each doubt about a reading has a cost: 0 for the listed name, about 0.3 for a part left out, 0.6 for a likely slip,
and 1 or more for a part that contradicts the list. Readings that cost about the same are put to the resident.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Final, NamedTuple

from bot.places.streets import Naming
from core.messaging.wire import Point
from core.places.geometry import metres_between

MOST_OPTIONS: Final = 4
_AS_LIKELY: Final = 0.25
_SAME_PLACE_METRES: Final = 150


class Shape(Enum):
    ADDRESS = auto()
    CORNER = auto()
    LANDMARK = auto()
    STREET = auto()
    AREA = auto()


class Option(NamedTuple):
    cost: float
    label: str
    point: Point


class Find(NamedTuple):
    first: int
    stop: int
    shape: Shape
    options: list[Option]
    namings: tuple[Naming, ...] = ()
    number: str = ""  # of the house


def likeliest(options: Iterable[Option]) -> list[Option]:
    """Best first, and one for each spot. The list is cut short once it is too long to offer."""
    kept: list[Option] = []
    for option in sorted(options):
        if kept and (option.cost > kept[0].cost + _AS_LIKELY or len(kept) > 2 * MOST_OPTIONS):
            break
        if all(metres_between(option.point, other.point) > _SAME_PLACE_METRES for other in kept):
            kept.append(option)
    return kept


def without_overlap(finds: list[Find]) -> list[Find]:
    """In text order. Finds of the same words and shape pool their options."""
    pooled: dict[tuple[int, int, Shape], Find] = {}
    for find in sorted(finds, key=_rank):
        best = pooled.setdefault(find[:3], find)
        if best is not find:
            best.options.extend(find.options)
    kept, taken = [], set[int]()
    for find in pooled.values():
        if taken.isdisjoint(words := range(find.first, find.stop)):
            taken.update(words)
            kept.append(find)
    return sorted(kept, key=lambda find: find.first)


def _rank(find: Find) -> tuple[bool, float, float, float]:
    """An address that exists comes first, and then whatever explains the most words."""
    is_address = find.shape is Shape.ADDRESS and bool(find.options)
    cost = min((option.cost for option in find.options), default=float("inf"))
    naming_cost = sum(naming.cost for naming in find.namings)
    size: float = find.stop - find.first
    if find.shape is Shape.CORNER and not find.options:  # it explains little more than one of its streets does
        size = max(naming.stop - naming.first for naming in find.namings) + 0.5
    return not is_address, -size, cost, naming_cost
