"""The imported records, kept by the name of the file that gave them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Final, NamedTuple

from sqlalchemy import delete, insert, select

from core.places.records import Kind, Record
from core.places.tables import place_files, places
from core.storage.database import Transaction, View

_ROWS_A_BATCH: Final = 1000  # so that a county is never in memory a second time, as JSON


class Packed(NamedTuple):
    """A file's records, ready to be written."""

    digest: str
    groups: dict[tuple[Kind, str], list[Record]]


def pack(records: Iterable[Record]) -> Packed:
    groups = defaultdict(list)
    for record in records:
        groups[record.kind, record.name].append(record)
    digest = hashlib.sha256()
    for key, group in groups.items():
        digest.update(ascii((key, _entries(group))).encode())
    return Packed(digest.hexdigest(), groups)


def digests(view: View) -> dict[str, str]:
    return {row.name: row.digest for row in view.run(select(place_files))}


def records(view: View, files: Collection[str]) -> list[Record]:
    rows = view.run(select(places).where(places.c.file.in_(files)).order_by(places.c.id))
    return [Record(row.kind, row.name, *entry) for row in rows for entry in row.entries]


def forget(tx: Transaction, files: Collection[str]) -> None:
    tx.run(delete(places).where(places.c.file.in_(files)))
    tx.run(delete(place_files).where(place_files.c.name.in_(files)))


def save(tx: Transaction, file: str, packed: Packed) -> None:
    forget(tx, [file])
    tx.run(insert(place_files), name=file, digest=packed.digest)
    rows = (
        {"file": file, "kind": kind, "name": name, "entries": _entries(group)}
        for (kind, name), group in packed.groups.items()
    )
    while batch := list(islice(rows, _ROWS_A_BATCH)):
        tx.connection.execute(insert(places), batch)


def _entries(group: list[Record]) -> list[tuple[object, ...]]:
    return [record[2:] for record in group]
