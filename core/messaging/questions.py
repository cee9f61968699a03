"""Questions that we ask. The open one is the one that was sent last, until it is answered or withdrawn."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, update

from core.messaging import outbox
from core.messaging.notices import Lane
from core.messaging.tables import Sending, questions
from core.storage.database import Transaction, View
from core.storage.schema import columns

STALE_AFTER = timedelta(minutes=10)


class Question(NamedTuple):
    id: int
    conversation_id: int
    kind: str
    case_id: int | None
    proof_id: int | None
    options: list[str]
    sent_at: datetime | None
    closed_at: datetime | None
    answer: str | None

    def option(self, number: int | None) -> str | None:
        return self.options[number - 1] if number and 0 < number <= len(self.options) else None


_ADD = insert(questions).returning(questions.c.id)
_QUESTIONS = select(*columns(Question._fields, questions))
_BY_IDS = _QUESTIONS.where(questions.c.id.in_(bindparam("ids", expanding=True)))
_LAST_SENT = (
    _QUESTIONS.where(questions.c.conversation_id == bindparam("conversation"), questions.c.sent_at <= bindparam("by"))
    .order_by(questions.c.sent_at.desc(), questions.c.id.desc())
    .limit(1)
)
_CHANGE = update(questions).where(questions.c.id == bindparam("question_id"))
_STILL_OPEN = questions.c.closed_at.is_(None)


def ask(
    tx: Transaction,
    conversation_id: int,
    kind: str,
    lane: Lane,
    options: Sequence[str] = (),
    *,
    case_id: int | None = None,
    proof_id: int | None = None,
    **message: Any,
) -> int:
    asked = {"conversation_id": conversation_id, "case_id": case_id, "proof_id": proof_id}
    question_id: int = tx.run(_ADD, kind=str(kind), options=list(options), **asked).scalar_one()
    outbox.post(tx, conversation_id, kind, lane, case_id=case_id, question_id=question_id, **message)
    return question_id


def button_payload(question: Question, number: int) -> str:
    return f"{question.id}:{number}"


def read_button(payload: str) -> tuple[int, int]:
    """The question's id and the option's number; zeros for a payload that is not ours."""
    match = re.fullmatch(r"([0-9]{1,18}):([0-9]{1,2})", payload)
    return (int(match[1]), int(match[2])) if match else (0, 0)


def by_ids(view: View, ids: Sequence[int]) -> dict[int, Question]:
    return {row.id: Question._make(row) for row in view.run(_BY_IDS, ids=ids)} if ids else {}


def last_sent(view: View, conversation_id: int, by: datetime) -> Question | None:
    """What somebody who wrote at that time could have been answering."""
    row = view.run(_LAST_SENT, conversation=conversation_id, by=by).first()
    return Question._make(row) if row else None


def last_sent_about(view: View, conversation_id: int, case_id: int, by: datetime) -> Question | None:
    row = view.run(_LAST_SENT.where(questions.c.case_id == case_id), conversation=conversation_id, by=by).first()
    return Question._make(row) if row else None


def open_about(view: View, case_id: int) -> list[Question]:
    return [Question._make(row) for row in view.run(_QUESTIONS.where(questions.c.case_id == case_id, _STILL_OPEN))]


def move(tx: Transaction, question_id: int, conversation_id: int) -> None:
    tx.run(_CHANGE, question_id=question_id, conversation_id=conversation_id)


def busy_until(view: View, question: Question) -> datetime | None:
    """When a question that we start may go out, if another is open now."""
    last = last_sent(view, question.conversation_id, view.now)
    if last and last.id != question.id and last.sent_at and not last.closed_at:
        stale_at = last.sent_at + STALE_AFTER
        return stale_at if stale_at > view.now else None
    return None


def set_sent(tx: Transaction, question_id: int, at: datetime | None) -> None:
    tx.run(_CHANGE, question_id=question_id, sent_at=at)


def confirm_sent(tx: Transaction, question_id: int) -> None:
    """A receipt shows that a send which seemed to fail did go out."""
    tx.run(_CHANGE.where(questions.c.sent_at.is_(None)), question_id=question_id, sent_at=tx.now)


def close(tx: Transaction, conversation_id: int, question_id: int, answer: str | None = None) -> None:
    if tx.run(_CHANGE.where(_STILL_OPEN), question_id=question_id, closed_at=tx.now, answer=answer).rowcount:
        outbox.release(tx, Sending.HELD, conversation_id=conversation_id)


def withdraw(tx: Transaction, case_id: int, only_from: int | None = None) -> None:
    """The case has moved on, or one reporter has left it, so what we asked about it no longer stands."""
    asked = update(questions).where(questions.c.case_id == case_id, _STILL_OPEN).returning(questions.c.conversation_id)
    if only_from:
        asked = asked.where(questions.c.conversation_id == only_from)
    for conversation_id in set(tx.run(asked, closed_at=tx.now).scalars()):
        outbox.release(tx, Sending.HELD, conversation_id=conversation_id)
