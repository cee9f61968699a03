import json
import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import Mock

import pytest

from channels.telegram import TelegramAdapter, adapter
from core.messaging.wire import (
    Button,
    Channel,
    OptedOut,
    Outbound,
    Photo,
    Rejected,
    Retryable,
    SendFailure,
    TooLarge,
    Unreachable,
)
from tests.standins.providers import TELEGRAM_DOWNLOAD_LIMIT
from tests.standins.server import LoopbackServer, Response
from tests.standins.webhooks import BOT_TOKEN, telegram_message

CHAT = "7005550123"
HELLO = Outbound(Channel.TELEGRAM, CHAT, "hello")
YES_NO = (Button("Sí", "q7:1"), Button("No", "q7:2"))
BOT_KEY = BOT_TOKEN.partition(":")[2]


def failure_of(call, *arguments):
    with pytest.raises(SendFailure) as caught:
        call(*arguments)
    return caught.value


def failure_when_answered(answer, call):
    with LoopbackServer(answer) as server, closing(TelegramAdapter(token=BOT_TOKEN, api_url=server.url)) as telegram:
        return failure_of(call, telegram)


def test_text_goes_as_written_with_no_preview(telegram, providers):
    provider_id = telegram.send(Outbound(Channel.TELEGRAM, CHAT, "<b>*#1001*</b> example.org", buttons=YES_NO))
    [sent] = providers.sent_to(CHAT)
    assert (sent.provider_id, sent.text, sent.buttons) == (provider_id, "<b>*#1001*</b> example.org", YES_NO)
    assert json.loads(sent.fields["link_preview_options"]) == {"is_disabled": True}
    assert "parse_mode" not in sent.fields


def test_a_photo_is_uploaded_with_its_caption_and_buttons(telegram, providers):
    jpeg = bytes(range(256))
    telegram.send(Outbound(Channel.TELEGRAM, CHAT, "¿Reparado?", buttons=YES_NO, photo=Photo(None, lambda: jpeg)))
    [sent] = providers.sent
    assert (sent.photo, sent.text, sent.buttons) == (jpeg, "¿Reparado?", YES_NO)


@pytest.mark.parametrize(("error", "kind"), [(FileNotFoundError, Rejected), (OSError, Retryable)])
def test_a_photo_that_cannot_be_read_is_a_send_failure(telegram, error, kind):
    message = Outbound(Channel.TELEGRAM, CHAT, "hi", photo=Photo(None, Mock(side_effect=error)))
    assert type(failure_of(telegram.send, message)) is kind


def test_a_number_is_asked_for_with_the_contact_keyboard(telegram, providers):
    telegram.send(Outbound(Channel.TELEGRAM, CHAT, "Are you on a crew?", contact_button="Share my number"))
    assert providers.sent[0].contact_button == "Share my number"


def test_a_tap_is_acknowledged(telegram, providers):
    telegram.acknowledge_tap("T1")
    assert providers.acknowledged_taps == ["T1"]


def test_threads_send_at_once_and_each_gets_its_own_answer(telegram, providers):
    everyone = threading.Barrier(8, timeout=10)
    providers.before_answer = lambda sent: everyone.wait()
    with ThreadPoolExecutor(8) as threads:
        ids = list(threads.map(telegram.send, [Outbound(Channel.TELEGRAM, CHAT, str(n)) for n in range(32)]))
    assert {sent.text: sent.provider_id for sent in providers.sent} == {str(n): id_ for n, id_ in enumerate(ids)}


@pytest.mark.parametrize(
    ("status", "description", "kind"),
    [
        (403, "Forbidden: bot was blocked by the user", OptedOut),
        (403, "Forbidden: user is deactivated", Unreachable),
        (400, "Bad Request: chat not found", Unreachable),
        (400, "Bad Request: message is too long", Rejected),
        (401, "Unauthorized", Rejected),
        (429, "Too Many Requests", Retryable),
        (502, "Bad Gateway", Retryable),
    ],
)
def test_a_failed_send_says_what_can_be_done(telegram, providers, status, description, kind):
    providers.refuse(CHAT, status, description=description)
    assert type(failure_of(telegram.send, HELLO)) is kind


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
@pytest.mark.parametrize("as_timedelta", ["false", "true"])
def test_the_wait_that_telegram_asks_for_is_passed_on(telegram, providers, monkeypatch, as_timedelta):
    monkeypatch.setenv("PTB_TIMEDELTA", as_timedelta)
    providers.refuse(CHAT, 429, retry_after=2)
    assert failure_of(telegram.send, HELLO).after == 2
    assert telegram.send(HELLO) == providers.sent[0].provider_id


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (Response(400, {"ok": False, "parameters": {"migrate_to_chat_id": -1001}}), Unreachable),
        (Response(200, b"<h1>Sign in to this network</h1>"), Retryable),
        (Response(200, {"ok": True, "result": True}), Retryable),
        (Response(200, {"ok": True, "result": {"message_id": 1}}), Retryable),
    ],
)
def test_an_odd_answer_is_a_send_failure(response, kind):
    assert type(failure_when_answered(lambda request: response, lambda telegram: telegram.send(HELLO))) is kind


