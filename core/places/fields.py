"""The columns of a places table, which are also the properties of a GeoJSON feature, and the record that they make."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Final

from core.messaging.wire import Point
from core.places.records import CORNER_JOINER, Kind, Record
from core.sheets import Column

_DEGREES: Final = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?°? ?([nsew]?)")
_GROUPED: Final = re.compile(r"[+-]?\d{1,3}(?:[,. '\u202f]\d{3})+(?:[.,]\d+)?")
_WHOLE: Final = re.compile(r"(\d{1,3}(?:[,. '’\u202f]\d{3})+|\d+)(?:[.,]0{1,2})?")
_DIGITS: Final = re.compile(r"\d+")
_CORNER_SIGN: Final = re.compile(r"\s*[&@]\s*|\s+/\s+")
_CORNER_WORD: Final = re.compile(r" (?:and|at) ", re.IGNORECASE)
_UNKNOWN: Final = frozenset({"na", "n/a", "nan", "null", "none", "<null>"})  # as R, pandas, SQL and ArcGIS write it
_CACHED_CELLS: Final = 4096
_HIGHEST_NUMBER: Final = 999_999
_INHABITED_LATITUDES: Final = (-60, 80)
_PROJECTED: Final = "is not in degrees; it looks projected (metres or feet), so export the file as WGS 84 (EPSG:4326)"


def checked_point(lat: float, lon: float) -> Point:
    """Raises ValueError, naming the likely cause, for a point where no town is."""
    if not (abs(lat) <= 180 and abs(lon) <= 180):
        raise ValueError(f"{lat:.10g}, {lon:.10g} {_PROJECTED}")
    south, north = _INHABITED_LATITUDES
    if not south <= lat <= north:
        cause = "latitude and longitude look swapped" if south <= lon <= north else "no town lies there"
        raise ValueError(f"the latitude is {lat:.10g} and the longitude {lon:.10g}; {cause}")
    return Point(lat, lon)


def has_corner_sign(name: str) -> bool:
    return bool(_CORNER_SIGN.search(name))


def streets_of(corner: str) -> list[str]:
    """With a sign between the streets, an "and" is part of a name: "Lewis and Clark Rd & Elm St"."""
    between = _CORNER_SIGN if has_corner_sign(corner) else _CORNER_WORD
    return [street for street in between.split(corner) if street]


def record_of(kind: Kind, values: Mapping[str, Any], point: Point | None) -> Record | None:
    """None when the values lack something that the kind needs."""
    name, low, high = values["name"] or values["street"], 0, 0
    if kind is Kind.ADDRESS:
        name, low, high = values["street"], values["number"], values["number"]
        if not low:
            return None
    elif kind is Kind.BLOCK:
        numbers = [number for number in (values["from_number"], values["to_number"]) if number]
        if not numbers:
            return None
        name, high = values["street"] or name, max(numbers)
        low = 1 if values["from_number"] == 0 else min(numbers)
    elif kind is Kind.CORNER:
        streets = [values["street"], values["cross_street"]] if values["cross_street"] else streets_of(name or "")
        name = CORNER_JOINER.join(streets) if len(streets) > 1 and all(streets) else None
    elif kind is Kind.NEIGHBOURHOOD:
        name = values["name"] or values["neighborhood"]
    if not name or point is None or point == (0, 0):  # 0, 0 is how many systems write "unknown"
        return None
    category = (values["kind"] or values["type"] or "") if kind is Kind.LANDMARK else ""
    return Record(kind, name, *point, low, high, category, values["zip"] or "", values["neighborhood"] or "")


def _name(cell: str) -> str:
    # A million addresses share a few thousand names.
    return sys.intern(" ".join(cell.replace("\0", "").split()))


def _postcode(cell: str) -> str:
    """A spreadsheet takes it for a number, and may write 19,000 or 19000.0."""
    whole = _WHOLE.fullmatch(cell)
    return _name("".join(_DIGITS.findall(whole[1])) if whole else cell)


def _degrees(cell: str) -> float | None:
    match = _DEGREES.fullmatch(cell.lower().replace("\u2212", "-"))
    if not match:
        if cell.lower() in _UNKNOWN:
            return None
        raise ValueError(f'"{cell}" {_PROJECTED if _GROUPED.fullmatch(cell) else "is not a number of degrees"}')
    degrees = float(match[1].replace(",", "."))
    return -abs(degrees) if match[2] in ("s", "w") else degrees


def _block_number(cell: str) -> int | None:
    if cell.lower() in _UNKNOWN:
        return None
    match = _WHOLE.fullmatch(cell)
    digits = "".join(_DIGITS.findall(match[1])) if match else ""
    if not digits or float(digits) > _HIGHEST_NUMBER:
        raise ValueError(f'"{cell}" is not a house number')
    return int(digits)


def _house_number(cell: str) -> int | None:
    """Real lists hold "12A", "12 1/2" and "s/n". The first digits are enough to find the house."""
    if _WHOLE.fullmatch(cell) and len(cell) < 8 and not cell.isdecimal():
        return _block_number(cell)
    digits = _DIGITS.search(cell)
    return int(digits[0]) if digits and float(digits[0]) <= _HIGHEST_NUMBER else None


def _optional(name: str, *aliases: str, parse: Callable[[str], Any] = _name) -> Column:
    # Most cells repeat one above them, and a parser costs more than a look in the cache.
    return Column(name, lru_cache(_CACHED_CELLS)(parse), required=False, aliases=aliases)


def _of_either_side(end: str) -> list[str]:
    """The Census Bureau's and NENA's street lines give a range for each side. One is enough to find the block."""
    return [name for side in "lr" for name in (f"{side}{end}add", f"{side}{end}hn", f"{end}addr_{side}")]


COORDINATES: Final = (
    Column("lat", _degrees, aliases=("latitude", "y", "point_y"), may_be_empty=True),
    Column("lon", _degrees, aliases=("longitude", "lng", "long", "x", "point_x"), may_be_empty=True),
)
DETAILS: Final = (
    _optional("name", "full name", "intersection", "corner", "landmark", "place", "title"),
    _optional("street", "street name", "addr:street", "street 1", "road"),
    _optional("cross_street", "street 2"),
    _optional("number", "house number", "addr:housenumber", "address number", parse=_house_number),
    _optional("from_number", "from", "from address", "low", *_of_either_side("from"), parse=_block_number),
    _optional("to_number", "to", "to address", "high", *_of_either_side("to"), parse=_block_number),
    _optional("kind", "category", "amenity", "leisure", "shop", "tourism"),
    _optional("type"),
    _optional("zip", "zip code", "postcode", "postal code", "addr:postcode", parse=_postcode),
    _optional("neighborhood", "neighbourhood", "district"),
)
