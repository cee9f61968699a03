"""Connections and transactions, the same on SQLite and PostgreSQL."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import URL, Connection, CursorResult, Executable, Table, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

_LOCK_NAMES = text(
    "SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(CAST(:names AS text[])) AS name"
)


class Queue(StrEnum):
    INBOX = "inbox"
    OUTBOX = "outbox"
    DISPATCH = "dispatch"
    SLOW = "slow"


class Wake(NamedTuple):
    """A hint that a queue has work. Losing one costs a moment, since the sweeper finds the work anyway."""

    queue: Queue
    key: int  # the conversation, or for a work order its case


class Upsert:
    """An INSERT ... ON CONFLICT, built once for each dialect."""

    def __init__(self, table: Table, build: Callable[[postgresql.Insert | sqlite.Insert], Executable]) -> None:
        self.by_dialect = {"postgresql": build(postgresql.insert(table)), "sqlite": build(sqlite.insert(table))}


class View:
    """A connection and one reading of the clock."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.now = datetime.now(UTC)
        self.remembered: dict[object, Any] = {}

    def run(self, statement: Executable | Upsert, /, **values: Any) -> CursorResult[Any]:
        return self.connection.execute(self._in_dialect(statement), values)

    def _in_dialect(self, statement: Executable | Upsert) -> Executable:
        return statement.by_dialect[self.connection.dialect.name] if isinstance(statement, Upsert) else statement


def once_per_view(read: Callable[[View], T]) -> Callable[[View], T]:
    """For small tables that every turn of a batch consults."""

    @wraps(read)
    def remembering(view: View) -> T:
        if read not in view.remembered:
            view.remembered[read] = read(view)
        return cast(T, view.remembered[read])

    return remembering


class Transaction(View):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.wakes: set[Wake] = set()
        self._deferred: defaultdict[Executable | Upsert, list[dict[str, Any]]] = defaultdict(list)

    def defer(self, statement: Executable | Upsert, /, **values: Any) -> None:
        """Run at the commit, in one go with the statement's other rows. For rows that nothing here reads back."""
        self._deferred[statement].append(values)

    def flush(self) -> None:
        for statement, rows in self._deferred.items():
            self.connection.execute(self._in_dialect(statement), rows)
        self._deferred.clear()

    def forget(self) -> None:
        """Call after changing a table that is read `once_per_view`."""
        self.remembered.clear()

    def lock_names(self, names: Iterable[str]) -> None:
        """Until the commit, hold what has no row to lock. SQLite has one writer, and needs nothing."""
        if self.connection.dialect.name == "postgresql":
            self.run(_LOCK_NAMES, names=sorted(names))

    def wake(self, queue: Queue, key: int) -> None:
        self.wakes.add(Wake(queue, key))


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url if self.is_sqlite else url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,  # they hold residents' words, and errors reach the log
            json_serializer=partial(json.dumps, separators=(",", ":"), ensure_ascii=False),
            pool_size=8,
            max_overflow=24 if self.is_sqlite else 4,
            pool_use_lifo=True,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        # SQLite's own busy wait starves writers, so this process's writers take turns here.
        self._one_writer = threading.Lock() if self.is_sqlite else nullcontext()
        self.wake: Callable[[set[Wake]], None] = lambda wakes: None

    @contextmanager
    def read(self) -> Iterator[View]:
        with self.engine.connect() as connection:
            yield View(connection)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """One use case. It commits at the end of the block; never do network work inside."""
        with self._one_writer, self.engine.begin() as connection:
            if self.is_sqlite:
                # Taking the write lock first is SQLite's SELECT ... FOR UPDATE.
                connection.connection.cursor().execute("BEGIN IMMEDIATE")
            transaction = Transaction(connection)
            yield transaction
            transaction.flush()
        if transaction.wakes:
            self.wake(transaction.wakes)

    def close(self) -> None:
        self.engine.dispose()


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we begin transactions ourselves
    connection.executescript(
        "PRAGMA busy_timeout=30000; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON"
    )
