import json
import logging
import threading
import traceback
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import pytest
import requests
import responses

from channels.twilio import TwilioAdapter, transport
from core.messaging.wire import (
    Button,
    Channel,
    Delivery,
    OptedOut,
    Outbound,
    Photo,
    Receipt,
    Rejected,
    Retryable,
    SendFailure,
    TooLarge,
    Unreachable,
)
from tests.standins.server import LoopbackServer, Response
from tests.standins.webhooks import ACCOUNT_SID, AUTH_TOKEN, CITY_NUMBER, PUBLIC_URL, twilio_status

PHONE = "+14105550123"
MESSAGES = f"https://api.twilio.com/2010-04-01/Accounts/{ACCOUNT_SID}/Messages.json"
MEDIA = "https://api.twilio.com/Media/ME1"
CALLBACK = f"{PUBLIC_URL}/webhooks/twilio/status"
CREDENTIALS = b64encode(f"{ACCOUNT_SID}:{AUTH_TOKEN}".encode()).decode()
PHOTO = Photo(f"{PUBLIC_URL}/media/1.jpg", bytes)
YES_NO = (Button("Sí", "q7:1"), Button("No", "q7:2"))
HELLO = Outbound(Channel.SMS, PHONE, "hello")


def adapter(**changes):
    numbers = {"sms_from": CITY_NUMBER, "whatsapp_from": CITY_NUMBER}
    return TwilioAdapter(account_sid=ACCOUNT_SID, auth_token=AUTH_TOKEN, public_url=PUBLIC_URL, **numbers | changes)


def failure_of(call, *arguments):
    with pytest.raises(SendFailure) as caught:
        call(*arguments)
    return caught.value


@pytest.fixture
def api():
    with responses.RequestsMock() as api:
        yield api


SENDS = {
    "sms": (
        Outbound(Channel.SMS, PHONE, "Peña & 5th #1001", outbox_id=12),
        {"Body": "Peña & 5th #1001", "StatusCallback": f"{CALLBACK}?outbox=12"},
    ),
    "mms": (Outbound(Channel.SMS, PHONE, "hi", photo=PHOTO), {"MediaUrl": PHOTO.url}),
    "photo with no address": (Outbound(Channel.SMS, PHONE, "hi", photo=Photo(None, bytes)), {}),
    "photo where there is no mms": (Outbound(Channel.SMS, "+447400123456", "hi", photo=PHOTO), {"To": "+447400123456"}),
    "whatsapp user with no number": (
        Outbound(Channel.WHATSAPP, "US.1349", "hi", photo=PHOTO),
        {"To": "whatsapp:US.1349", "From": f"whatsapp:{CITY_NUMBER}", "MediaUrl": PHOTO.url},
    ),
}


@pytest.mark.parametrize(("message", "fields"), SENDS.values(), ids=SENDS)
def test_a_message_is_posted(api, message, fields):
    api.post(MESSAGES, status=201, json={"sid": "SM1"})
    assert adapter().send(message) == "SM1"
    request = api.calls[0].request
    usual = {"To": PHONE, "From": CITY_NUMBER, "Body": "hi", "StatusCallback": CALLBACK}
    assert dict(parse_qsl(request.body.decode())) == usual | fields
    assert request.headers["Authorization"] == f"Basic {CREDENTIALS}"


def test_buttons_go_through_the_template_after_their_photo(providers):
    question = Outbound(Channel.WHATSAPP, PHONE, "#1001\n\n¿Está reparado?", 12, YES_NO, PHOTO)
    provider_id = adapter(api_url=providers.url, buttons_template="HX1").send(question)
    photo, buttons = providers.sent
    assert (photo.media_url, photo.text, photo.status_callback) == (PHOTO.url, "", None)
    assert (buttons.provider_id, buttons.buttons, buttons.fields["ContentSid"]) == (provider_id, YES_NO, "HX1")
    assert json.loads(buttons.fields["ContentVariables"])["1"] == "#1001 ¿Está reparado?"
    assert "Body" not in buttons.fields


@pytest.mark.parametrize(
    ("channel", "template", "counts"),
    [(Channel.WHATSAPP, "HX1", [2]), (Channel.WHATSAPP, None, []), (Channel.SMS, "HX1", [])],
)
def test_buttons_need_whatsapp_and_a_template(channel, template, counts):
    assert list(adapter(buttons_template=template).abilities(channel, PHONE).button_counts) == counts


@pytest.mark.parametrize(
    ("handle", "has_mms"),
    [(PHONE, True), ("+14165550123", True), ("+61412345678", True), ("+18765550123", False), ("55512", False)],
    ids=["US", "Canada", "Australia", "Jamaica, though +1", "short code"],
)
def test_mms_is_offered_only_where_it_exists(handle, has_mms):
    assert bool(adapter().abilities(Channel.SMS, handle).caption_length) is has_mms


