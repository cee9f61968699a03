"""Webhooks as Twilio and Telegram send them, and the credentials that they are made for."""

import hmac
import itertools
import json
import uuid
from base64 import b64encode
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode, urlsplit

from channels.adapter import Webhook

PUBLIC_URL = "https://line.example.org"
CITY_NUMBER = "+14105550100"
ACCOUNT_SID = "AC" + "0" * 32
AUTH_TOKEN = "made-up-auth-token"
BOT_TOKEN = "4242:made-up-bot-key"
WEBHOOK_SECRET = "made-up-webhook-secret"

Update = dict[str, Any]
_update_ids = itertools.count(1)


def twilio_signed(
    fields: dict[str, str], target: str = "/webhooks/twilio", *, public_url: str = PUBLIC_URL, token: str = AUTH_TOKEN
) -> Webhook:
    """Signed without the SDK, so that a test of the SDK's validator does not check it against itself."""
    signed = public_url + target + "".join(name + fields[name] for name in sorted(fields))
    signature = b64encode(hmac.digest(token.encode(), signed.encode(), "sha1")).decode()
    headers = {"Content-Type": "application/x-www-form-urlencoded", "X-Twilio-Signature": signature}
    return Webhook(target, headers, urlencode(fields).encode())


def twilio_message(
    sender: str,
    text: str = "",
    *,
    media: Sequence[str] = (),
    media_type: str = "image/jpeg",
    pin: tuple[float, float] | None = None,
    **fields: str,
) -> Webhook:
    """`sender` is "+1410..." or "whatsapp:+1410...", `media` holds addresses, and `fields` go by Twilio's names."""
    form = {
        "MessageSid": "SM" + uuid.uuid4().hex,
        "AccountSid": ACCOUNT_SID,
        "From": sender,
        "To": f"whatsapp:{CITY_NUMBER}" if sender.startswith("whatsapp:") else CITY_NUMBER,
        "Body": text,
        "NumMedia": str(len(media)),
    }
    for index, url in enumerate(media):
        form |= {f"MediaUrl{index}": url, f"MediaContentType{index}": media_type}
    if pin:
        form |= {"Latitude": str(pin[0]), "Longitude": str(pin[1])}
    return twilio_signed(form | fields)


def twilio_status(
    provider_id: str, status: str, *, error_code: int | None = None, callback: str | None = None
) -> Webhook:
    """`callback` is the address that the send named: `Sent.status_callback`."""
    url = urlsplit(callback or f"{PUBLIC_URL}/webhooks/twilio/status")
    form = {"MessageSid": provider_id, "AccountSid": ACCOUNT_SID, "MessageStatus": status}
    if error_code:
        form["ErrorCode"] = str(error_code)
    target = f"{url.path}?{url.query}" if url.query else url.path
    return twilio_signed(form, target, public_url=f"{url.scheme}://{url.netloc}")


def telegram_webhook(update: Update, secret: str = WEBHOOK_SECRET) -> Webhook:
    headers = {"Content-Type": "application/json", "X-Telegram-Bot-Api-Secret-Token": secret}
    return Webhook("/webhooks/telegram", headers, json.dumps(update).encode())


def telegram_message(
    chat_id: int,
    text: str = "",
    *,
    photo_id: str | None = None,
    pin: tuple[float, float] | None = None,
    edited: bool = False,
    chat_type: str = "private",
    **fields: object,
) -> Update:
    """`fields` go by Telegram's names. Post the update with `telegram_webhook`, or queue it for a poll."""
    message = {"message_id": next(_update_ids), **_from_chat(chat_id, chat_type)}
    if text:
        message["caption" if photo_id else "text"] = text
    if photo_id:
        message["photo"] = [{"file_id": photo_id, "file_unique_id": photo_id, "width": 1280, "height": 960}]
    if pin:
        message["location"] = {"latitude": pin[0], "longitude": pin[1]}
    return {"update_id": next(_update_ids), "edited_message" if edited else "message": message | fields}


def telegram_tap(chat_id: int, payload: str, *, tap_id: str = "tap-1", chat_type: str = "private") -> Update:
    message = {"message_id": 1, **_from_chat(chat_id, chat_type)}
    tap = {"id": tap_id, "from": message.pop("from"), "chat_instance": "1", "data": payload, "message": message}
    return {"update_id": next(_update_ids), "callback_query": tap}


def telegram_reaction(chat_id: int, message_id: int, emoji: str | None) -> Update:
    """None takes the reaction back."""
    new = [{"type": "emoji", "emoji": emoji}] if emoji else []
    reaction = _from_chat(chat_id, "private") | {"message_id": message_id, "old_reaction": [], "new_reaction": new}
    return {"update_id": next(_update_ids), "message_reaction": reaction}


def telegram_block(chat_id: int, *, blocked: bool = True, chat_type: str = "private") -> Update:
    old, new = ("member", "kicked") if blocked else ("kicked", "member")
    change = _from_chat(chat_id, chat_type) | {"old_chat_member": {"status": old}, "new_chat_member": {"status": new}}
    return {"update_id": next(_update_ids), "my_chat_member": change}


def _from_chat(chat_id: int, chat_type: str) -> dict[str, Any]:
    user = {"id": abs(chat_id), "is_bot": False, "first_name": "Resident"}
    return {"date": 1_800_000_000, "chat": {"id": chat_id, "type": chat_type}, "from": user}
