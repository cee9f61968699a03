"""The roster: crews, their departments and their members' phones."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select

from core.messaging.wire import Channel, Sender
from core.people import conversations
from core.people.tables import crew_members, crews
from core.storage.database import Transaction, Upsert, View
from core.storage.schema import columns


class Crew(NamedTuple):
    id: int
    name: str
    department: str


class Member(NamedTuple):
    crew: str
    department: str
    phone: str
    channel: Channel | None = None  # None keeps where their orders go now, and is SMS for a new member


_CREWS = select(*columns(Crew._fields, crews))
_OF_PERSON = _CREWS.join(crew_members).where(crew_members.c.person_id == bindparam("person_id"))
_CONTACTS = select(crew_members.c.person_id, crew_members.c.conversation_id).where(
    crew_members.c.crew_id == bindparam("crew_id")
)
_SAVE_CREW = Upsert(
    crews,
    lambda new: new.on_conflict_do_update(
        index_elements=["name"], set_={"department": new.excluded.department}
    ).returning(crews.c.id),
)
_REMOVE_MEMBERS = delete(crew_members).where(crew_members.c.crew_id == bindparam("crew"))
_ADD_MEMBER = insert(crew_members)


def everyone(view: View) -> list[Crew]:
    return [Crew._make(row) for row in view.run(_CREWS.order_by(crews.c.department, crews.c.name))]


def of_person(view: View, person_id: int) -> list[Crew]:
    return [Crew._make(row) for row in view.run(_OF_PERSON, person_id=person_id)]


def contacts(view: View, crew_id: int) -> list[int]:
    """The conversations that hear about this crew's work."""
    return [row.conversation_id for row in view.run(_CONTACTS, crew_id=crew_id)]


def save_roster(tx: Transaction, members: Iterable[Member]) -> list[tuple[int, int]]:
    """Each crew named gets exactly these members; other crews stay. Returns each new (crew, conversation) pair."""
    by_crew: dict[tuple[str, str], dict[str, Member]] = {}
    for member in members:
        by_crew.setdefault((member.crew, member.department), {})[member.phone] = member

    newcomers = []
    for (name, department), listed in by_crew.items():
        crew_id = tx.run(_SAVE_CREW, name=name, department=department).scalar_one()
        before = {row.person_id: row.conversation_id for row in tx.run(_CONTACTS, crew_id=crew_id)}
        tx.run(_REMOVE_MEMBERS, crew=crew_id)
        for phone, member in listed.items():
            person_id = conversations.person_with(tx, phone)
            contact = before.get(person_id)
            if member.channel or not contact:
                contact = conversations.identify(tx, Sender(member.channel or Channel.SMS, phone, phone))
            tx.run(_ADD_MEMBER, crew_id=crew_id, person_id=person_id, conversation_id=contact)
            if contact != before.get(person_id):
                newcomers.append((crew_id, contact))
    return newcomers
