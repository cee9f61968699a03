"""The roster: crews, where and when they work, and their members."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, delete, exists, select

from core.hours import Hours
from core.messaging.wire import Channel, Sender
from core.people import conversations
from core.people.tables import conversations as conversation_table
from core.people.tables import crew_members, crews, people
from core.storage.database import Transaction, Upsert, View
from core.storage.schema import columns


class Crew(NamedTuple):
    """With no shift, area or capacity, it is always on duty, everywhere, without limit."""

    id: int
    name: str
    department: str
    shift: str | None
    areas: list[str] | None
    capacity: int | None

    def may_go_to(self, areas: Sequence[str] | None) -> bool:
        return not self.areas or not areas or not set(self.areas).isdisjoint(areas)

    def is_on_shift(self, now: datetime, zone: ZoneInfo) -> bool:
        return self.shift is None or Hours.parse(self.shift).include(now.astimezone(zone))

    def next_on_shift(self, now: datetime, zone: ZoneInfo) -> datetime | None:
        return now if self.shift is None else Hours.parse(self.shift).next_from(now.astimezone(zone))


class Member(NamedTuple):
    """A row of the roster."""

    crew: str
    department: str
    phone: str | None  # None for a crew whose members will join with a code
    channel: Channel | None = None  # None keeps where their orders go now, and is SMS for a new member
    language: str | None = None
    shift: str | None = None
    areas: Sequence[str] | None = None
    capacity: int | None = None


class Listed(NamedTuple):
    crew: str
    conversation_id: int
    channel: Channel
    phone: str | None
    is_reachable: bool


CREWS = select(*columns(Crew._fields, crews))
CAN_BE_REACHED = exists().where(
    crew_members.c.crew_id == crews.c.id,
    crew_members.c.conversation_id == conversation_table.c.id,
    ~conversation_table.c.opted_out,
    ~conversation_table.c.unreachable,
)
_OF_PERSON = CREWS.join(crew_members).where(crew_members.c.person_id == bindparam("person_id"))
_MEMBERS = select(crew_members).where(crew_members.c.crew_id == bindparam("crew_id"))
_CONTACTS = (
    select(conversation_table.c.id, conversation_table.c.opted_out, conversation_table.c.unreachable)
    .join(crew_members, crew_members.c.conversation_id == conversation_table.c.id)
    .where(crew_members.c.crew_id == bindparam("crew_id"))
)
_SAVE_CREW = Upsert(
    crews,
    lambda new: new.on_conflict_do_update(
        index_elements=["name"], set_={name: new.excluded[name] for name in Crew._fields[2:]}
    ).returning(crews.c.id),
)
_SAVE_MEMBER = Upsert(
    crew_members,
    lambda new: new.on_conflict_do_update(
        index_elements=["crew_id", "person_id"],
        set_={"conversation_id": new.excluded.conversation_id, "invited": new.excluded.invited},
    ),
)


def everyone(view: View) -> list[Crew]:
    return [Crew._make(row) for row in view.run(CREWS.order_by(crews.c.department, crews.c.name))]


def members(view: View) -> list[Listed]:
    is_reachable = ~conversation_table.c.opted_out & ~conversation_table.c.unreachable
    found = (
        select(crews.c.name, conversation_table.c.id, conversation_table.c.channel, people.c.phone, is_reachable)
        .select_from(crews.join(crew_members).join(people))
        .join(conversation_table, conversation_table.c.id == crew_members.c.conversation_id)
    )
    return [Listed._make(row) for row in view.run(found.order_by(crews.c.name, conversation_table.c.id))]


def get(view: View, crew_id: int) -> Crew:
    return Crew._make(view.run(CREWS.where(crews.c.id == crew_id)).one())


def of_person(view: View, person_id: int) -> list[Crew]:
    return [Crew._make(row) for row in view.run(_OF_PERSON, person_id=person_id)]


def contacts(view: View, crew_id: int) -> list[int]:
    """The conversations that hear about this crew's work. If none can, all are tried, so that the failure shows."""
    members = view.run(_CONTACTS, crew_id=crew_id).all()
    return [each.id for each in members if not (each.opted_out or each.unreachable)] or [each.id for each in members]


def contacted_at(view: View, conversation_id: int) -> list[Crew]:
    found = CREWS.join(crew_members).where(crew_members.c.conversation_id == conversation_id)
    return [Crew._make(row) for row in view.run(found)]


def can_be_reached(view: View, crew_id: int) -> bool:
    return view.run(CREWS.where(crews.c.id == crew_id, CAN_BE_REACHED)).first() is not None


def add_member(tx: Transaction, crew_id: int, person_id: int, conversation_id: int, *, invited: bool) -> None:
    tx.run(_SAVE_MEMBER, crew_id=crew_id, person_id=person_id, conversation_id=conversation_id, invited=invited)


def remove_member(tx: Transaction, crew_id: int, conversation_id: int) -> bool:
    return tx.run(delete(crew_members).filter_by(crew_id=crew_id, conversation_id=conversation_id)).rowcount > 0


def save_roster(tx: Transaction, members: Iterable[Member]) -> list[tuple[int, int]]:
    """Each crew named gets exactly these members, and keeps any who joined with a code. Other crews stay as they are.

    Returns each (crew, conversation) pair that is new.
    """
    by_crew: dict[str, list[Member]] = {}
    for member in members:
        by_crew.setdefault(member.crew, []).append(member)

    newcomers = []
    for name, rows in by_crew.items():
        traits = {trait: next(filter(None, (getattr(row, trait) for row in rows)), None) for trait in Crew._fields[2:]}
        crew_id = tx.run(_SAVE_CREW, name=name, **traits).scalar_one()
        before = {row.person_id: row.conversation_id for row in tx.run(_MEMBERS, crew_id=crew_id)}
        tx.run(delete(crew_members).filter_by(crew_id=crew_id, invited=False))
        for member in rows:
            if member.phone and (contact := _save_member(tx, crew_id, member, member.phone, before)):
                newcomers.append((crew_id, contact))
    return newcomers


def _save_member(tx: Transaction, crew_id: int, member: Member, phone: str, before: dict[int, int]) -> int | None:
    """Returns where their orders now go, if that is new."""
    person_id = conversations.person_with(tx, phone)
    contact = before.get(person_id)
    if member.channel or not contact:
        contact = conversations.identify(tx, Sender(member.channel or Channel.SMS, phone, phone))
    if member.language:
        conversations.choose_language(tx, person_id, member.language)
    add_member(tx, crew_id, person_id, contact, invited=False)
    return None if contact == before.get(person_id) else contact
