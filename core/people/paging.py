"""Calling staff to a conversation or a case."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from core import tasks
from core.cases.case import Case
from core.cases.priority import Priority
from core.hours import Hours
from core.messaging import outbox
from core.messaging.notices import Lane, Notice, Trouble
from core.people.tables import Role, conversations, staff
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

PAGE_AGAIN_AFTER = timedelta(minutes=10)

_REACHABLE = (
    select(staff.c.conversation_id, staff.c.role, staff.c.duty)
    .join_from(staff, conversations)
    .where(staff.c.active, ~conversations.c.opted_out, ~conversations.c.unreachable)
)


class _Contact(NamedTuple):
    conversation_id: int
    role: Role
    on_duty_from: datetime | None  # now, if they are on duty; None if they never are


def call_for_danger(tx: Transaction, town: Town, conversation_id: int) -> bool:
    """Returns whether anybody is on duty."""
    contacts = _contacts(tx, town)
    if tasks.add(tx, TaskKind.DANGER, conversation_id, repeat_if_before=tx.now - PAGE_AGAIN_AFTER):
        for contact in _awake_or_admins(tx, contacts):
            outbox.post(tx, contact, Notice.PAGE, Lane.DANGER, conversation=conversation_id)
    return any(contact.on_duty_from == tx.now for contact in contacts)


def call_for_case(tx: Transaction, town: Town, case: Case, trouble: Trouble, role: Role) -> datetime:
    """Tell whoever in that role is on duty first, and return when that is. Urgent work waits for nobody's duty."""
    contacts = _contacts(tx, town)
    in_role = [each for each in contacts if each.role is role] or [each for each in contacts if each.role is Role.ADMIN]
    first_at = min(filter(None, (contact.on_duty_from for contact in in_role)), default=None)
    told, lane = {contact.conversation_id for contact in in_role if contact.on_duty_from == first_at}, Lane.REPLY
    if case.priority is Priority.URGENT:
        told = told if first_at == tx.now else _awake_or_admins(tx, contacts)
        first_at, lane = tx.now, Lane.DANGER
    elif first_at is None:
        first_at, lane = tx.now, Lane.NOTICE  # they have no duty hours, so quiet hours stand in
    for contact in told:
        outbox.post(
            tx,
            contact,
            Notice.CASE_NEEDS_STAFF,
            lane,
            case_id=case.id,
            delay=first_at - tx.now,
            trouble=trouble,
            status=case.status,
        )
    return first_at


def _contacts(tx: Transaction, town: Town) -> list[_Contact]:
    local_time = tx.now.astimezone(town.zone)
    return [
        _Contact(row.conversation_id, row.role, Hours.parse(row.duty).next_from(local_time))
        for row in tx.run(_REACHABLE)
    ]


def _awake_or_admins(tx: Transaction, contacts: Sequence[_Contact]) -> set[int]:
    on_duty = {contact.conversation_id for contact in contacts if contact.on_duty_from == tx.now}
    return on_duty or {contact.conversation_id for contact in contacts if contact.role is Role.ADMIN}
