"""Who is at the other end of a conversation."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import exists, select

from core.messaging.wire import Channel
from core.people.tables import conversations, crew_members, people, staff
from core.storage.database import View
from core.storage.schema import columns


class Contact(NamedTuple):
    is_crew: bool
    is_staff: bool
    id: int  # the conversation's
    channel: Channel
    opted_out: bool
    unreachable: bool
    phone: str | None
    language: str | None
    restricted: bool

    @property
    def role(self) -> str:
        return "Crew member" if self.is_crew else "Staff member" if self.is_staff else "Resident"


_CONTACTS = select(
    exists().where(crew_members.c.person_id == people.c.id),
    exists().where(staff.c.person_id == people.c.id, staff.c.active),
    *columns(Contact._fields[2:], conversations, people),
).join_from(conversations, people)


def by_ids(view: View, ids: Collection[int]) -> dict[int, Contact]:
    return {row.id: Contact._make(row) for row in view.run(_CONTACTS.where(conversations.c.id.in_(ids)))}
