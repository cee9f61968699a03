"""An outbox row, worded and cut to what its channel can carry."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.wording.facts import Facts
from bot.wording.render import render
from core.messaging.attachments import media_key
from core.messaging.delivery import Letter
from core.messaging.questions import Question
from core.messaging.splitting import split_text
from core.messaging.wire import Abilities, Channel, Outbound, Photo, Rejected
from workers.links import Upload
from workers.runtime import Runtime

# A filled template has at most 1,024 characters, and its own words need some of them.
_IN_A_TEMPLATE = Abilities(text_length=850)


class Parcel(NamedTuple):
    letter: Letter
    message: Outbound  # the letter's next part
    whole_text: str
    photo_sha256: str | None


class Packer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def pack(self, letter: Letter, facts: Facts, question: Question | None, template: str | None) -> Parcel:
        adapter = self._runtime.adapters[letter.channel]
        abilities = _IN_A_TEMPLATE if template else adapter.abilities(letter.channel, letter.handle)
        if letter.channel is Channel.SMS and not abilities.caption_length and letter.case_id:
            facts = replace(
                facts, upload_link=self._runtime.links.to_upload(Upload(letter.case_id, letter.conversation_id))
            )
        rendered = render(letter.kind, facts, question, abilities)
        text = letter.text if letter.parts_sent and letter.text else rendered.text
        photo = facts.details.get("photo") if abilities.caption_length else None
        parts = split_text(text, abilities.caption_length if photo else abilities.text_length)
        index = min(letter.parts_sent, len(parts) - 1)
        is_last = index == len(parts) - 1
        message = Outbound(
            letter.channel,
            letter.handle,
            parts[index],
            outbox_id=letter.id if is_last else None,  # so that only the last part's receipts settle the letter
            buttons=rendered.buttons if is_last else (),
            photo=self._photo(photo) if photo and index == 0 else None,
            template=template,
            contact_button=rendered.contact_button,
        )
        return Parcel(letter, message, text, photo)

    def _photo(self, stored_sha256: str) -> Photo:
        return Photo(self._runtime.links.to_photo(stored_sha256), partial(self._read_photo, stored_sha256))

    def _read_photo(self, stored_sha256: str) -> bytes:
        try:
            return self._runtime.media.get(media_key(stored_sha256))
        except OSError:
            raise Rejected("photo unavailable") from None  # the words then go without it
