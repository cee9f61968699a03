"""The people who reported a case, and who hear how it ends."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from core.cases.case import CASES, Case
from core.cases.tables import cases, reporters
from core.people.conversations import person_at
from core.people.tables import conversations
from core.storage.database import Transaction, View
from core.storage.schema import columns


class Reporter(NamedTuple):
    conversation_id: int
    person_id: int
    joined_at: datetime
    objects: bool


class OwnReport(NamedTuple):
    case: Case
    made_at: datetime
    message_ids: range


_ADD = insert(reporters)
_OF_CASE = (
    select(*columns(Reporter._fields, reporters, conversations))
    .join_from(reporters, conversations)
    .where(reporters.c.case_id == bindparam("case_id"))
)
_REPORTED_IN = (
    CASES.add_columns(reporters.c.joined_at, reporters.c.first_message_id, reporters.c.last_message_id)
    .join_from(cases, reporters)
    .join(conversations, conversations.c.id == reporters.c.conversation_id)
    .where(conversations.c.person_id == bindparam("person_id"))
    .order_by(reporters.c.joined_at.desc(), cases.c.id.desc())
    .limit(20)
)


def add(tx: Transaction, case_id: int, conversation_id: int, message_ids: tuple[int, int]) -> None:
    span = {"first_message_id": message_ids[0], "last_message_id": message_ids[1]}
    tx.run(_ADD, case_id=case_id, conversation_id=conversation_id, joined_at=tx.now, **span)


def remove(tx: Transaction, case_id: int, reporter: Reporter | None) -> None:
    if reporter:
        tx.run(delete(reporters).filter_by(case_id=case_id, conversation_id=reporter.conversation_id))


def find(view: View, case_id: int, conversation_id: int) -> Reporter | None:
    """The reporter who is writing there, which may not be the address that they reported from."""
    person_id = person_at(view, conversation_id)
    return next((reporter for reporter in of_case(view, case_id) if reporter.person_id == person_id), None)


def of_case(view: View, case_id: int) -> list[Reporter]:
    return [Reporter._make(row) for row in view.run(_OF_CASE, case_id=case_id)]


def is_only_one(view: View, case_id: int) -> bool:
    return len(of_case(view, case_id)) == 1


def recent(view: View, person_id: int) -> list[OwnReport]:
    """Newest first."""
    rows = view.run(_REPORTED_IN, person_id=person_id)
    return [
        OwnReport(
            Case._make(row[: len(Case._fields)]), row.joined_at, range(row.first_message_id, row.last_message_id + 1)
        )
        for row in rows
    ]


def set_objection(tx: Transaction, case_id: int, conversation_id: int, objects: bool) -> None:
    tx.run(update(reporters).filter_by(case_id=case_id, conversation_id=conversation_id), objects=objects)
