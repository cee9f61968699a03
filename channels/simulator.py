"""Pretend phones for the demo and the terminal. Nothing sent to one leaves the process."""

import secrets

from channels.adapter import BadSignature, Webhook
from core.messaging.wire import Abilities, Attachment, Channel, Inbound, MediaKind, Outbound, Receipt, TooLarge

_ABILITIES = Abilities(text_length=4096, caption_length=1024)


class SimulatorAdapter:
    """A pretend phone reads its messages from the outbox, so sending has nothing to do."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def attach(self, content: bytes) -> Attachment:
        ref = secrets.token_hex(16)
        self._files[ref] = content
        return Attachment(MediaKind.PHOTO, ref)

    def receive(self, hook: Webhook) -> list[Inbound | Receipt]:
        raise BadSignature

    def abilities(self, channel: Channel, handle: str) -> Abilities:
        return _ABILITIES

    def fetch(self, ref: str, limit: int) -> bytes:
        content = self._files[ref]
        if len(content) > limit:
            raise TooLarge("simulator file too large")
        return content

    def send(self, message: Outbound) -> str:
        return secrets.token_hex(16)
