"""The people who reported a case, and who hear how it ends."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update

from core.cases.case import CASES, Case
from core.cases.tables import cases, reporters
from core.people.tables import conversations
from core.storage.database import Transaction, View
from core.storage.schema import columns


class Reporter(NamedTuple):
    conversation_id: int
    person_id: int
    joined_at: datetime
    objects: bool


_ADD = insert(reporters)
_OF_CASE = (
    select(*columns(Reporter._fields, reporters, conversations))
    .join_from(reporters, conversations)
    .where(reporters.c.case_id == bindparam("case_id"))
)
_REPORTED_IN = (
    CASES.join(reporters)
    .where(reporters.c.conversation_id == bindparam("conversation_id"))
    .order_by(cases.c.id.desc())
    .limit(20)
)


def add(tx: Transaction, case_id: int, conversation_id: int) -> None:
    tx.run(_ADD, case_id=case_id, conversation_id=conversation_id, joined_at=tx.now)


def of_case(view: View, case_id: int) -> list[Reporter]:
    return [Reporter._make(row) for row in view.run(_OF_CASE, case_id=case_id)]


def recent_cases(view: View, conversation_id: int) -> list[Case]:
    """Newest first."""
    return [Case._make(row) for row in view.run(_REPORTED_IN, conversation_id=conversation_id)]


def set_objection(tx: Transaction, case_id: int, conversation_id: int, objects: bool) -> None:
    tx.run(update(reporters).filter_by(case_id=case_id, conversation_id=conversation_id), objects=objects)
