"""Places in a CSV, TSV or XLSX file. The columns say which kind they are."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from core.places.fields import COORDINATES, DETAILS, checked_point, record_of, streets_of
from core.places.records import Kind, Record
from core.sheets import Row, TableError, open_table


def read_rows(path: Path, is_landmark_kind: Callable[[str], bool]) -> Iterator[Record | None]:
    """A record for each row, or None for one that cannot be used. Raises TableError after the last if any is bad."""
    present, parsed = open_table(path, (*DETAILS, *COORDINATES))
    rows: Iterable[Row] = parsed
    kind = _kind_by_columns(present)
    if kind is None:
        if "name" not in present or present & {"from_number", "to_number"}:
            raise TableError([
                f"{path.name}: cannot tell what the rows are. Beside lat and lon, blocks need the columns street, "
                "from_number and to_number; addresses need number and street; anything else needs name"
            ])  # fmt: skip
        rows = list(parsed)
        kind = _kind_by_content(rows, is_landmark_kind)
    problems = []
    try:
        for row in rows:
            try:
                point = None if None in (row["lat"], row["lon"]) else checked_point(row["lat"], row["lon"])
            except ValueError as fault:
                problems.append(f"{path.name}, row {row.number}, columns lat and lon: {fault}")
            else:
                yield record_of(kind, row.values, point)
    except TableError as error:
        raise TableError(error.problems + problems) from None
    if problems:
        raise TableError(problems)


def _kind_by_columns(present: frozenset[str]) -> Kind | None:
    if present >= {"from_number", "to_number"} and present & {"street", "name"}:
        return Kind.BLOCK
    if present >= {"name", "kind"}:
        return Kind.LANDMARK
    if present >= {"street", "cross_street"}:
        return Kind.CORNER
    if present >= {"street", "number"}:
        return Kind.ADDRESS
    if "neighborhood" in present and not present & {"name", "street"}:
        return Kind.NEIGHBOURHOOD
    return None


def _kind_by_content(rows: Sequence[Row], is_landmark_kind: Callable[[str], bool]) -> Kind:
    """A column called "type" may say "school" of a landmark, or "residential" of a neighbourhood."""
    if 2 * sum(len(streets_of(row["name"] or "")) > 1 for row in rows) > len(rows):
        return Kind.CORNER
    types = [row["type"] for row in rows if row["type"]]
    return Kind.NEIGHBOURHOOD if 2 * sum(map(is_landmark_kind, types)) < len(types) else Kind.LANDMARK
