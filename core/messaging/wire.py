"""What crosses the line between a channel adapter and everything else."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Channel(StrEnum):
    SMS = "sms"
    WHATSAPP = "whatsapp"
    TELEGRAM = "telegram"
    SIMULATOR = "simulator"


class Point(NamedTuple):
    lat: float
    lon: float

    @classmethod
    def of(cls, lat: float | None, lon: float | None) -> "Point | None":
        return None if lat is None or lon is None else cls(lat, lon)

    def __str__(self) -> str:
        """As a map's search box takes it."""
        return f"{self.lat:.5f},{self.lon:.5f}"


@dataclass(frozen=True, slots=True)
class Sender:
    channel: Channel
    handle: str  # what the provider wants as the recipient: "+14105550123", "US.1349", a chat id
    phone: str | None = None  # as the provider gave it, with its "+"
    user_id: str | None = None  # WhatsApp's id, which stays when a user hides their number


class MediaKind(StrEnum):
    PHOTO = "photo"
    VOICE = "voice"
    VIDEO = "video"
    STICKER = "sticker"
    OTHER = "other"  # a document, a contact card, a poll: anything else that we cannot read


@dataclass(frozen=True, slots=True)
class Attachment:
    kind: MediaKind
    ref: str = ""  # what the adapter needs to fetch it; never holds a credential


class Consent(StrEnum):
    """A change that the provider reports, and has itself confirmed or enforced."""

    STOPPED = "stopped"
    STARTED = "started"


@dataclass(frozen=True, slots=True)
class Inbound:
    provider_id: str  # unique on its channel, and the same when the provider repeats a delivery
    sender: Sender
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    pin: Point | None = None
    button: str | None = None  # the payload of a tapped Button
    tap_id: str | None = None  # set where the provider wants a tap acknowledged
    album: bool = False  # more photos may follow in messages of their own
    message_key: str | None = None  # shared by a message and its edits
    edited: bool = False
    reacts_to: str | None = None  # the provider's id for the message that `text`, an emoji or nothing, was put on
    consent: Consent | None = None
    own_phone: str | None = None  # a shared contact that the provider vouches is the sender's


class Delivery(StrEnum):
    """In rank order: a receipt may only move a message down this list."""

    QUEUED = "queued"
    SENT = "sent"
    FAILED = "failed"
    DELIVERED = "delivered"
    READ = "read"


class SendFailure(Exception):
    """`code` is short, safe to log and show, and holds no number, text or token: "twilio 21610"."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Retryable(SendFailure):
    def __init__(self, code: str, after: float = 0) -> None:
        super().__init__(code)
        self.after = after  # seconds that the provider asked us to wait


class Rejected(SendFailure):
    """Trying again unchanged cannot help."""


class Unreachable(Rejected):
    """The address itself is bad."""


class OutsideWindow(Rejected):
    """WhatsApp takes only an approved template, since the recipient last wrote over a day ago."""


class TooLarge(Rejected):
    """A file is past the limit for downloads."""


class OptedOut(SendFailure):
    """The recipient told the provider to stop, or blocked us."""


@dataclass(frozen=True, slots=True)
class Receipt:
    provider_id: str
    delivery: Delivery
    outbox_id: int | None = None  # echoed by the provider, so a receipt can beat the send's own answer
    failure: SendFailure | None = None


class Button(NamedTuple):
    label: str
    payload: str  # at most 64 bytes


class Photo(NamedTuple):
    """An upright JPEG with no metadata. Providers either pull it from a link or take an upload."""

    url: str | None  # None when the gateway has no public address
    read: Callable[[], bytes]


@dataclass(frozen=True, slots=True)
class Outbound:
    channel: Channel
    handle: str
    text: str
    outbox_id: int | None = None  # for receipts
    buttons: tuple[Button, ...] = ()
    photo: Photo | None = None
    template: str | None = None  # an approved one, whose one variable takes the text
    contact_button: str | None = None  # the label of a button that shares the user's own number


@dataclass(frozen=True, slots=True)
class Abilities:
    text_length: int  # UTF-16 units in one message
    caption_length: int = 0  # the same beside a photo; 0 where no photo can go
    button_counts: range = range(0)
    button_length: int = 0
