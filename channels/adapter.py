"""The one interface that every provider sits behind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from core.messaging.wire import Abilities, Channel, Inbound, Outbound, Receipt


class BadSignature(Exception):
    """A webhook that did not come from the provider."""


@dataclass(frozen=True, slots=True)
class Webhook:
    target: str  # the path and the raw query string, as the provider signed them
    headers: Mapping[str, str]  # names in any case
    body: bytes


class Adapter(Protocol):
    """Safe to call from many threads. `send` and `fetch` fail only with a SendFailure."""

    def receive(self, hook: Webhook) -> list[Inbound | Receipt]:
        """Verify and parse, with no I/O. Raises BadSignature; anything else that is odd gives an empty list."""

    def abilities(self, channel: Channel, handle: str) -> Abilities: ...

    def fetch(self, ref: str, limit: int) -> bytes:
        """Download an attachment of at most `limit` bytes."""

    def send(self, message: Outbound) -> str:
        """Hand over one message that fits the abilities, and return the provider's id for it."""
