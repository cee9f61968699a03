"""Finding the open case that a new report may be about. Only the resident can say that it is."""

from sqlalchemy import bindparam

from core.cases.case import CASES, Case
from core.cases.location import Location
from core.cases.tables import cases
from core.places.geometry import box_about, metres_between
from core.storage.database import Transaction

WITHIN_METRES = 50
_CELL_DEGREES = 0.002

_OPEN = CASES.where(cases.c.category == bindparam("category"), cases.c.ended_at.is_(None))
_AT_ADDRESS = _OPEN.where(cases.c.address_key == bindparam("key"))
_IN_BOX = _OPEN.where(
    cases.c.lat.between(bindparam("south"), bindparam("north")),
    cases.c.lon.between(bindparam("west"), bindparam("east")),
)


def near(tx: Transaction, category: str, location: Location) -> list[Case]:
    """Nearest first. The spot stays locked, so that of two reports at once the second sees the first."""
    if not (point := location.point):
        tx.lock_names([f"{category} {location.address_key}"])
        return [Case._make(row) for row in tx.run(_AT_ADDRESS, category=category, key=location.address_key)]

    south, west, north, east = box_about(point, WITHIN_METRES)
    tx.lock_names(
        {f"{category} {lat // _CELL_DEGREES} {lon // _CELL_DEGREES}" for lat in (south, north) for lon in (west, east)}
    )
    boxed = map(Case._make, tx.run(_IN_BOX, category=category, south=south, north=north, west=west, east=east))
    distances = [(metres_between(point, case.point), case) for case in boxed if case.point]
    return [case for metres, case in sorted(distances) if metres <= WITHIN_METRES]
