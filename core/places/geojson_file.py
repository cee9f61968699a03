"""Places in GeoJSON: one document, or a feature on each line as OpenAddresses writes it."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, Final, NamedTuple

from core.grids import Unreadable, read_text
from core.messaging.wire import Point
from core.places.crossings import corners_of, in_short_steps
from core.places.fields import DETAILS, checked_point, has_corner_sign, record_of
from core.places.geometry import middle
from core.places.records import Kind, Record
from core.sheets import TableError, plain_heading

_BETWEEN_DOCUMENTS: Final = re.compile(r"[\s\x1e]*")  # \x1e separates the texts of RFC 8142
_NESTING: Final = {"Point": 0, "MultiPoint": 1, "LineString": 1, "MultiLineString": 2, "Polygon": 2, "MultiPolygon": 3}
_NO_VALUES: Final = dict.fromkeys(column.name for column in DETAILS)


class _Feature(NamedTuple):
    shape: str  # "Point", "LineString" or "Polygon", with no "Multi"; empty when there is no geometry
    parts: list[list[Point]]  # its lines or rings
    values: dict[str, Any]


def is_geojson(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(4096).lstrip(b"\xef\xbb\xbf\xff\xfe\0\x1e \t\r\n")
    return opening.startswith((b"{", b"[{", b"[ ", b"[\n", b"[\r"))


def read_features(path: Path) -> Iterator[Record | None]:
    """The file's records, with None for each feature that cannot be used. Raises TableError if any is bad."""
    features = _features(path)
    opening = list(islice(features, 2))
    if len(opening) == 1 and opening[0].shape == "Polygon" and not opening[0].values["kind"]:
        yield from _boundary(opening)
        return
    lines = []
    for feature in chain(opening, features):
        if feature.shape != "LineString":
            yield _spot(feature)
        elif street := feature.values["street"] or feature.values["name"]:
            lines += [(street, line) for line in feature.parts]
            yield from _street(street, feature)
        else:
            yield None
    yield from corners_of(lines)


def read_boundary(path: Path) -> list[Record]:
    """Every polygon in the file is part of the town, so a file of wards will do."""
    polygons = [feature for feature in _features(path) if feature.shape == "Polygon"]
    if not polygons:
        raise TableError([f"{path.name}: a boundary is a GeoJSON Polygon or MultiPolygon, and the file has none"])
    return _boundary(polygons)


def _boundary(polygons: list[_Feature]) -> list[Record]:
    rings = (ring for polygon in polygons for ring in polygon.parts)
    return [Record(Kind.BOUNDARY, str(number), *point) for number, ring in enumerate(rings) for point in ring]


def _street(name: str, feature: _Feature) -> Iterator[Record]:
    points = [point for line in feature.parts for point in line]
    yield from (Record(Kind.STREET, name, *point) for point in points)
    if block := record_of(Kind.BLOCK, feature.values, middle(points)):
        yield block


def _spot(feature: _Feature) -> Record | None:
    values = feature.values
    if not feature.parts:
        return None
    if values["from_number"] or values["to_number"]:
        kind = Kind.BLOCK
    elif values["name"] and values["kind"]:
        kind = Kind.LANDMARK
    elif values["cross_street"] or (feature.shape == "Point" and has_corner_sign(values["name"] or "")):
        kind = Kind.CORNER
    elif values["street"] and (values["number"] or not values["name"]):
        kind = Kind.ADDRESS
    else:
        kind = Kind.NEIGHBOURHOOD if feature.shape == "Polygon" else Kind.LANDMARK
    outline = max(feature.parts, key=len)
    return record_of(kind, values, middle(outline) if len(outline) > 1 else outline[0])


def _features(path: Path) -> Iterator[_Feature]:
    problems = []
    for number, raw in enumerate(chain.from_iterable(map(_members, _documents(path))), 1):
        try:
            yield _feature(raw)
        except ValueError as fault:
            problems.append(f"{path.name}, feature {number}: {fault}")
    if problems:
        raise TableError(problems)


def _documents(path: Path) -> Iterator[Any]:
    decode = json.JSONDecoder().raw_decode
    try:
        text, at = read_text(path), 0
        while (gap := _BETWEEN_DOCUMENTS.match(text, at)) and gap.end() < len(text):
            document, at = decode(text, gap.end())
            yield document
    except json.JSONDecodeError as error:
        raise TableError([f"{path.name}, line {error.lineno}, column {error.colno}: not JSON ({error.msg})"]) from None
    except (Unreadable, RecursionError, ValueError) as error:
        raise TableError([f"{path.name}: {error}"]) from None


def _members(document: Any) -> list[Any]:
    members = document.get("features") if isinstance(document, dict) else document
    return members if isinstance(members, list) else [document]


def _feature(raw: Any) -> _Feature:
    if not isinstance(raw, dict) or not raw.keys() & {"geometry", "coordinates"}:
        raise ValueError("this is not GeoJSON, for it has no geometry")
    geometry, properties = raw.get("geometry", raw) or {}, raw.get("properties") or {}
    if not isinstance(geometry, dict) or not isinstance(properties, dict):
        raise ValueError("geometry and properties must be objects")
    if geometry and "type" not in geometry:
        raise ValueError("the geometry has no type; export the file as GeoJSON")
    shape, coordinates = str(geometry.get("type")), geometry.get("coordinates")
    if shape not in _NESTING or not coordinates or coordinates == [None, None]:
        return _Feature("", [], _NO_VALUES)
    try:
        parts = _parts(coordinates, _NESTING[shape])
    except (TypeError, LookupError, OverflowError):
        raise ValueError(f"the coordinates are not those of a {shape}") from None
    shape = shape.removeprefix("Multi")
    if shape == "LineString":
        parts = [list(in_short_steps(line)) for line in parts]
    elif shape == "Polygon" and any(len(ring) < 3 for ring in parts):
        raise ValueError("a polygon needs at least three points")
    return _Feature(shape if parts else "", parts, _values(properties))


def _parts(coordinates: Any, nesting: int) -> list[list[Point]]:
    if nesting > 1:
        return [part for inner in coordinates if inner for part in _parts(inner, nesting - 1)]
    positions = coordinates if nesting else [coordinates]
    if not all(isinstance(position, list) and math.isfinite(float(position[0])) for position in positions):
        raise TypeError
    return [[checked_point(float(position[1]), float(position[0])) for position in positions]]


def _values(properties: dict[str, Any]) -> dict[str, Any]:
    values = _NO_VALUES.copy()
    for position, key in _columns_among(tuple(properties)):
        column, value = DETAILS[position], properties[key]
        if values[column.name] is None and isinstance(value, str | int | float) and (text := str(value).strip()):
            try:
                values[column.name] = column.parse(unicodedata.normalize("NFC", text))
            except ValueError as fault:
                # Maps of bus routes and the like use "from" and "to" for other things.
                if plain_heading(key) == plain_heading(column.name):
                    raise ValueError(f"property {key}: {fault}") from None
    return values


@lru_cache(maxsize=256)
def _columns_among(keys: tuple[str, ...]) -> list[tuple[int, str]]:
    """Each key that names one of DETAILS, after that column's position."""
    by_heading = {plain_heading(key): key for key in keys}
    return [
        (position, by_heading[heading])
        for position, column in enumerate(DETAILS)
        for heading in map(plain_heading, (column.name, *column.aliases))
        if heading in by_heading
    ]
