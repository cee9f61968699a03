"""Twilio behind the adapter interface."""

import json
from functools import lru_cache
from urllib.parse import parse_qsl

import phonenumbers
from twilio.request_validator import RequestValidator
from twilio.rest import Client

from channels.adapter import BadSignature, Webhook
from channels.parsing import header
from channels.twilio.forms import WHATSAPP_PREFIX, Form, read_message, read_receipt
from channels.twilio.transport import Transport
from core.messaging.wire import Abilities, Channel, Inbound, Outbound, Receipt, Rejected, Retryable

API_URL = "https://api.twilio.com"
STATUS_PATH = "/webhooks/twilio/status"
MOST_FIELDS = 200
MMS_COUNTRIES = frozenset({"US", "CA", "AU"})

SMS = Abilities(text_length=1600)
MMS = Abilities(text_length=1600, caption_length=1600)
WHATSAPP = Abilities(text_length=1600, caption_length=1024)
# Any text may end up above the buttons, where WhatsApp allows less.
WHATSAPP_WITH_BUTTONS = Abilities(text_length=1024, caption_length=1024, button_counts=range(2, 3), button_length=20)


class TwilioAdapter:
    def __init__(
        self,
        *,
        account_sid: str,
        auth_token: str,
        public_url: str,
        sms_from: str | None = None,
        whatsapp_from: str | None = None,
        api_url: str | None = None,
        buttons_template: str | None = None,
    ) -> None:
        if not (account_sid and auth_token):  # anyone can sign with an empty token
            raise ValueError("Twilio needs both an account SID and an auth token")
        api_url = (api_url or API_URL).rstrip("/")
        self._public_url = public_url
        self._numbers = {Channel.SMS: sms_from, Channel.WHATSAPP: whatsapp_from}
        self._buttons_template = buttons_template
        self._validator = RequestValidator(auth_token)
        self._transport = Transport(api_url, account_sid, auth_token)
        client = Client(account_sid, auth_token, http_client=self._transport)
        client.edge = client.region = None  # TWILIO_EDGE and TWILIO_REGION would rewrite the host that we were given
        client.api.base_url = api_url
        self._messages = client.messages

    def receive(self, hook: Webhook) -> list[Inbound | Receipt]:
        form = self._verified_form(hook)
        path, _, query = hook.target.partition("?")
        if path.endswith(STATUS_PATH):
            receipt = read_receipt(form, dict(parse_qsl(query)).get("outbox", ""))
            return [receipt] if receipt else []
        message = read_message(form)
        return [message] if message else []

    def abilities(self, channel: Channel, handle: str) -> Abilities:
        if channel is Channel.WHATSAPP:
            return WHATSAPP_WITH_BUTTONS if self._buttons_template else WHATSAPP
        return MMS if _takes_mms(handle) else SMS

    def fetch(self, ref: str, limit: int) -> bytes:
        return self._transport.download(ref, limit)

    def send(self, message: Outbound) -> str:
        query = "" if message.outbox_id is None else f"?outbox={message.outbox_id}"
        callback = f"{self._public_url}{STATUS_PATH}{query}"
        if message.template:
            variables = json.dumps({"1": _one_line(message.text)}, ensure_ascii=False)
            return self._create(
                message, content_sid=message.template, content_variables=variables, status_callback=callback
            )
        abilities = self.abilities(message.channel, message.handle)
        photo_url = message.photo.url if message.photo and abilities.caption_length else None
        if len(message.buttons) not in abilities.button_counts:
            return self._create(message, body=message.text or None, media_url=photo_url, status_callback=callback)
        if photo_url:  # a quick-reply template has no room for a picture
            self._create(message, media_url=photo_url)
        return self._create(
            message,
            content_sid=self._buttons_template,
            content_variables=_template_variables(message),
            status_callback=callback,
        )

    def close(self) -> None:
        self._transport.close()

    def _verified_form(self, hook: Webhook) -> Form:
        signature = header(hook, "X-Twilio-Signature")
        try:
            # Empty fields are signed too.
            form = dict(parse_qsl(hook.body.decode(), keep_blank_values=True, max_num_fields=MOST_FIELDS))
            genuine = self._validator.validate(self._public_url + hook.target, form, signature)
        except ValueError:
            raise BadSignature from None
        if not genuine:
            raise BadSignature
        return form

    def _create(self, message: Outbound, media_url: str | None = None, **fields: str | None) -> str:
        """The SDK leaves out the fields that are None."""
        number = self._numbers.get(message.channel)
        if not number:
            raise Rejected(f"twilio has no {message.channel} number")
        prefix = WHATSAPP_PREFIX if message.channel is Channel.WHATSAPP else ""
        try:
            sid: str | None = self._messages.create(
                to=prefix + message.handle, from_=prefix + number, media_url=media_url and [media_url], **fields
            ).sid
        except UnicodeError:
            raise Rejected("twilio text not encodable") from None
        except (ValueError, TypeError, AttributeError):  # how the SDK fails on a 2xx that is not a message
            sid = None
        if not sid:
            raise Retryable("twilio answer malformed")
        return sid


@lru_cache(maxsize=4096)
def _takes_mms(handle: str) -> bool:
    try:
        return phonenumbers.region_code_for_number(phonenumbers.parse(handle)) in MMS_COUNTRIES
    except phonenumbers.NumberParseException:
        return False


def _template_variables(message: Outbound) -> str:
    """Numbered as docs/channels.md has the operator number them."""
    first, second = message.buttons
    variables = {
        "1": _one_line(message.text),
        "2": first.label,
        "3": first.payload,
        "4": second.label,
        "5": second.payload,
    }
    return json.dumps(variables, ensure_ascii=False)


def _one_line(text: str) -> str:
    """WhatsApp refuses line breaks, tabs and runs of spaces in a variable."""
    return " ".join(text.split())
