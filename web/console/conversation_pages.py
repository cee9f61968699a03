"""One conversation, to read, with the number to call."""

import logging
from datetime import UTC, datetime

from babel import Locale
from flask import Blueprint, abort, render_template, request

from core.cases import reporters
from core.people import conversations
from web.console import contacts, transcript
from web.context import runtime
from web.sessions import signed_in_member

log = logging.getLogger(__name__)

PAGE_SIZE = 50

blueprint = Blueprint("conversations", __name__)


@blueprint.get("/conversations/<id:conversation_id>")
def show(conversation_id: int) -> str:
    until = request.args.get("until", type=_moment)
    with runtime().database.read() as view:
        contact = contacts.by_ids(view, [conversation_id]).get(conversation_id) or abort(404)
        lines = transcript.latest(view, conversation_id, PAGE_SIZE + 1, until)
        cases = [report.case for report in reporters.recent(view, conversations.person_at(view, conversation_id))]
    if contact.restricted:
        log.info("staff member %d read restricted conversation %d", signed_in_member().id, conversation_id)
    return render_template(
        "console/conversation.html",
        contact=contact,
        language=Locale.parse(contact.language or runtime().town.language).english_name,
        lines=lines[-PAGE_SIZE:][::-1],
        older_until=lines[0].at.isoformat() if len(lines) > PAGE_SIZE else None,
        is_first_page=not until,
        cases=cases,
    )


def _moment(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written).astimezone(UTC)
    except OverflowError:
        abort(400)
