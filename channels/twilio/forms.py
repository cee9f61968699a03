"""Twilio's webhook forms as our own messages and receipts."""

import re
from collections.abc import Mapping

from channels.parsing import media_kind, point_on_earth
from channels.twilio.failures import failure_for
from core.messaging.wire import (
    Attachment,
    Channel,
    Consent,
    Delivery,
    Inbound,
    MediaKind,
    Receipt,
    Rejected,
    Sender,
    SendFailure,
)

Form = Mapping[str, str]

WHATSAPP_PREFIX = "whatsapp:"
MOST_MEDIA = 10
PHONE = re.compile(r"\+[0-9]{5,15}")

CONSENT_BY_TYPE = {"STOP": Consent.STOPPED, "START": Consent.STARTED}
# Twilio acts on these and confirms them itself. It opts in on YES too, but that is usually an answer to our question.
CONSENT_BY_WORD = {
    **dict.fromkeys(("STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"), Consent.STOPPED),
    **dict.fromkeys(("START", "UNSTOP"), Consent.STARTED),
}
DELIVERY_BY_STATUS = {
    **dict.fromkeys(("accepted", "scheduled", "queued", "sending"), Delivery.QUEUED),
    **dict.fromkeys(("sent", "partially_delivered"), Delivery.SENT),
    **dict.fromkeys(("undelivered", "failed", "canceled"), Delivery.FAILED),
    "delivered": Delivery.DELIVERED,
    "read": Delivery.READ,
}


def read_message(form: Form) -> Inbound | None:
    sid, sender = form.get("MessageSid"), _sender(form)
    if not sid or sender is None:
        return None
    on_whatsapp = sender.channel is Channel.WHATSAPP
    text = form.get("Body", "")
    attachments = _attachments(form, on_whatsapp)
    # A pin's Address and Label are a map's words, not the sender's: "Fire Station 4" must not be read as a report.
    pin = point_on_earth(form["Latitude"], form.get("Longitude", "")) if "Latitude" in form else None
    button = form.get("ButtonPayload") or None
    if on_whatsapp and not (text or attachments or pin or button):
        attachments = (Attachment(MediaKind.OTHER),)  # a poll, say, which Twilio passes on with no content
    consent = CONSENT_BY_TYPE.get(form.get("OptOutType", ""))
    if consent is None and not on_whatsapp:
        consent = CONSENT_BY_WORD.get(text.strip().upper())
    return Inbound(
        provider_id=sid,
        sender=sender,
        text=text,
        attachments=attachments,
        pin=pin,
        button=button,
        # WhatsApp delivers an album a photo at a time, with nothing to mark it as one.
        album=on_whatsapp and any(attachment.kind is MediaKind.PHOTO for attachment in attachments),
        consent=consent,
    )


def read_receipt(form: Form, outbox_id: str) -> Receipt | None:
    sid, delivery = form.get("MessageSid"), DELIVERY_BY_STATUS.get(form.get("MessageStatus", ""))
    if not sid or delivery is None:
        return None
    return Receipt(sid, delivery, _number(outbox_id), _failure(form) if delivery is Delivery.FAILED else None)


def _sender(form: Form) -> Sender | None:
    address = form.get("From", "")
    handle = address.removeprefix(WHATSAPP_PREFIX)
    if not handle or ":" in handle:  # one of Twilio's other channels, such as "messenger:"
        return None
    phone = handle if PHONE.fullmatch(handle) else None
    if handle == address:
        return Sender(Channel.SMS, handle, phone)
    user_id = form.get("ExternalUserId", "").removeprefix(WHATSAPP_PREFIX) or (None if phone else handle)
    return Sender(Channel.WHATSAPP, handle, phone, user_id)


def _attachments(form: Form, on_whatsapp: bool) -> tuple[Attachment, ...]:
    found = []
    for index in range(min(_number(form.get("NumMedia", "")) or 0, MOST_MEDIA)):
        if url := form.get(f"MediaUrl{index}"):
            content_type = form.get(f"MediaContentType{index}", "")
            # WhatsApp turns photos into JPEG and keeps WebP for stickers.
            is_sticker = on_whatsapp and content_type == "image/webp" and form.get("MessageType") != "document"
            found.append(Attachment(MediaKind.STICKER if is_sticker else media_kind(content_type), url))
    return tuple(found)


def _failure(form: Form) -> SendFailure:
    code = _number(form.get("ErrorCode", ""))
    return failure_for(code) if code else Rejected(f"twilio {form['MessageStatus']}")


def _number(digits: str) -> int | None:
    return int(digits) if digits.isdecimal() and len(digits) <= 18 else None  # no more than a BIGINT holds
