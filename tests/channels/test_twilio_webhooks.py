from dataclasses import replace

import pytest

from channels.adapter import BadSignature
from channels.twilio import TwilioAdapter
from core.messaging.wire import (
    Attachment,
    Channel,
    Consent,
    Delivery,
    Inbound,
    MediaKind,
    OptedOut,
    OutsideWindow,
    Point,
    Receipt,
    Rejected,
    Retryable,
    Sender,
    Unreachable,
)
from tests.standins.webhooks import ACCOUNT_SID, AUTH_TOKEN, PUBLIC_URL, twilio_message, twilio_signed, twilio_status

PHONE = "+14105550123"
USER_ID = "US.1000000000000001"
BY_SMS = Sender(Channel.SMS, PHONE, PHONE)
BY_WHATSAPP = Sender(Channel.WHATSAPP, PHONE, PHONE)
URL = "https://api.twilio.com/Media/ME1"
UNREADABLE = {"attachments": (Attachment(MediaKind.OTHER),)}


def receive(hook, public_url=PUBLIC_URL):
    return TwilioAdapter(account_sid=ACCOUNT_SID, auth_token=AUTH_TOKEN, public_url=public_url).receive(hook)


def media(kind, count=1):
    return {"attachments": (Attachment(kind, URL),) * count}


SMS = {
    "text": ({"Body": "Bache en Peña & 5th"}, {"text": "Bache en Peña & 5th"}),
    "empty": ({}, {}),
    "fields we do not know": ({"Body": "hi", "MessagingServiceSid": "MG1", "Novelty": ""}, {"text": "hi"}),
    "three photos": ({"media": [URL] * 3}, media(MediaKind.PHOTO, 3)),
    "webp photo": ({"media": [URL], "media_type": "image/webp"}, media(MediaKind.PHOTO)),
    "video": ({"media": [URL], "media_type": "video/3gpp"}, media(MediaKind.VIDEO)),
    "contact card": ({"media": [URL], "media_type": "text/vcard"}, media(MediaKind.OTHER)),
    "more media counted than listed": ({"media": [URL], "NumMedia": "999999999"}, media(MediaKind.PHOTO)),
    "media count that is no number": ({"Body": "hi", "NumMedia": "²"}, {"text": "hi"}),
    "stop": ({"Body": " Stop\n"}, {"text": " Stop\n", "consent": Consent.STOPPED}),
    "revoke": ({"Body": "REVOKE"}, {"text": "REVOKE", "consent": Consent.STOPPED}),
    "unstop": ({"Body": "unstop"}, {"text": "unstop", "consent": Consent.STARTED}),
    "stop that Twilio does not confirm": ({"Body": "stop please"}, {"text": "stop please"}),
    "yes is an answer": ({"Body": "YES"}, {"text": "YES"}),
    "advanced opt-out": ({"Body": "alto", "OptOutType": "STOP"}, {"text": "alto", "consent": Consent.STOPPED}),
    "advanced help": ({"Body": "help", "OptOutType": "HELP"}, {"text": "help"}),
}
WHATSAPP = {
    "stop is ours to confirm": ({"Body": "STOP"}, {"text": "STOP"}),
    "photo": ({"Body": "here", "media": [URL]}, {"text": "here", "album": True, **media(MediaKind.PHOTO)}),
    "voice note": ({"media": [URL], "media_type": "audio/ogg; codecs=opus"}, media(MediaKind.VOICE)),
    "sticker": ({"media": [URL], "media_type": "image/webp"}, media(MediaKind.STICKER)),
    "pin with no text": ({"pin": (40.1, -75.2)}, {"pin": Point(40.1, -75.2)}),
    "pin at a named place": ({"pin": (0, 9), "Label": "Fire Station", "Address": "1 Elm St"}, {"pin": Point(0, 9)}),
    "pin that is not a number": ({"pin": ("NaN", 3)}, UNREADABLE),
    "pin past the pole": ({"pin": (90.1, 3)}, UNREADABLE),
    "pin at infinity": ({"pin": (3, "inf")}, UNREADABLE),
    "half a pin": ({"Latitude": "40.1"}, UNREADABLE),
    "button": ({"Body": "Yes", "ButtonText": "Yes", "ButtonPayload": "q7:1"}, {"text": "Yes", "button": "q7:1"}),
    "nothing that Twilio can pass on": ({}, UNREADABLE),
}


@pytest.mark.parametrize(("fields", "expected"), SMS.values(), ids=SMS)
def test_an_sms_is_read(fields, expected):
    assert receive(twilio_message(PHONE, MessageSid="SM1", **fields)) == [Inbound("SM1", BY_SMS, **expected)]


