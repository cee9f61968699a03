"""The outbox job: consent, quiet hours, WhatsApp's window and pace are decided here, at the moment of sending."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.wording.facts import Facts
from core.cases import case as cases
from core.cases import categories, news
from core.cases.case import Case
from core.messaging import delivery, questions, reach
from core.messaging.delivery import Letter, Share
from core.messaging.notices import SENT_DESPITE_STOP, Lane
from core.messaging.pace import Pace
from core.messaging.questions import Question
from core.messaging.tables import Sending
from core.messaging.wire import Channel, OptedOut, Rejected, Retryable, SendFailure, Unreachable
from core.storage.database import Transaction
from workers.packing import Packer, Parcel
from workers.pump import Pump
from workers.runtime import Runtime

log = logging.getLogger(__name__)

SENDS_IN_FLIGHT = 32


class Outcome(NamedTuple):
    parcel: Parcel
    answer: str | SendFailure  # the provider's id for the message, or why there is none


class Sender(Pump[Parcel, Outcome]):
    def __init__(self, runtime: Runtime, share: Share = Share.ALL) -> None:
        super().__init__(SENDS_IN_FLIGHT)
        self._runtime = runtime
        self._adapters = runtime.adapters
        self._packer = Packer(runtime)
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
                delivery.lease(tx, parcel.letter, parcel.whole_text, parcel.photo_sha256)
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
        town, details, case = self._runtime.town, letter.details or {}, their_cases.get(letter.case_id or 0)
        language = details.get("language") or letter.language or town.language
        if self._is_held_back(tx, letter, case, question):
            return None
        template = None
        if reach.is_outside_window(tx, letter):
            template = None if details.get("template_refused") else town.whatsapp_templates.get(language)
            if not template:
                if not (town.has_sms and reach.move_to_sms(tx, letter)):
                    delivery.hold_until_they_write(tx, letter)
                return None
        facts = Facts(town, language, letter.channel, tx.now, details, case, their_cases, categories.known(tx))
        try:
            return self._packer.pack(letter._replace(by_template=bool(template)), facts, question, template)
        except Exception:
            log.exception("message %d could not be worded", letter.id)
            delivery.give_up_or_retry(tx, letter, Rejected("could not be worded"))
            return None

    def _is_held_back(self, tx: Transaction, letter: Letter, case: Case | None, question: Question | None) -> bool:
        is_stale = case and news.is_stale(letter.kind, letter.details or {}, case)
        if is_stale or (question and question.closed_at) or reach.is_superseded(tx, letter):
            delivery.drop(tx, letter, "no longer needed")
        elif obstacle := self._obstacle(letter):
            delivery.give_up_or_retry(tx, letter, obstacle)
        elif until := reach.quiet_until(tx, self._runtime.town, letter):
            delivery.hold(tx, letter, Sending.ASLEEP, until)
        elif question and letter.lane == Lane.NOTICE and (until := questions.busy_until(tx, question)):
            delivery.hold(tx, letter, Sending.HELD, until)
        else:
            return False
        return True

    def _obstacle(self, letter: Letter) -> SendFailure | None:
        if letter.opted_out and letter.kind not in SENT_DESPITE_STOP:
            return OptedOut("opted out")
        if letter.unreachable:
            return Unreachable("unreachable")
        return None if letter.channel in self._adapters else Rejected(f"{letter.channel} is not set up")


def _settle(tx: Transaction, outcome: Outcome) -> None:
    (letter, message, _, _), answer = outcome
    if isinstance(answer, SendFailure):
        log.warning("message %d was not taken: %s", letter.id, answer.code)
        delivery.failed(tx, letter, answer, had_photo=message.photo is not None)
    elif message.outbox_id:
        delivery.sent(tx, letter, answer)
    else:
        delivery.part_sent(tx, letter)
