"""Whether now is a time, and this an address, at which a message can go."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, exists, or_, select, update

from core.messaging import questions
from core.messaging.delivery import LOOK_AT_HELD_AGAIN, Letter
from core.messaging.notices import Lane
from core.messaging.tables import Sending, inbox, outbox
from core.messaging.wire import Channel, Sender
from core.people import conversations
from core.people.tables import conversations as conversation_table
from core.people.tables import crew_members, people, staff
from core.storage.database import Queue, Transaction, View
from core.town import Town

WHATSAPP_WINDOW = timedelta(hours=23, minutes=50)  # of 24, since the provider's clock is the one that counts
AWAKE_FOR = timedelta(minutes=30)

_LAST_HEARD = (
    select(inbox.c.received_at)
    .where(inbox.c.conversation_id == bindparam("conversation"))
    .order_by(inbox.c.id.desc())
    .limit(1)
)
_LATER_NOTICE = select(outbox.c.id).where(
    outbox.c.case_id == bindparam("case"),
    outbox.c.conversation_id == bindparam("conversation"),
    outbox.c.id > bindparam("letter"),
    outbox.c.lane == int(Lane.NOTICE),
    outbox.c.state != Sending.DROPPED,
)
# Crews and staff gave their number for just these messages.
_GAVE_IT_FOR_WORK = or_(*(exists().where(table.c.person_id == people.c.id) for table in (crew_members, staff)))
_NUMBER_FOR_SMS = (
    select(people.c.phone)
    .join(conversation_table)
    .where(conversation_table.c.id == bindparam("conversation"), or_(people.c.takes_sms, _GAVE_IT_FOR_WORK))
)


def is_superseded(view: View, letter: Letter) -> bool:
    """Of several notices about one case that have waited, only the latest is worth its cost."""
    if letter.lane != Lane.NOTICE or not letter.case_id:
        return False
    later = view.run(_LATER_NOTICE, case=letter.case_id, conversation=letter.conversation_id, letter=letter.id)
    return later.first() is not None


def quiet_until(view: View, town: Town, letter: Letter) -> datetime | None:
    """Routine notices wait for the morning, unless their recipient has only just written."""
    if letter.lane != Lane.NOTICE:
        return None
    if letter.restricted and _is_a_resident(view, letter):
        # An unprompted text would bring what they told us to the top of a phone that somebody else may see.
        return None if _has_just_written(view, letter) else view.now + LOOK_AT_HELD_AGAIN
    local_time = view.now.astimezone(town.zone)
    if not town.quiet_hours.include(local_time):
        return None
    return None if _has_just_written(view, letter) else town.quiet_hours.end_after(local_time)


def is_outside_window(view: View, letter: Letter) -> bool:
    """WhatsApp carries free text only for a day after the person last wrote."""
    if letter.channel is not Channel.WHATSAPP:
        return False
    heard_at = view.run(_LAST_HEARD, conversation=letter.conversation_id).scalar()
    refused_at = (letter.details or {}).get("window_closed_at")
    is_refused = refused_at and heard_at and heard_at < datetime.fromisoformat(refused_at)
    return not heard_at or view.now - heard_at > WHATSAPP_WINDOW or bool(is_refused)


def move_to_sms(tx: Transaction, letter: Letter) -> bool:
    """Only with the person's consent, and only if they have not said STOP there."""
    if not (phone := tx.run(_NUMBER_FOR_SMS, conversation=letter.conversation_id).scalar()):
        return False
    by_sms = conversations.identify(tx, Sender(Channel.SMS, phone, phone))
    if not conversations.can_be_texted(tx, by_sms):
        return False
    tx.run(update(outbox).where(outbox.c.id == letter.id), conversation_id=by_sms, state=Sending.QUEUED, due_at=tx.now)
    if letter.question_id:
        questions.move(tx, letter.question_id, by_sms)
    tx.wake(Queue.OUTBOX, by_sms)
    return True


def _is_a_resident(view: View, letter: Letter) -> bool:
    person = select(people.c.id).join(conversation_table).where(conversation_table.c.id == letter.conversation_id)
    return view.run(person.where(_GAVE_IT_FOR_WORK)).first() is None


def _has_just_written(view: View, letter: Letter) -> bool:
    heard_at = view.run(_LAST_HEARD, conversation=letter.conversation_id).scalar()
    return heard_at is not None and view.now - heard_at <= AWAKE_FOR