@pytest.mark.parametrize(
    ("answer", "kind", "code"),
    [
        ({"status": 400, "json": {"code": 21610}}, OptedOut, "21610"),
        ({"status": 400, "json": {"code": 21211, "message": f"{PHONE} is invalid"}}, Unreachable, "21211"),
        ({"status": 400, "json": {"code": 21611}}, Retryable, "21611"),
        ({"status": 400, "json": {"code": 21617}}, Rejected, "21617"),
        ({"status": 401, "json": {"code": 20003}}, Rejected, "20003"),
        ({"status": 500, "json": {"code": 99999}}, Retryable, "99999"),
        ({"status": 502, "body": "<h1>Bad Gateway</h1>"}, Retryable, "502"),
        ({"status": 200, "body": "<h1>Sign in to this network</h1>"}, Retryable, "answer malformed"),
        ({"status": 201, "json": []}, Retryable, "answer malformed"),
        ({"status": 201, "json": {}}, Retryable, "answer malformed"),
        ({"body": requests.ReadTimeout()}, Retryable, "ReadTimeout"),
    ],
)
def test_a_failed_send_says_what_can_be_done(api, answer, kind, code):
    api.post(MESSAGES, **answer)
    failure = failure_of(adapter().send, HELLO)
    assert (type(failure), failure.code) == (kind, f"twilio {code}")


def test_the_wait_that_twilio_asks_for_is_passed_on(providers):
    providers.refuse(PHONE, 429, retry_after=2)
    twilio = adapter(api_url=providers.url)
    assert failure_of(twilio.send, HELLO).after == 2
    assert twilio.send(HELLO) == providers.wait_for(PHONE)[0].provider_id


def test_a_channel_with_no_number_is_rejected(api):
    assert failure_of(adapter(sms_from=None).send, HELLO).code == "twilio has no sms number"


def test_a_receipt_that_beats_the_answer_names_its_outbox_row(providers):
    twilio, receipts = adapter(api_url=providers.url), []
    providers.before_answer = lambda sent: receipts.extend(
        twilio.receive(twilio_status(sent.provider_id, "delivered", callback=sent.status_callback))
    )
    provider_id = twilio.send(Outbound(Channel.SMS, PHONE, "hello", outbox_id=12))
    assert receipts == [Receipt(provider_id, Delivery.DELIVERED, 12)]


def test_threads_send_at_once_and_each_gets_its_own_answer(providers):
    everyone = threading.Barrier(8, timeout=10)
    providers.before_answer = lambda sent: everyone.wait()
    messages = [Outbound(Channel.SMS, PHONE, str(number)) for number in range(32)]
    with ThreadPoolExecutor(8) as threads:
        ids = list(threads.map(adapter(api_url=providers.url).send, messages))
    assert {sent.text: sent.provider_id for sent in providers.sent} == {str(n): id_ for n, id_ in enumerate(ids)}


def test_a_proxy_in_the_environment_is_used(providers, monkeypatch):
    monkeypatch.setenv("http_proxy", providers.url)
    monkeypatch.setenv("no_proxy", "example.org")
    with LoopbackServer(lambda request: Response(403)) as firewalled:
        assert adapter(api_url=firewalled.url).send(HELLO) == providers.sent[0].provider_id


def test_late_media_arrives_through_a_redirect_that_sees_no_credentials(providers):
    twilio = adapter(api_url=providers.url)
    url = providers.media_url(providers.host(b"jpeg", missing=2, redirect=True))
    assert [type(failure_of(twilio.fetch, url, 4)) for _ in range(2)] == [Retryable, Retryable]
    assert twilio.fetch(url, 4) == b"jpeg"
    assert providers.downloads[-1].headers["Authorization"] == f"Basic {CREDENTIALS}"
    assert "Authorization" not in providers.redirected_downloads[0].headers


@pytest.mark.parametrize(
    "url",
    ["https://example.org/a", "https://api.twilio.com.example.org/a", "https://api.twilio.com@example.org/a", ""],
)
def test_media_elsewhere_is_never_asked_for(api, url):
    assert type(failure_of(adapter().fetch, url, 100)) is Rejected
    assert not api.calls


DOWNLOADS = {
    "too large by its header": ({"body": b"x" * 101, "auto_calculate_content_length": True}, TooLarge),
    "too large with no header": ({"body": b"x" * 101}, TooLarge),
    "cut short": ({"body": b"x", "headers": {"Content-Length": "50"}}, Retryable),
    "outage": ({"status": 503}, Retryable),
    "wrong credentials": ({"status": 401}, Rejected),
    "redirect to itself": ({"status": 302, "headers": {"Location": MEDIA}}, Rejected),
    "redirect to plain http": ({"status": 302, "headers": {"Location": "http://example.org/a"}}, Rejected),
    "redirect to nonsense": ({"status": 302, "headers": {"Location": "https://["}}, Rejected),
}


@pytest.mark.parametrize(("answer", "kind"), DOWNLOADS.values(), ids=DOWNLOADS)
def test_a_failed_download_says_what_can_be_done(api, answer, kind):
    api.get(MEDIA, **answer)
    assert type(failure_of(adapter().fetch, MEDIA, 100)) is kind


def test_a_download_ends_at_its_deadline(api, monkeypatch):
    monkeypatch.setattr(transport, "DOWNLOAD_SECONDS", -1)
    api.get(MEDIA, body=b"jpeg")
    assert failure_of(adapter().fetch, MEDIA, 100).code == "twilio media too slow"


def test_no_secret_number_or_text_reaches_a_log_or_a_traceback(providers, caplog):
    caplog.set_level(logging.DEBUG)
    twilio = adapter(api_url=providers.url)
    twilio.send(Outbound(Channel.SMS, PHONE, "private words"))
    twilio.fetch(providers.media_url(providers.host(b"jpeg")), 100)
    providers.refuse(PHONE, 400, code=21211)
    written = caplog.text + "".join(traceback.format_exception(failure_of(twilio.send, HELLO)))
    assert [secret for secret in (AUTH_TOKEN, CREDENTIALS, PHONE[1:], "private") if secret in written] == []
