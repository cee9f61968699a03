"""What providers and monitors call. None of it needs a sign-in; each proves itself another way."""

from flask import Blueprint, Response, abort, request
from sqlalchemy import select

from channels.adapter import Adapter, BadSignature, Webhook
from core.messaging.attachments import media_key
from web.context import runtime

LARGEST_WEBHOOK = 128 * 1024  # a provider's longest message, fully escaped, is under half of this

blueprint = Blueprint("webhooks", __name__)


@blueprint.post("/webhooks/twilio")
@blueprint.post("/webhooks/twilio/status")
def twilio() -> Response:
    return _receive(runtime().twilio)


@blueprint.post("/webhooks/telegram")
def telegram() -> Response:
    return _receive(runtime().telegram)


@blueprint.get("/media/<token>.jpg")
def linked_photo(token: str) -> Response:
    return photo_response(runtime().links.photo_in(token) or abort(404))


@blueprint.get("/healthz")
def health() -> Response:
    with runtime().database.read() as view:
        view.run(select(1))
    return Response("ok\n", mimetype="text/plain")


def photo_response(stored_sha256: str) -> Response:
    try:
        content = runtime().media.get(media_key(stored_sha256))
    except FileNotFoundError:
        abort(404)
    return Response(content, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def _receive(adapter: Adapter | None) -> Response:
    if not adapter:
        abort(403)
    request.max_content_length = LARGEST_WEBHOOK
    query = request.query_string.decode(errors="replace")
    hook = Webhook(f"{request.path}?{query}" if query else request.path, dict(request.headers), request.get_data())
    try:
        events = adapter.receive(hook)
    except BadSignature:
        abort(403)
    runtime().intake.accept(events)
    return Response(status=204)
