"""The records that may leave the system, as field names and streams of rows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import CompoundSelect, Select, Text, cast, func, literal, null, select, union_all

from core.aid.directory import programmes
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
        cases.c.escalated,
        select(func.count()).where(reporters.c.case_id == cases.c.id).label("reporters"),
        select(func.count()).where(attachments.c.case_id == cases.c.id).label("photos"),
        cases.c.opened_at,
        cases.c.ended_at,
    )
    return _stream(view, query.outerjoin_from(cases, crews).order_by(cases.c.id))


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
    query = (
        select(crews.c.name, crews.c.department, people.c.phone, conversations.c.channel)
        .select_from(crews.join(crew_members).join(people))
        .join(conversations, conversations.c.id == crew_members.c.conversation_id)
        .order_by(crews.c.name, people.c.phone)
    )
    return _stream(view, query)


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
    "directory": _directory,
}