@pytest.mark.parametrize(("fields", "expected"), WHATSAPP.values(), ids=WHATSAPP)
def test_a_whatsapp_message_is_read(fields, expected):
    hook = twilio_message(f"whatsapp:{PHONE}", MessageSid="SM1", **fields)
    assert receive(hook) == [Inbound("SM1", BY_WHATSAPP, **expected)]


@pytest.mark.parametrize(
    ("address", "external_id", "sender"),
    [
        (f"whatsapp:{PHONE}", f"whatsapp:{USER_ID}", Sender(Channel.WHATSAPP, PHONE, PHONE, USER_ID)),
        (f"whatsapp:{USER_ID}", USER_ID, Sender(Channel.WHATSAPP, USER_ID, None, USER_ID)),
        (f"whatsapp:{USER_ID}", "", Sender(Channel.WHATSAPP, USER_ID, None, USER_ID)),
        ("55512", "", Sender(Channel.SMS, "55512")),
    ],
)
def test_only_a_phone_number_is_taken_for_one(address, external_id, sender):
    [message] = receive(twilio_message(address, "hello", ExternalUserId=external_id))
    assert message.sender == sender


@pytest.mark.parametrize(
    "hook",
    [
        twilio_signed({}),
        twilio_message("", "hi"),
        twilio_message(PHONE, "hi", MessageSid=""),
        twilio_message("messenger:77", "hi"),
        twilio_status("SM1", "teleported"),
        twilio_status("", "sent"),
    ],
)
def test_a_genuine_webhook_that_makes_no_sense_gives_nothing(hook):
    assert receive(hook) == []


def test_the_signature_is_checked_against_the_public_address():
    public_url = "https://gw.example.org:8443"
    fields = {"MessageSid": "SM1", "From": PHONE, "Body": "hi"}
    hook = twilio_signed(fields, "/webhooks/twilio?x=caf%C3%A9", public_url=public_url)
    hook = replace(hook, headers={name.lower(): value for name, value in hook.headers.items()})
    assert receive(hook, public_url) == [Inbound("SM1", BY_SMS, "hi")]


GENUINE = twilio_message(PHONE, "hello")
FORGED = {
    "changed body": replace(GENUINE, body=GENUINE.body.replace(b"hello", b"hellp")),
    "changed target": replace(GENUINE, target="/webhooks/twilio/status"),
    "no signature": replace(GENUINE, headers={}),
    "signature in another script": replace(GENUINE, headers={"X-Twilio-Signature": "é" * 28}),
    "another token": twilio_signed({"From": PHONE}, token="another"),
    "inner address": twilio_signed({"From": PHONE}, public_url="http://127.0.0.1:8000"),
    "not text": replace(GENUINE, body=b"\xff\xfe"),
    "endless fields": replace(GENUINE, body=b"a=1&" * 10_000),
}


@pytest.mark.parametrize("hook", FORGED.values(), ids=FORGED)
def test_a_forgery_is_refused(hook):
    with pytest.raises(BadSignature):
        receive(hook)


def test_an_empty_token_is_refused():
    with pytest.raises(ValueError, match="auth token"):
        TwilioAdapter(account_sid=ACCOUNT_SID, auth_token="", public_url=PUBLIC_URL)


@pytest.mark.parametrize(
    ("status", "query", "receipt"),
    [
        ("sending", "", Receipt("SM1", Delivery.QUEUED)),
        ("sent", "?outbox=12", Receipt("SM1", Delivery.SENT, 12)),
        ("delivered", "?outbox=x", Receipt("SM1", Delivery.DELIVERED)),
        ("read", "?outbox=" + "9" * 30, Receipt("SM1", Delivery.READ)),
    ],
)
def test_a_receipt_is_read(status, query, receipt):
    assert receive(twilio_status("SM1", status, callback=f"{PUBLIC_URL}/webhooks/twilio/status{query}")) == [receipt]


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (21610, OptedOut),
        (30005, Unreachable),
        (30003, Retryable),
        (63016, OutsideWindow),
        (99999, Rejected),
        (None, Rejected),
    ],
)
def test_a_failed_receipt_says_what_can_be_done(code, kind):
    [receipt] = receive(twilio_status("SM1", "undelivered", error_code=code))
    assert (receipt.delivery, type(receipt.failure)) == (Delivery.FAILED, kind)
    assert receipt.failure.code == f"twilio {code or 'undelivered'}"
