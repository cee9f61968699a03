"""Whether a case's reporters were really told how it ended."""

from enum import StrEnum

from sqlalchemy import ColumnElement, ScalarSelect, case, func, select

from core.cases.tables import cases, reporters
from core.messaging.notices import Notice
from core.messaging.tables import Sending, outbox
from core.people.tables import conversations
from core.storage.database import View


class Told(StrEnum):
    YES = "told"  # the provider took it, and has reported no failure
    NOT_YET = "not told yet"
    OPTED_OUT = "not told, opted out"
    NO = "not told"


_ENDINGS = (Notice.FIXED, Notice.FIXED_THANKS, Notice.CASE_CLOSED, Notice.WITHDRAWN)
_reporter, _recipient = conversations.alias("reporter"), conversations.alias("recipient")
_OUTCOME: ColumnElement[str] = case(
    (outbox.c.state == Sending.SENT, Told.YES.value),
    (outbox.c.finished_at.is_(None), Told.NOT_YET.value),
    (_recipient.c.opted_out | (outbox.c.error == "opted out"), Told.OPTED_OUT.value),
    else_=Told.NO.value,
)
# By person, since news may have gone by SMS to somebody who wrote on WhatsApp.
_LATEST = (
    select(_OUTCOME)
    .join_from(outbox, _recipient, _recipient.c.id == outbox.c.conversation_id)
    .where(outbox.c.case_id == cases.c.id, _recipient.c.person_id == _reporter.c.person_id)
    .where(outbox.c.kind.in_([kind.value for kind in _ENDINGS]), outbox.c.created_at >= cases.c.ended_at)
    .order_by(outbox.c.id.desc())
    .limit(1)
    .correlate(cases, _reporter)
    .scalar_subquery()
)
_REPORTERS = reporters.join(_reporter, _reporter.c.id == reporters.c.conversation_id)


def of_reporters(view: View, case_id: int) -> dict[int, Told]:
    """By conversation. Empty until the case has ended."""
    found = select(reporters.c.conversation_id, _LATEST.label("told")).select_from(_REPORTERS.join(cases))
    rows = view.run(found.where(cases.c.id == case_id, cases.c.ended_at.is_not(None)))
    return {row.conversation_id: Told(row.told or Told.NO) for row in rows}


def count_told() -> ScalarSelect[int]:
    """A column for a query over cases."""
    told = (
        select(func.count())
        .select_from(_REPORTERS)
        .where(reporters.c.case_id == cases.c.id, _LATEST.in_([Told.YES.value]))
    )
    return told.correlate(cases).scalar_subquery()
