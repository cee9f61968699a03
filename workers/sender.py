"""The outbox job: consent, pace and wording are decided here, at the moment of sending."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bot.wording.facts import Facts
from bot.wording.render import render
from core.cases import case as cases
from core.cases import news
from core.cases.case import Case
from core.messaging import delivery, questions
from core.messaging.attachments import media_key
from core.messaging.delivery import Letter, Share
from core.messaging.notices import SENT_DESPITE_STOP, Lane
from core.messaging.pace import Pace
from core.messaging.questions import Question
from core.messaging.splitting import split_text
from core.messaging.wire import Channel, OptedOut, Outbound, Photo, Rejected, Retryable, SendFailure, Unreachable
from core.storage.database import Transaction
from workers.pump import Pump
from workers.runtime import Runtime

log = logging.getLogger(__name__)

SENDS_IN_FLIGHT = 32


class Parcel(NamedTuple):
    letter: Letter
    message: Outbound  # the letter's next part
    whole_text: str
    photo_sha256: str | None


class Outcome(NamedTuple):
    parcel: Parcel
    answer: str | SendFailure  # the provider's id for the message, or why there is none


class Sender(Pump[Parcel, Outcome]):
    def __init__(self, runtime: Runtime, share: Share = Share.ALL) -> None:
        super().__init__(SENDS_IN_FLIGHT)
        self._runtime = runtime
        self._adapters = runtime.adapters
        self._share = share

    def exchange(self, results: Sequence[Outcome], lingering: Sequence[Parcel], room: int) -> list[Parcel]:
        with self._runtime.database.write() as tx:
            for parcel in lingering:
                delivery.renew(tx, parcel.letter)
            for outcome in results:
                _settle(tx, outcome)
            tx.flush()  # what those sends were holding back is now due
            return self._lease(tx, room) if room else []

    def work(self, item: Parcel) -> Outcome:
        try:
            return Outcome(item, self._adapters[item.message.channel].send(item.message))
        except SendFailure as failure:
            return Outcome(item, failure)
        except Exception as error:
            log.exception("sending message %d failed", item.letter.id)
            return Outcome(item, Retryable(type(error).__name__))

    def _lease(self, tx: Transaction, room: int) -> list[Parcel]:
        pace = Pace(tx, self._runtime.settings.civicline_sms_rate)
        letters = delivery.lock_due(tx, self._share, room, pace.has_room)
        listed = {case_id for letter in letters if letter.details for case_id in letter.details.get("cases", ())}
        their_cases = cases.by_ids(tx, listed | {letter.case_id for letter in letters if letter.case_id})
        their_questions = questions.by_ids(tx, [letter.question_id for letter in letters if letter.question_id])
        parcels = []
        for letter in letters:
            is_sms = letter.channel is Channel.SMS
            if is_sms and letter.lane != Lane.DANGER and not pace.has_room:
                continue
            question = their_questions.get(letter.question_id or 0)
            if parcel := self._prepare(tx, letter, their_cases, question):
                delivery.lease(tx, letter, parcel.whole_text, parcel.photo_sha256)
                parcels.append(parcel)
                if is_sms:
                    pace.spend(parcel.message.text)
        pace.save()
        if len(parcels) < len(letters):
            self.nudged.set()  # more may have been waiting behind those that did not go
        return parcels

    def _prepare(
        self, tx: Transaction, letter: Letter, their_cases: Mapping[int, Case], question: Question | None
    ) -> Parcel | None:
        """None when the letter is not to go now, and has been dealt with."""
        case = their_cases.get(letter.case_id or 0)
        if (question and question.closed_at) or (case and news.is_stale(letter.kind, letter.details or {}, case)):
            delivery.drop(tx, letter, "no longer needed")
        elif obstacle := self._obstacle(letter):
            delivery.give_up_or_retry(tx, letter, obstacle)
        elif question and letter.lane == Lane.NOTICE and (until := questions.busy_until(tx, question)):
            delivery.hold(tx, letter, until)
        else:
            town, details = self._runtime.town, letter.details or {}
            language = details.get("language") or letter.language or town.language
            try:
                return self._pack(
                    letter, Facts(town, language, letter.channel, tx.now, details, case, their_cases), question
                )
            except Exception:
                log.exception("message %d could not be worded", letter.id)
                delivery.give_up_or_retry(tx, letter, Rejected("could not be worded"))
        return None

    def _obstacle(self, letter: Letter) -> SendFailure | None:
        if letter.opted_out and letter.kind not in SENT_DESPITE_STOP:
            return OptedOut("opted out")
        if letter.unreachable:
            return Unreachable("unreachable")
        return None if letter.channel in self._adapters else Rejected(f"{letter.channel} is not set up")

    def _pack(self, letter: Letter, facts: Facts, question: Question | None) -> Parcel:
        abilities = self._adapters[letter.channel].abilities(letter.channel, letter.handle)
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
            contact_button=rendered.contact_button,
        )
        return Parcel(letter, message, text, photo)

    def _photo(self, stored_sha256: str) -> Photo:
        return Photo(self._runtime.links.make(stored_sha256), partial(self._read_photo, stored_sha256))

    def _read_photo(self, stored_sha256: str) -> bytes:
        try:
            return self._runtime.media.get(media_key(stored_sha256))
        except OSError:
            raise Rejected("photo unavailable") from None  # the words then go without it


def _settle(tx: Transaction, outcome: Outcome) -> None:
    (letter, message, _, _), answer = outcome
    if isinstance(answer, SendFailure):
        log.warning("message %d was not taken: %s", letter.id, answer.code)
        delivery.failed(tx, letter, answer, had_photo=message.photo is not None)
    elif message.outbox_id:
        delivery.sent(tx, letter, answer)
    else:
        delivery.part_sent(tx, letter)
