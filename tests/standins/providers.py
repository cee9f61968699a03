"""Twilio, Telegram and Gemini on one loopback port, for the real SDKs to talk to."""

import json
import threading
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Self

from core.messaging.wire import Button, Channel
from tests.standins.server import LoopbackServer, Request, Response

TELEGRAM_DOWNLOAD_LIMIT = 20 * 1024 * 1024
APPROVAL = {
    "reason": "The hole beside the same kerb is filled.",
    "same_place": True,
    "verified": True,
    "evidence_quality": "sufficient",
    "confidence": 0.95,
    "action": "resolve",
}


@dataclass(frozen=True)
class Sent:
    channel: Channel
    handle: str
    text: str
    provider_id: str  # as the adapter returns it
    buttons: tuple[Button, ...] = ()
    contact_button: str | None = None
    photo: bytes | None = None  # uploaded to Telegram
    media_url: str | None = None  # given to Twilio
    status_callback: str | None = None
    fields: dict[str, str] = field(default_factory=dict, repr=False)  # the request as it came
    at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Refusal:
    status: int
    code: int | None
    retry_after: int | None
    description: str


@dataclass
class Hosted:
    content: bytes
    missing: int
    redirect: bool
    stall: threading.Event | None


class Providers:
    """Use as a context manager, and give `url` to each client as its `api_url`."""

    def __init__(self, latency: float = 0) -> None:
        self.latency = latency  # seconds that each send takes
        self.sent: list[Sent] = []
        self.before_answer: Callable[[Sent], object] | None = None  # runs while the sender still waits
        self.downloads: list[Request] = []
        self.redirected_downloads: list[Request] = []
        self.acknowledged_taps: list[str] = []
        self.webhook_is_set = False  # makes getUpdates answer 409
        self.model_requests: list[dict[str, Any]] = []
        self._model: tuple[Response, threading.Event | None]
        self.model_is_down()
        self._files: dict[str, Hosted] = {}
        self._refusals: defaultdict[str, deque[Refusal]] = defaultdict(deque)
        self._updates: list[dict[str, Any]] = []
        self._changed = threading.Condition()
        self._closing = False

    def __enter__(self) -> Self:
        self._servers = ExitStack()
        self.url = self._servers.enter_context(LoopbackServer(self._answer)).url
        self._storage_url = self._servers.enter_context(LoopbackServer(self._answer_from_storage)).url
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        for stall in (self._model[1], *(file.stall for file in self._files.values())):
            if stall:
                stall.set()
        self._servers.close()

    def sent_to(self, handle: str) -> list[Sent]:
        return [sent for sent in self.sent if sent.handle == handle]

    def wait_for(self, handle: str, count: int = 1, seconds: float = 10) -> list[Sent]:
        """All that `handle` has been sent, as soon as that is at least `count` messages."""
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.sent_to(handle)) >= count, seconds)
        assert arrived, f"expected {count} messages to {handle}, got {[sent.text for sent in self.sent_to(handle)]}"
        return self.sent_to(handle)

    def refuse(
        self,
        handle: str,
        status: int,
        *,
        code: int | None = None,
        retry_after: int | None = None,
        description: str | None = None,
        times: int = 1,
    ) -> None:
        """Fail the next sends to `handle`. `code` is Twilio's; `description` is Telegram's, where 403 is a block."""
        usual = "Forbidden: bot was blocked by the user" if status == 403 else HTTPStatus(status).phrase
        self._refusals[handle].extend([Refusal(status, code, retry_after, description or usual)] * times)

    def host(
        self, content: bytes, *, missing: int = 0, redirect: bool = False, stall: threading.Event | None = None
    ) -> str:
        """Return a name, which is a Telegram file id as it is and a Twilio address through `media_url`.

        A download waits until `stall` is set, gets 404 the first `missing` times, and may `redirect` to another origin.
        """
        name = "ME" + uuid.uuid4().hex
        self._files[name] = Hosted(content, missing, redirect, stall)
        return name

    def media_url(self, name: str) -> str:
        return f"{self.url}/2010-04-01/Media/{name}"

    def queue_update(self, update: dict[str, Any]) -> None:
        with self._changed:
            self._updates.append(update)
            self._changed.notify_all()

    def model_says(self, *, stall: threading.Event | None = None, **changes: object) -> None:
        """Answer from now on with an approval, but for `changes`, once `stall` is set."""
        self.model_answers(model_text(json.dumps(APPROVAL | changes)), stall=stall)

    def model_is_down(self, status: int = 503, *, stall: threading.Event | None = None) -> None:
        self.model_answers({"error": {"code": status, "message": HTTPStatus(status).phrase}}, status, stall=stall)

    def model_answers(self, content: object, status: int = 200, *, stall: threading.Event | None = None) -> None:
        self._model = (Response(status, content), stall)

    def _answer(self, request: Request) -> Response:
        leaf = request.path.rpartition("/")[2]
        if leaf == "Messages.json":
            return self._twilio_send(request.form()[0])
        if request.path.startswith("/bot"):
            return self._telegram(leaf, *request.form())
        if leaf.endswith(":generateContent"):
            response, stall = self._model
            self.model_requests.append(json.loads(request.body))
            if stall:
                stall.wait()
            return response
        self.downloads.append(request)
        return self._download(leaf)

    def _download(self, name: str) -> Response:
        file = self._files.get(name)
        if file is None:
            return Response(404)
        if file.stall:
            file.stall.wait()
        if file.missing:
            file.missing -= 1
            return Response(404)
        if file.redirect:
            return Response(302, headers={"Location": f"{self._storage_url}/{name}"})
        return Response(200, file.content)

    def _answer_from_storage(self, request: Request) -> Response:
        self.redirected_downloads.append(request)
        return Response(200, self._files[request.path.removeprefix("/")].content)

    def _twilio_send(self, form: dict[str, str]) -> Response:
        handle = form["To"].removeprefix("whatsapp:")
        if refusal := self._next_refusal(handle):
            error = {"code": refusal.code or 20000 + refusal.status, "message": "Refused", "status": refusal.status}
            headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
            return Response(refusal.status, error, headers)
        variables = json.loads(form.get("ContentVariables", "{}"))
        sent = Sent(
            Channel.SMS if handle == form["To"] else Channel.WHATSAPP,
            handle,
            text=variables.get("1") or form.get("Body", ""),
            provider_id="SM" + uuid.uuid4().hex,
            buttons=tuple(
                Button(variables[label], variables[payload]) for label, payload in ("23", "45") if label in variables
            ),
            media_url=form.get("MediaUrl"),
            status_callback=form.get("StatusCallback"),
            fields=form,
        )
        self._accept(sent)
        return Response(201, {"sid": sent.provider_id, "status": "queued"})

    def _telegram(self, method: str, form: dict[str, str], upload: bytes | None) -> Response:
        match method:
            case "sendMessage" | "sendPhoto":
                return self._telegram_send(form, upload)
            case "getUpdates":
                return self._telegram_updates(int(form.get("offset", 0)), int(form.get("timeout", 0)))
            case "getFile":
                return self._telegram_file(form["file_id"])
            case "answerCallbackQuery":
                self.acknowledged_taps.append(form["callback_query_id"])
                return _telegram_result(True)
        return _telegram_error(404, "Not Found")

    def _telegram_send(self, form: dict[str, str], upload: bytes | None) -> Response:
        chat = form["chat_id"]
        if refusal := self._next_refusal(chat):
            return _telegram_error(refusal.status, refusal.description, refusal.retry_after)
        markup = json.loads(form.get("reply_markup", "{}"))
        keys = [key for row in markup.get("inline_keyboard", markup.get("keyboard", [])) for key in row]
        message_id = uuid.uuid4().int >> 97
        sent = Sent(
            Channel.TELEGRAM,
            chat,
            text=form.get("text") or form.get("caption", ""),
            provider_id=f"{chat}:{message_id}",
            buttons=tuple(Button(key["text"], key["callback_data"]) for key in keys if "callback_data" in key),
            contact_button=next((key["text"] for key in keys if key.get("request_contact")), None),
            photo=upload,
            fields=form,
        )
        self._accept(sent)
        return _telegram_result({"message_id": message_id, "date": 1, "chat": {"id": int(chat), "type": "private"}})

    def _telegram_updates(self, offset: int, seconds: int) -> Response:
        if self.webhook_is_set:
            return _telegram_error(409, "Conflict: can't use getUpdates method while webhook is active")
        with self._changed:
            self._updates = [update for update in self._updates if update["update_id"] >= offset]
            self._changed.wait_for(lambda: self._updates or self._closing, seconds)
            return _telegram_result(list(self._updates))

    def _telegram_file(self, name: str) -> Response:
        if name not in self._files:
            return _telegram_error(400, "Bad Request: invalid file_id")
        size = len(self._files[name].content)
        if size > TELEGRAM_DOWNLOAD_LIMIT:
            return _telegram_error(400, "Bad Request: file is too big")
        return _telegram_result({"file_id": name, "file_unique_id": name, "file_size": size, "file_path": f"f/{name}"})

    def _next_refusal(self, handle: str) -> Refusal | None:
        with self._changed:
            waiting = self._refusals.get(handle)
            return waiting.popleft() if waiting else None

    def _accept(self, sent: Sent) -> None:
        with self._changed:
            self.sent.append(sent)
            self._changed.notify_all()
        if self.before_answer:
            self.before_answer(sent)
        time.sleep(self.latency)


def model_text(text: str, finish_reason: str = "STOP") -> dict[str, Any]:
    return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": finish_reason}]}


def _telegram_result(result: object) -> Response:
    return Response(200, {"ok": True, "result": result})


def _telegram_error(status: int, description: str, retry_after: int | None = None) -> Response:
    parameters = {"parameters": {"retry_after": retry_after}} if retry_after else {}
    return Response(status, {"ok": False, "error_code": status, "description": description} | parameters)
