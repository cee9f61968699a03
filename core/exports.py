"""The records that may leave the system, as field names and streams of rows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import CompoundSelect, Select, Text, cast, func, literal, null, select, union_all

from core.aid.directory import programmes
from core.cases import categories, telling
from core.cases.priority import explain
from core.cases.tables import cases, reporters
from core.messaging.tables import attachments, inbox, outbox
from core.people.tables import conversations, crew_members, crews, people
from core.storage.database import View
from core.town import Town


class Export(NamedTuple):
    fields: Sequence[str]
    rows: Iterable[Sequence[Any]]


def _stream(view: View, query: Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]]) -> Export:
    result = view.run(query.execution_options(yield_per=2000))
    return Export(list(result.keys()), result)


def _cases(view: View, town: Town) -> Export:
    names = ("status", "category", "department", "description", "address", "lat", "lon", "verified_by", "outcome")
    query = select(
        cases.c.id.label("ref"),
        *(cases.c[name] for name in names),
        crews.c.name.label("crew"),
        cases.c.located_by,
        cases.c.priority,
        cases.c.may_duplicate,
        cases.c.escalated,
        select(func.count()).where(reporters.c.case_id == cases.c.id).label("reporters"),
        telling.count_told().label("reporters_told"),
        select(func.count()).where(attachments.c.case_id == cases.c.id).label("photos"),
        cases.c.opened_at,
        cases.c.due_at,
        cases.c.ended_at,
        cases.c.reasons.label("priority_reasons"),
    )
    fields, rows = _stream(view, query.outerjoin_from(cases, crews).order_by(cases.c.id))
    return Export(fields, ((*row[:-1], "; ".join(explain(row[-1]))) for row in rows))


def _messages(view: View, town: Town) -> Export:
    received = select(
        inbox.c.received_at.label("at"),
        literal("in").label("direction"),
        inbox.c.conversation_id.label("conversation"),
        conversations.c.channel,
        inbox.c.text,
        null().label("ref"),
        null().label("state"),
        null().label("delivery"),
    ).select_from(inbox.join(conversations).join(people))
    sent = select(
        outbox.c.created_at,
        literal("out"),
        outbox.c.conversation_id,
        conversations.c.channel,
        outbox.c.text,
        outbox.c.case_id,
        cast(outbox.c.state, Text),
        cast(outbox.c.delivery, Text),
    ).select_from(outbox.join(conversations).join(people))
    # A message that has not been screened may yet turn out to be restricted.
    shareable = received.where(~people.c.restricted, inbox.c.screened), sent.where(~people.c.restricted)
    return _stream(view, union_all(*shareable).order_by("at", "direction"))


def _crews(view: View, town: Town) -> Export:
    member = crew_members.join(people).join(conversations, conversations.c.id == crew_members.c.conversation_id)
    of_crew = (crews.c.shift, crews.c.capacity, crews.c.areas.label("area"))
    query = select(
        crews.c.name, crews.c.department, people.c.phone, conversations.c.channel, people.c.language, *of_crew
    )
    fields, rows = _stream(view, query.select_from(crews.outerjoin(member)).order_by(crews.c.name, people.c.phone))
    return Export(fields, ((*row[:-1], row[-1] and "; ".join(row[-1])) for row in rows))


def _categories(view: View, town: Town) -> Export:
    fields = (
        "key",
        "name",
        "department",
        "priority",
        "deadline_hours",
        "checklist",
        "photo",
        "sign_off",
        "private",
        "active",
    )
    rows = (
        (
            key,
            (each.names or {}).get("", key),
            each.department,
            each.priority,
            float(each.deadline_hours),
            each.checklist,
            each.needs_photo,
            each.needs_sign_off,
            each.private,
            each.active,
        )
        for key, each in categories.known(view).items()
    )
    return Export(fields, rows)


def _directory(view: View, town: Town) -> Export:
    listed = programmes(town.country).values()
    rows = (
        (each.id, each.offers, each.phone, " ".join(each.needs), " ".join(sorted(each.only_for))) for each in listed
    )
    return Export(("id", "name", "phone", "needs", "only_for"), rows)


EXPORTS: dict[str, Callable[[View, Town], Export]] = {
    "cases": _cases,
    "messages": _messages,
    "crews": _crews,
    "categories": _categories,
    "directory": _directory,
}