def test_a_late_file_arrives_through_a_redirect_that_sees_no_token(telegram, providers):
    file_id = providers.host(b"jpeg", missing=1, redirect=True)
    assert type(failure_of(telegram.fetch, file_id, 4)) is Retryable
    assert telegram.fetch(file_id, 4) == b"jpeg"
    [request] = providers.redirected_downloads
    assert BOT_KEY not in f"{request.path} {request.headers}"


@pytest.mark.parametrize(("size", "limit"), [(101, 100), (TELEGRAM_DOWNLOAD_LIMIT + 1, 2 * TELEGRAM_DOWNLOAD_LIMIT)])
def test_a_file_past_our_limit_or_telegrams_is_not_downloaded(telegram, providers, size, limit):
    assert type(failure_of(telegram.fetch, providers.host(bytes(size)), limit)) is TooLarge
    assert not providers.downloads


def test_a_file_is_never_read_from_our_own_disk(tmp_path):
    (tmp_path / "private").write_text("private")
    file = {"file_id": "F1", "file_unique_id": "U1", "file_path": str(tmp_path / "private")}
    answer = Response(200, {"ok": True, "result": file})
    assert type(failure_when_answered(lambda request: answer, lambda telegram: telegram.fetch("F1", 100))) is Rejected


def test_polling_repeats_updates_until_the_offset_moves_past_them(telegram, providers):
    providers.queue_update(telegram_message(int(CHAT), "first"))
    messages, offset = telegram.poll(None, 0)
    assert [message.text for message in messages] == ["first"]
    assert telegram.poll(None, 0) == (messages, offset)
    assert telegram.poll(offset, 0) == ([], offset)


def test_a_malformed_update_does_not_block_the_next(telegram, providers):
    providers.queue_update(telegram_message(int(CHAT), "after") | {"update_id": 7, "message": {"video": 1}})
    providers.queue_update(telegram_message(int(CHAT), "after") | {"update_id": 8})
    providers.queue_update({"update_id": 9, "novelty": {}})
    messages, offset = telegram.poll(None, 0)
    assert ([message.provider_id for message in messages], offset) == (["4242:8"], 10)


def test_polling_beside_a_webhook_says_so(telegram, providers):
    providers.webhook_is_set = True
    failure = failure_of(telegram.poll, None, 0)
    assert (type(failure), failure.code) == (Rejected, "telegram 409 webhook is set")


def test_closing_ends_the_calls_in_flight_and_the_thread(telegram, providers):
    arrived, never = threading.Event(), threading.Event()
    providers.before_answer = lambda sent: (arrived.set(), never.wait(10))
    before = set(threading.enumerate())
    with ThreadPoolExecutor(1) as threads:
        outcome = threads.submit(failure_of, telegram.send, HELLO)
        assert arrived.wait(10)
        telegram.close()
        assert outcome.result().code == "telegram closing"
    assert "telegram" not in {thread.name for thread in set(threading.enumerate()) - before}


def test_the_token_reaches_no_log_or_traceback(telegram, providers, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    telegram.send(HELLO)
    telegram.fetch(providers.host(b"jpeg"), 100)
    monkeypatch.setattr(adapter, "TRANSFER_SECONDS", 0.05)
    timeout = failure_of(telegram.fetch, providers.host(b"jpeg", stall=threading.Event()), 100)
    echo = failure_when_answered(lambda request: Response(502, request.path.encode()), lambda bot: bot.send(HELLO))
    assert (timeout.code, timeout.__context__, echo.__context__) == ("telegram timeout", None, None)
    written = caplog.text + "".join(traceback.format_exception(timeout) + traceback.format_exception(echo))
    assert BOT_KEY not in written
    assert CHAT not in written
