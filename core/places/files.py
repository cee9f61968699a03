"""Read a places file of any kind, and check it against the rest of the town."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median_low
from typing import Final

from core.messaging.wire import Point
from core.places.geojson_file import is_geojson, read_features
from core.places.geometry import metres_between
from core.places.records import Kind, PlaceFile, Record
from core.places.table_file import read_rows
from core.sheets import TableError

PROGRESS_EVERY: Final = 50_000  # records
_SAME_TOWN_METRES: Final = 100_000
_NEIGHBOURHOODS: Final = re.compile(r"(?:neighbou?rhood|suburb|barrio|colonia)s?[\W\d_]*", re.IGNORECASE)


def read_places(path: Path, is_landmark_kind: Callable[[str], bool], progress: Callable[[int], None]) -> PlaceFile:
    """Raises TableError if a row is bad, or none is usable."""
    file = PlaceFile(path.name)
    for count, record in enumerate(read_features(path) if is_geojson(path) else read_rows(path, is_landmark_kind), 1):
        # Taken for a landmark, a neighbourhood would send a crew to its middle.
        if record and record.kind is Kind.LANDMARK and _NEIGHBOURHOODS.fullmatch(record.category or path.stem):
            record = record._replace(kind=Kind.NEIGHBOURHOOD, category="")
        file.add(record)
        if count % PROGRESS_EVERY == 0:
            progress(count)
    if not file.records:
        cause = "every row lacks a name, a house number or coordinates" if file.skipped else "it has no rows"
        raise TableError([f"{path.name}: no place in the file; {cause}"])
    return file


def refuse_swapped(files: Iterable[PlaceFile], known: Sequence[Record]) -> None:
    """In much of the world a swapped point is a possible one, and only the town's other places give it away."""
    town = _centre(known) if known else None
    for file in files:
        centre = _centre(file.records)
        town = town or centre
        if metres_between(town, Point(centre.lon, centre.lat)) < _SAME_TOWN_METRES < metres_between(town, centre):
            raise TableError([
                f"{file.name}: its places lie around {centre.lat:.2f}, {centre.lon:.2f} and the others around "
                f"{town.lat:.2f}, {town.lon:.2f}; latitude and longitude look swapped in one of them"
            ])  # fmt: skip


def _centre(records: Sequence[Record]) -> Point:
    sample = records[:: len(records) // 1000 + 1]
    return Point(median_low(record.lat for record in sample), median_low(record.lon for record in sample))
