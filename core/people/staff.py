"""Staff accounts and their passwords."""

import hashlib
from datetime import timedelta
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import case, insert, literal, or_, select, update

from core.hours import Hours
from core.messaging.wire import Channel, Sender
from core.people import conversations
from core.people.tables import Role, staff
from core.storage.database import Database, Transaction, View
from core.storage.schema import Moment, columns

SHORTEST_PASSWORD = 10
MOST_FAILED_SIGN_INS = 10
LOCKOUT = timedelta(minutes=5)

_hasher = PasswordHasher()


class AccountError(ValueError):
    """Says what is wrong in words for the operator."""


class StaffMember(NamedTuple):
    id: int
    username: str
    role: Role
    person_id: int
    conversation_id: int
    duty: str
    password_hash: str

    @property
    def supervises(self) -> bool:
        return self.role in (Role.SUPERVISOR, Role.ADMIN)

    @property
    def session_stamp(self) -> str:
        """Changes with the password, which ends every session begun under the old one."""
        return hashlib.sha256(self.password_hash.encode()).hexdigest()[:24]


_FIELDS = columns(StaffMember._fields, staff)
_ACTIVE = select(*_FIELDS).where(staff.c.active)


def hash_password(password: str) -> str:
    """Slow on purpose, so call it outside a transaction."""
    if len(password) < SHORTEST_PASSWORD:
        raise AccountError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password)


def add(
    tx: Transaction, username: str, role: Role, phone: str, channel: Channel, duty: str, password_hash: str
) -> StaffMember:
    Hours.parse(duty)
    if not (username := _plain(username)):
        raise AccountError("The username is empty.")
    earlier = tx.run(select(staff.c.id, staff.c.active).where(staff.c.username == username)).first()
    if earlier and earlier.active:
        raise AccountError(f"There is already a staff member called {username}.")
    save = update(staff).where(staff.c.id == earlier.id) if earlier else insert(staff)
    saved = tx.run(
        save.returning(*_FIELDS),
        username=username,
        role=role,
        duty=duty,
        password_hash=password_hash,
        active=True,
        person_id=conversations.person_with(tx, phone),
        conversation_id=conversations.identify(tx, Sender(channel, phone, phone)),
    )
    return StaffMember._make(saved.one())


def set_password(tx: Transaction, username: str, password_hash: str) -> None:
    _change(tx, username, password_hash=password_hash, failed_sign_ins=0, locked_until=None)


def remove(tx: Transaction, username: str) -> None:
    """The row stays, since the history of cases names it."""
    _change(tx, username, active=False)


def everyone(view: View) -> list[StaffMember]:
    return [StaffMember._make(row) for row in view.run(_ACTIVE.order_by(staff.c.username))]


def get(view: View, staff_id: int) -> StaffMember | None:
    row = view.run(_ACTIVE.where(staff.c.id == staff_id)).first()
    return StaffMember._make(row) if row else None


def sign_in(database: Database, username: str, password: str) -> StaffMember | None:
    """A wrong password, an unknown name and a locked account look alike and take as long."""
    named = (staff.c.username == _plain(username)) & staff.c.active
    with database.write() as tx:
        # Counted before it is checked, so that guesses made in parallel cannot outrun the lock.
        is_last_try = staff.c.failed_sign_ins + 1 >= MOST_FAILED_SIGN_INS
        counted = (
            update(staff)
            .where(named, or_(staff.c.locked_until.is_(None), staff.c.locked_until <= tx.now))
            .values(failed_sign_ins=staff.c.failed_sign_ins + 1)
            .values(locked_until=case((is_last_try, literal(tx.now + LOCKOUT, Moment))))
        )
        row = tx.run(counted.returning(*_FIELDS)).first()
    if not row:
        _hasher.hash(password)
        return None
    try:
        _hasher.verify(row.password_hash, password)
    except VerifyMismatchError:
        return None
    with database.write() as tx:
        tx.run(update(staff).where(named), failed_sign_ins=0, locked_until=None)
    return StaffMember._make(row)


def _change(tx: Transaction, username: str, **changes: object) -> None:
    if not tx.run(update(staff).where(staff.c.username == _plain(username), staff.c.active), **changes).rowcount:
        raise AccountError(f"There is no staff member called {username}.")


def _plain(username: str) -> str:
    return username.strip().casefold()
