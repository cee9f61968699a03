"""What the queue of things that need a person shows."""

from typing import NamedTuple

from sqlalchemy import case, func, select

from core import tasks
from core.messaging.tables import inbox, outbox
from core.storage.database import View
from core.tasks import Task, TaskKind
from core.tasks import tasks as task_table
from web.console import contacts, labels
from web.console.contacts import Contact

MOST_SHOWN = 100
CAN_BE_TRIED_AGAIN = (TaskKind.MESSAGE_SET_ASIDE, TaskKind.UNDELIVERED)

_BACKLOG = select(func.count(), func.count().filter(task_table.c.kind == TaskKind.DANGER)).where(
    task_table.c.done_at.is_(None)
)
_LAST_WORDS = (
    select(inbox.c.text)
    .where(inbox.c.conversation_id == task_table.c.conversation_id, inbox.c.received_at <= task_table.c.created_at)
    .order_by(inbox.c.id.desc())
    .limit(1)
)
_CAUSE = case(
    {
        kind.value: select(table.c.text).where(table.c.id == task_table.c.message_id).scalar_subquery()
        for kind, table in ((TaskKind.MESSAGE_SET_ASIDE, inbox), (TaskKind.UNDELIVERED, outbox))
    },
    value=task_table.c.kind,
    else_=_LAST_WORDS.scalar_subquery(),
)


class Backlog(NamedTuple):
    total: int
    dangers: int


class Item(NamedTuple):
    task: Task
    contact: Contact | None
    words: str | None  # None for a restricted conversation, which is read only on its own page

    @property
    def trouble(self) -> str | None:
        """The detail in words, where it is not just an error's code."""
        return labels.TROUBLE.get(self.task.detail or "")

    @property
    def can_be_tried_again(self) -> bool:
        return self.task.kind in CAN_BE_TRIED_AGAIN


def backlog(view: View) -> Backlog:
    return Backlog._make(view.run(_BACKLOG).one())


def items(view: View) -> list[Item]:
    waiting = tasks.waiting(view, MOST_SHOWN)
    people = contacts.by_ids(view, {task.conversation_id for task in waiting if task.conversation_id})
    quotable = [task.id for task in waiting if task.conversation_id and not people[task.conversation_id].restricted]
    causes = select(task_table.c.id, _CAUSE.label("words")).where(task_table.c.id.in_(quotable))
    words = {row.id: row.words for row in view.run(causes)}
    return [Item(task, people.get(task.conversation_id or 0), words.get(task.id)) for task in waiting]
