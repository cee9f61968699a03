"""A case's history: what happened, who did it, and who was told."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from core.cases import reporters
from core.cases.moves import Event
from core.cases.tables import ActorKind, case_events
from core.evidence.tables import Refusal
from core.messaging.notices import Notice
from core.messaging.tables import outbox
from core.people.tables import staff
from core.storage.database import View
from web.console import contacts, labels, transcript
from web.console.transcript import Outgoing

_ACTORS = {
    ActorKind.RESIDENT: "Resident",
    ActorKind.CREW: "Crew member",
    ActorKind.MODEL: "Vision model",
    ActorKind.SYSTEM: "Automatic",
}


class Happening(NamedTuple):
    at: datetime
    event: Event
    actor: str
    conversation_id: int | None
    note: str | None


class Told(NamedTuple):
    at: datetime
    recipient: str
    message: Outgoing


def happenings(view: View, case_id: int) -> list[Happening]:
    by_staff = (case_events.c.actor == ActorKind.STAFF) & (case_events.c.actor_id == staff.c.id)
    found = select(case_events, staff.c.username).outerjoin(staff, by_staff).where(case_events.c.case_id == case_id)
    return [
        Happening(
            row.at,
            row.event,
            row.username or _ACTORS[row.actor],
            row.actor_id if row.actor in (ActorKind.RESIDENT, ActorKind.CREW) else None,
            labels.REFUSAL[Refusal(row.note)] if row.event is Event.PHOTO_REFUSED else row.note,
        )
        for row in view.run(found.order_by(case_events.c.id))
    ]


def with_messages(view: View, case_id: int) -> list[Happening | Told]:
    """Oldest first, with each event ahead of the messages that it caused."""
    residents = {reporter.conversation_id for reporter in reporters.of_case(view, case_id)}
    messages = transcript.outgoing(view, outbox.c.case_id == case_id)
    others = contacts.by_ids(view, {message.conversation_id for message in messages} - residents)
    crew = {contact.id for contact in others.values() if contact.is_crew}
    told = [Told(message.at, _recipient(message, crew), message) for message in reversed(messages)]
    entries: list[Happening | Told] = [*happenings(view, case_id), *told]
    return sorted(entries, key=lambda entry: entry.at)


def _recipient(message: Outgoing, crew: set[int]) -> str:
    if message.kind == Notice.CASE_NEEDS_STAFF:
        return "staff"
    return "crew" if message.conversation_id in crew else "resident"
