"""Calling staff to a conversation."""

from datetime import timedelta

from sqlalchemy import select

from core import tasks
from core.hours import Hours
from core.messaging import outbox
from core.messaging.notices import Lane, Notice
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


def call_for_danger(tx: Transaction, town: Town, conversation_id: int) -> bool:
    """Page whoever is on duty, or else every admin. Returns whether anybody is on duty."""
    reachable = tx.run(_REACHABLE).all()
    on_duty = [member for member in reachable if Hours.parse(member.duty).include(tx.now.astimezone(town.zone))]
    if tasks.add(tx, TaskKind.DANGER, conversation_id, repeat_if_before=tx.now - PAGE_AGAIN_AFTER):
        paged = on_duty or [member for member in reachable if member.role is Role.ADMIN]
        for contact in {member.conversation_id for member in paged}:
            outbox.post(tx, contact, Notice.PAGE, Lane.DANGER, conversation=conversation_id)
    return bool(on_duty)
