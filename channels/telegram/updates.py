"""Telegram's updates as our own messages.

The models name only the fields that we read. The SDK's classes insist on every required field of every nested object,
so a change to one that we ignore would cost a resident their message.
"""

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from channels.parsing import media_kind, point_on_earth
from core.messaging.wire import Attachment, Channel, Consent, Inbound, MediaKind, Sender

CONSENT_BY_STATUS = {"kicked": Consent.STOPPED, "member": Consent.STARTED}
# Telegram gives some files, an iPhone's above all, no useful content type.
PHOTO_SUFFIXES = (".heic", ".heif", ".jpeg", ".jpg", ".png", ".webp")
# Notes that Telegram itself adds to a private chat. Nobody wrote them, so nobody waits for a reply.
SERVICE_NOTES = frozenset(
    {
        "chat_background_set",
        "connected_website",
        "forum_topic_created",
        "forum_topic_edited",
        "message_auto_delete_timer_changed",
        "pinned_message",
        "proximity_alert_triggered",
        "write_access_allowed",
    }
)


class Chat(BaseModel):
    id: int
    type: str


class User(BaseModel):
    id: int
    is_bot: bool = False


class File(BaseModel):
    file_id: str
    file_name: str = ""
    mime_type: str = ""
    width: int = 0
    height: int = 0


class Location(BaseModel):
    latitude: float
    longitude: float


class Venue(BaseModel):
    location: Location


class Contact(BaseModel):
    phone_number: str
    user_id: int | None = None


class InChat(BaseModel):
    chat: Chat


class Message(InChat):
    model_config = ConfigDict(extra="allow")

    message_id: int = 0
    author: User = Field(alias="from")
    text: str = ""
    caption: str = ""
    media_group_id: str | None = None
    forward_origin: object = None
    photo: list[File] = Field(default_factory=list)
    document: File | None = None
    voice: File | None = None
    audio: File | None = None
    video: File | None = None
    video_note: File | None = None
    animation: File | None = None
    sticker: File | None = None
    location: Location | None = None
    venue: Venue | None = None
    contact: Contact | None = None


class Tap(BaseModel):
    id: str
    data: str
    message: InChat


class Member(BaseModel):
    status: str


class MembershipChange(InChat):
    new_chat_member: Member


class Emoji(BaseModel):
    emoji: str = ""  # a custom or paid reaction has none


class Reaction(InChat):
    message_id: int
    new_reaction: list[Emoji]


class Update(BaseModel):
    update_id: int
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: Tap | None = None
    message_reaction: Reaction | None = None
    my_chat_member: MembershipChange | None = None


UPDATE_KINDS = tuple(name for name in Update.model_fields if name != "update_id")


def read_update(payload: object, bot_id: str) -> Inbound | None:
    try:
        update = Update.model_validate(payload)
    except ValidationError:
        return None
    tap, change, reaction = update.callback_query, update.my_chat_member, update.message_reaction
    event = update.message or update.edited_message or change or reaction or (tap.message if tap else None)
    if event is None or event.chat.type != "private":
        return None
    provider_id = f"{bot_id}:{update.update_id}"  # each bot counts its own updates
    sender = Sender(Channel.TELEGRAM, str(event.chat.id))
    if tap:
        return Inbound(provider_id, sender, button=tap.data, tap_id=tap.id)
    if reaction:
        emoji = "".join(each.emoji for each in reaction.new_reaction)
        return Inbound(provider_id, sender, emoji, reacts_to=f"{event.chat.id}:{reaction.message_id}")
    if change and (consent := CONSENT_BY_STATUS.get(change.new_chat_member.status)):
        return Inbound(provider_id, sender, consent=consent)
    if not isinstance(event, Message) or event.author.is_bot:
        return None
    if update.message:
        return _new_message(provider_id, sender, event)
    # Only the words are news: we have the photo already, and a live location is an endless run of wordless edits.
    text = event.text or event.caption
    return Inbound(provider_id, sender, text, message_key=str(event.message_id), edited=True) if text else None


def _new_message(provider_id: str, sender: Sender, message: Message) -> Inbound | None:
    if not SERVICE_NOTES.isdisjoint(message.model_extra or ()):
        return None
    location = message.venue.location if message.venue else message.location
    pin = point_on_earth(location.latitude, location.longitude) if location else None
    own_phone = _own_phone(message)
    attachment = _attachment(message)
    if not (message.text or attachment or pin or own_phone):
        attachment = Attachment(MediaKind.OTHER)  # a poll, a die, or a kind that Telegram has yet to invent
    return Inbound(
        provider_id,
        sender,
        text=message.text or message.caption,
        attachments=(attachment,) if attachment else (),
        pin=pin,
        album=message.media_group_id is not None,
        message_key=str(message.message_id),
        own_phone=own_phone,
    )


def _attachment(message: Message) -> Attachment | None:
    if message.photo:  # sizes of one picture
        return Attachment(MediaKind.PHOTO, max(message.photo, key=lambda size: size.width * size.height).file_id)
    if file := message.voice or message.audio:
        return Attachment(MediaKind.VOICE, file.file_id)
    if file := message.video or message.video_note or message.animation:  # an animation has a `document` too
        return Attachment(MediaKind.VIDEO, file.file_id)
    if file := message.sticker:
        return Attachment(MediaKind.STICKER, file.file_id)
    if file := message.document:
        named_as_photo = file.file_name.lower().endswith(PHOTO_SUFFIXES)
        return Attachment(MediaKind.PHOTO if named_as_photo else media_kind(file.mime_type), file.file_id)
    return None


def _own_phone(message: Message) -> str | None:
    contact = message.contact
    if contact is None or contact.user_id != message.author.id or message.forward_origin is not None:
        return None
    digits = contact.phone_number.removeprefix("+")  # some apps leave the plus out
    return f"+{digits}" if digits.isascii() and digits.isdecimal() else None
