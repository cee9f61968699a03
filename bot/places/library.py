"""Keep the stored index in step with the imported records."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Final

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from bot.places.index import FORMAT
from bot.places.vocabulary import fingerprint
from core.places import store
from core.places.files import refuse_swapped
from core.places.records import Kind, PlaceFile, Record
from core.storage import artifacts
from core.storage.database import Database, Transaction, View

ARTIFACT: Final = "places"
_BOUNDARY: Final = "/boundary"  # stands in for a file's name, so that a new boundary replaces the old one


def current_version(view: View) -> str | None:
    """One small query. It changes with the records, the format and the word lists, and is None with no places."""
    digests = store.digests(view)
    return _version(digests) if digests else None


def load(database: Database) -> tuple[str, Gazetteer] | None:
    """The current version and its gazetteer. After an upgrade, the first process to ask builds the index again."""
    with database.read() as view:
        version = current_version(view)
        if version is None:
            return None
        blob = artifacts.load(view, ARTIFACT, version)
    if blob is None:
        with database.write() as tx:
            version, blob = rebuild(tx)
    return version, Gazetteer(blob)


def rebuild(tx: Transaction) -> tuple[str, bytes]:
    """Build the index from the table and store it. Returns its version and itself."""
    artifacts.save(tx, ARTIFACT, "", b"")  # locks the row, so that no import commits between the two reads below
    digests = store.digests(tx)
    version, blob = _version(digests), build_index(store.records(tx, digests))
    artifacts.save(tx, ARTIFACT, version, blob)
    return version, blob


def import_files(database: Database, files: Sequence[PlaceFile], *, afresh: bool = False) -> bool:
    """Returns whether anything changed. Raises TableError for a file that does not fit the others."""
    records = _by_stored_name(files)
    packed = {name: store.pack(its_records) for name, its_records in records.items()}
    with database.read() as view:
        earlier = store.digests(view)
        kept = {} if afresh else {name: digest for name, digest in earlier.items() if name not in packed}
        digests = kept | {name: file.digest for name, file in packed.items()}
        if digests == earlier:
            return False
        kept_records = store.records(view, kept)
    refuse_swapped(files, kept_records)
    # Built ahead of the transaction, which on SQLite holds up a running gateway.
    blob = build_index(chain(kept_records, *records.values()))
    with database.write() as tx:
        artifacts.save(tx, ARTIFACT, _version(digests), blob)  # first, for the lock: imports take turns from here
        store.forget(tx, earlier.keys() - digests.keys())
        for name, file in packed.items():
            store.save(tx, name, file)
        if store.digests(tx) != digests:  # another import came in between
            rebuild(tx)
    return True


def _by_stored_name(files: Sequence[PlaceFile]) -> dict[str, list[Record]]:
    """Files of one name in one import, such as two counties' addresses.csv, add up."""
    records: dict[str, list[Record]] = defaultdict(list)
    for file in files:
        if file.records[0].kind is Kind.BOUNDARY:
            records[_BOUNDARY] = file.records
        else:
            records[file.name] += file.records
    return records


def _version(digests: Mapping[str, str]) -> str:
    return hashlib.sha256(f"{FORMAT} {fingerprint()} {sorted(digests.values())}".encode()).hexdigest()[:16]
