"""Who is writing: an address, the person behind it, and what they have agreed to."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import bindparam, exists, insert, select, update

from core import jobs
from core.jobs import JobKind
from core.messaging.wire import Channel, Sender
from core.people.tables import conversations, crew_members, people, staff
from core.phones import canonical
from core.storage.database import Transaction, Upsert, View
from core.storage.schema import columns


@dataclass(slots=True)
class Conversation:
    """Kept up to date through a batch, so that later turns see what earlier ones did."""

    is_crew: bool
    id: int
    person_id: int
    channel: Channel
    opted_out: bool
    unreachable: bool
    state: dict[str, Any] | None
    language: str | None
    chose_language: bool
    phone: str | None
    takes_sms: bool
    restricted: bool


_KNOWN = select(conversations.c.id, conversations.c.handle, conversations.c.user_id, conversations.c.address).where(
    conversations.c.channel == bindparam("channel")
)
_BY_ADDRESS = _KNOWN.where(conversations.c.address == bindparam("address"))
_BY_USER_ID = _KNOWN.where(conversations.c.user_id == bindparam("user_id"))
_ADD_NAMELESS_PERSON = insert(people).returning(people.c.id)
# These two update on a conflict only so that the row is returned.
_ADD_PERSON = Upsert(
    people,
    lambda new: new.on_conflict_do_update(index_elements=["phone"], set_={"phone": new.excluded.phone}).returning(
        people.c.id
    ),
)
_ADD_CONVERSATION = Upsert(
    conversations,
    lambda new: new.on_conflict_do_update(
        index_elements=["channel", "address"], set_={"handle": new.excluded.handle}
    ).returning(conversations.c.id),
)
_IS_CREW = exists().where(crew_members.c.person_id == conversations.c.person_id)
_LOCK = (
    select(
        _IS_CREW.label("is_crew"), *columns([field.name for field in fields(Conversation)[1:]], conversations, people)
    )
    .join_from(conversations, people)
    .where(conversations.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(conversations.c.id)
    .with_for_update(of=conversations, key_share=True)
)
_CHANGE = update(conversations).where(conversations.c.id == bindparam("conversation_id"))
_CHANGE_STATE = _CHANGE.values(state=bindparam("state"))
_CHANGE_PERSON = update(people).where(people.c.id == bindparam("person_id"))


def identify(tx: Transaction, sender: Sender) -> int:
    """The sender's conversation, begun if this is their first message."""
    phone = sender.phone and canonical(sender.phone)
    address = phone or sender.handle
    known = tx.run(_BY_ADDRESS, channel=sender.channel, address=address).first()
    if not known and sender.user_id:
        known = tx.run(_BY_USER_ID, channel=sender.channel, user_id=sender.user_id).first()
        if known and phone:
            tx.run(_CHANGE, conversation_id=known.id, address=address)
            link_phone(tx, known.id, phone)
    if not known:
        person_id = person_with(tx, phone) if phone else tx.run(_ADD_NAMELESS_PERSON).scalar_one()
        begun = {"channel": sender.channel, "address": address, "handle": sender.handle, "user_id": sender.user_id}
        return int(tx.run(_ADD_CONVERSATION, person_id=person_id, **begun).scalar_one())
    user_id = sender.user_id or known.user_id
    if (known.handle, known.user_id) != (sender.handle, user_id):
        tx.run(_CHANGE, conversation_id=known.id, handle=sender.handle, user_id=user_id)
    return int(known.id)


def person_with(tx: Transaction, phone: str) -> int:
    return int(tx.run(_ADD_PERSON, phone=phone).scalar_one())


def lock(tx: Transaction, ids: Collection[int]) -> dict[int, Conversation]:
    return {row.id: Conversation(**row._mapping) for row in tx.run(_LOCK, ids=list(ids))}


def state_of(view: View, conversation_id: int) -> dict[str, Any] | None:
    return view.run(select(conversations.c.state).where(conversations.c.id == conversation_id)).scalar()


def link_phone(tx: Transaction, conversation_id: int, phone: str) -> int:
    """Make this address one of those of the number's owner, once the provider has vouched for the number."""
    person_id = person_with(tx, canonical(phone))
    before = tx.run(select(people).join(conversations).where(conversations.c.id == conversation_id)).one()
    if before.restricted:
        restrict(tx, person_id)
    if before.language:
        tx.run(_CHANGE_PERSON, person_id=person_id, language=before.language, chose_language=before.chose_language)
    tx.run(_CHANGE, conversation_id=conversation_id, person_id=person_id)
    return person_id


def move_duties(tx: Transaction, person_id: int, conversation_id: int) -> bool:
    """Send this person's work orders and pages here from now on. False if they get none."""
    moves = (update(table).where(table.c.person_id == person_id) for table in (crew_members, staff))
    return sum(tx.run(move, conversation_id=conversation_id).rowcount for move in moves) > 0


def save_state(tx: Transaction, conversation: Conversation, state: dict[str, Any] | None) -> None:
    if state != conversation.state:
        conversation.state = state
        tx.defer(_CHANGE_STATE, conversation_id=conversation.id, state=state)


def set_language(tx: Transaction, conversation: Conversation, language: str, *, chosen: bool) -> None:
    conversation.language, conversation.chose_language = language, chosen
    tx.run(_CHANGE_PERSON, person_id=conversation.person_id, language=language, chose_language=chosen)


def choose_language(tx: Transaction, person_id: int, language: str) -> None:
    tx.run(_CHANGE_PERSON, person_id=person_id, language=language, chose_language=True)


def agree_to_sms(tx: Transaction, conversation: Conversation) -> None:
    conversation.takes_sms = True
    tx.run(_CHANGE_PERSON, person_id=conversation.person_id, takes_sms=True)


def can_be_texted(view: View, conversation_id: int) -> bool:
    row = view.run(select(conversations).where(conversations.c.id == conversation_id)).one()
    return not (row.opted_out or row.unreachable)


def person_at(view: View, conversation_id: int) -> int:
    return int(view.run(select(conversations.c.person_id).where(conversations.c.id == conversation_id)).scalar_one())


def set_opted_out(tx: Transaction, conversation_id: int, opted_out: bool) -> None:
    tx.run(_CHANGE, conversation_id=conversation_id, opted_out=opted_out)
    jobs.request(tx, JobKind.REVIEW_REACH, conversation_id)


def set_unreachable(tx: Transaction, conversation_id: int, unreachable: bool) -> None:
    tx.run(_CHANGE, conversation_id=conversation_id, unreachable=unreachable)
    jobs.request(tx, JobKind.REVIEW_REACH, conversation_id)


def restrict(tx: Transaction, person_id: int) -> None:
    tx.run(_CHANGE_PERSON, person_id=person_id, restricted=True)
