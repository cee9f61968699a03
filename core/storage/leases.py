"""Duties that one process at a time may carry out, however many are running."""

from datetime import timedelta

from sqlalchemy import Column, Table, Text, bindparam, delete

from core.storage.database import Transaction, Upsert
from core.storage.schema import Moment, metadata

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
)

_TAKE = Upsert(
    leases,
    lambda new: new.on_conflict_do_update(
        index_elements=[leases.c.name],
        set_={"holder": new.excluded.holder, "expires_at": new.excluded.expires_at},
        where=(leases.c.holder == new.excluded.holder) | (leases.c.expires_at < bindparam("now")),
    ).returning(leases.c.name),
)


def hold(tx: Transaction, name: str, holder: str, length: timedelta) -> bool:
    """Take or renew the lease, unless another holder's is still running."""
    return tx.run(_TAKE, name=name, holder=holder, expires_at=tx.now + length, now=tx.now).first() is not None


def release(tx: Transaction, name: str, holder: str) -> None:
    tx.run(delete(leases).where(leases.c.name == name, leases.c.holder == holder))
