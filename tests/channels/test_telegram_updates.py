from dataclasses import replace

import pytest

from channels.adapter import BadSignature
from channels.telegram import TelegramAdapter
from core.messaging.wire import Attachment, Channel, Consent, Inbound, MediaKind, Point, Sender
from tests.standins.webhooks import (
    BOT_TOKEN,
    WEBHOOK_SECRET,
    telegram_block,
    telegram_message,
    telegram_tap,
    telegram_webhook,
)

CHAT = 7_005_550_123
FILE = {"file_id": "F1", "file_unique_id": "U1"}
PLACE = {"latitude": 40.1, "longitude": -75.2}
OWN_CONTACT = {"phone_number": "14105550123", "first_name": "Ana", "user_id": CHAT}
UNREADABLE = {"attachments": (Attachment(MediaKind.OTHER),)}
GENUINE = telegram_webhook(telegram_message(CHAT, "hello"))


def receive(hook, secret=WEBHOOK_SECRET):
    return TelegramAdapter(token=BOT_TOKEN, webhook_secret=secret).receive(hook)


def message(text="", **fields):
    return telegram_message(CHAT, text, **fields)


def media(kind):
    return {"attachments": (Attachment(kind, "F1"),)}


def size(file_id, side):
    return {"file_id": file_id, "width": side, "height": side}


READ = {
    "text": (message("Bache en Peña 🚧"), {"text": "Bache en Peña 🚧"}),
    "fields we do not know": (message("hi", novelty={"a": 1}, reply_to_message={}), {"text": "hi"}),
    "photo in three sizes": (message(photo=[size("a", 90), size("F1", 1280), size("b", 320)]), media(MediaKind.PHOTO)),
    "photo of an album": (
        message("Fallen tree", photo_id="F1", media_group_id="9"),
        {"text": "Fallen tree", "album": True, **media(MediaKind.PHOTO)},
    ),
    "heic file": (message(document=FILE | {"mime_type": "image/heic"}), media(MediaKind.PHOTO)),
    "heic file with no type": (message(document=FILE | {"file_name": "IMG_1.HEIC"}), media(MediaKind.PHOTO)),
    "pdf": (message(document=FILE | {"mime_type": "application/pdf"}), media(MediaKind.OTHER)),
    "drawing": (message(document=FILE | {"mime_type": "image/svg+xml"}), media(MediaKind.OTHER)),
    "video past the limit": (
        message(caption="Burst pipe", video=FILE | {"file_size": 30_000_000}),
        {"text": "Burst pipe", **media(MediaKind.VIDEO)},
    ),
    "animation": (message(animation=FILE, document=FILE | {"mime_type": "image/gif"}), media(MediaKind.VIDEO)),
    "voice note": (message(voice=FILE), media(MediaKind.VOICE)),
    "sticker": (message(sticker=FILE), media(MediaKind.STICKER)),
    "poll": (message(poll={"question": "Fixed?"}), UNREADABLE),
    "pin": (message(location=PLACE), {"pin": Point(40.1, -75.2)}),
    "venue": (message(venue={"location": PLACE, "title": "Fire Station"}), {"pin": Point(40.1, -75.2)}),
    "pin off the earth": (message(pin=(91, 0)), UNREADABLE),
    "own contact": (message(contact=OWN_CONTACT), {"own_phone": "+14105550123"}),
    "own contact with a plus": (message(contact=OWN_CONTACT | {"phone_number": "+4930123"}), {"own_phone": "+4930123"}),
    "another's contact": (message(contact=OWN_CONTACT | {"user_id": 5}), UNREADABLE),
    "typed contact": (message(contact={"phone_number": "+14105550123"}), UNREADABLE),
    "forwarded contact": (message(contact=OWN_CONTACT, forward_origin={"type": "hidden_user"}), UNREADABLE),
    "edit": (message("41 Elm St", edited=True), {"text": "41 Elm St", "edited": True}),
    "edited caption": (message("41 Elm St", photo_id="F1", edited=True), {"text": "41 Elm St", "edited": True}),
    "tap": (telegram_tap(CHAT, "q7:1", tap_id="T1"), {"button": "q7:1", "tap_id": "T1"}),
    "block": (telegram_block(CHAT), {"consent": Consent.STOPPED}),
    "unblock": (telegram_block(CHAT, blocked=False), {"consent": Consent.STARTED}),
}
IGNORED = {
    "group message": telegram_message(-100, "anyone seen my keys", chat_type="supergroup"),
    "group tap": telegram_tap(-100, "q7:1", chat_type="group"),
    "removal from a group": telegram_block(-100, chat_type="group"),
    "channel post": {"update_id": 1, "channel_post": {"chat": {"id": -100, "type": "channel"}, "text": "hi"}},
    "another bot": message("hi", **{"from": {"id": 9, "is_bot": True}}),
    "live location moving": message(location=PLACE | {"live_period": 900}, edited=True),
    "note of a pinned message": message(pinned_message={}),
    "unknown kind": {"update_id": 1, "novelty": {}},
    "no id": {"message": message("hi")["message"]},
    "wrong types": {"update_id": 1, "message": {"chat": "private", "text": 4}},
    "not an object": [1],
}


@pytest.mark.parametrize(("update", "expected"), READ.values(), ids=READ)
def test_an_update_is_read(update, expected):
    sender = Sender(Channel.TELEGRAM, str(CHAT))
    if its_message := update.get("message") or update.get("edited_message"):
        expected = expected | {"message_key": str(its_message["message_id"])}
    assert receive(telegram_webhook(update)) == [Inbound(f"4242:{update['update_id']}", sender, **expected)]


@pytest.mark.parametrize("update", IGNORED.values(), ids=IGNORED)
def test_an_update_that_is_not_a_private_message_gives_nothing(update):
    assert receive(telegram_webhook(update)) == []


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[" * 100_000], ids=["empty", "cut", "binary", "deep"])
def test_a_body_that_is_not_json_gives_nothing(body):
    assert receive(replace(GENUINE, body=body)) == []


@pytest.mark.parametrize(
    ("offered", "secret"),
    [("wrong", WEBHOOK_SECRET), ("é", WEBHOOK_SECRET), ("", WEBHOOK_SECRET), ("", None), ("", "")],
)
def test_a_webhook_without_the_secret_is_refused(offered, secret):
    with pytest.raises(BadSignature):
        receive(telegram_webhook(message("hello"), offered), secret)


def test_a_malformed_token_is_refused_without_being_quoted():
    with pytest.raises(ValueError, match="BotFather") as caught:
        TelegramAdapter(token="only-the-key")
    assert "only-the-key" not in str(caught.value)
