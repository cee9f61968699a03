"""A conversation inside one transaction, and the means to speak in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from bot.dialogue.state import IdleRun, State
from bot.knowledge import Knowledge
from core import tasks
from core.cases import reporters
from core.cases.case import Case
from core.cases.reporters import OwnReport
from core.messaging import outbox, questions
from core.messaging.notices import Lane
from core.messaging.wire import Channel
from core.people import conversations
from core.people.conversations import Conversation
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

MOST_IDLE_REPLIES = 10
IDLE_RUN_ENDS_AFTER = timedelta(hours=6)


@dataclass
class Talk:
    tx: Transaction
    town: Town
    knowledge: Knowledge
    conversation: Conversation
    state: State
    lane: Lane = field(default=Lane.REPLY, kw_only=True)
    said: list[str] = field(default_factory=list, init=False)
    reasons: list[str] = field(default_factory=list, init=False)

    @cached_property
    def own_reports(self) -> list[OwnReport]:
        """Newest first."""
        return reporters.recent(self.tx, self.conversation.person_id)

    @property
    def own_cases(self) -> list[Case]:
        return [report.case for report in self.own_reports]

    @property
    def most_idle_replies(self) -> int:
        return MOST_IDLE_REPLIES

    @property
    def can_fall_back_on_sms(self) -> bool:
        return self.conversation.channel is Channel.WHATSAPP and self.town.has_sms and bool(self.conversation.phone)

    @property
    def sms_offer(self) -> dict[str, bool]:
        """Details for a read-back, where no template would carry our news after a day of silence."""
        has_template = (self.conversation.language or self.town.language) in self.town.whatsapp_templates
        is_needed = self.can_fall_back_on_sms and not (has_template or self.conversation.takes_sms)
        return {"offers_sms": True} if is_needed else {}

    def because(self, reason: str) -> None:
        """Record, for staff, why the bot does what it does next."""
        self.reasons.append(reason)

    def say(self, kind: str, case: Case | None = None, **details: Any) -> None:
        self.state.idle = None
        self._post(kind, case, details)

    def say_idly(self, kind: str, case: Case | None = None, **details: Any) -> None:
        """A reply that gets nobody further. Two machines could trade these for ever, so they run out."""
        if self.may_reply_idly():
            self._post(kind, case, details)

    def may_reply_idly(self) -> bool:
        if self.conversation.is_crew:
            return True
        run = self.state.idle
        so_far = run.replies if run and self.tx.now - run.at < IDLE_RUN_ENDS_AFTER else 0
        self.state.idle = IdleRun(replies=so_far + 1, at=self.tx.now)
        if so_far < self.most_idle_replies:
            return True
        self.because(f"Not answered: {so_far} messages in a row have led nowhere, as an auto-responder's do.")
        self.tell_staff(TaskKind.NOT_UNDERSTOOD)
        return False

    def ask(self, kind: str, options: Sequence[str] = (), case: Case | None = None, **details: Any) -> int:
        self.said.append(kind)
        about: dict[str, Any] = {"case_id": case.id, "proof_id": case.proof_id} if case else {}
        return questions.ask(self.tx, self.conversation.id, kind, self.lane, options, **about, **details)

    def close(self, question_id: int, answer: str | None = None) -> None:
        questions.close(self.tx, self.conversation.id, question_id, answer)

    def tell_staff(self, kind: TaskKind, case: Case | None = None) -> None:
        tasks.add(self.tx, kind, self.conversation.id, case_id=case.id if case else None)

    def save(self) -> None:
        conversations.save_state(self.tx, self.conversation, self.state.stored())

    def _post(self, kind: str, case: Case | None, details: dict[str, Any]) -> None:
        self.said.append(kind)
        outbox.post(self.tx, self.conversation.id, kind, self.lane, case_id=case.id if case else None, **details)


@contextmanager
def resumed(tx: Transaction, town: Town, knowledge: Knowledge, conversation_id: int, lane: Lane) -> Iterator[Talk]:
    """For a job or a timer, which carries on a conversation with no new message."""
    conversation = conversations.lock(tx, [conversation_id])[conversation_id]
    talk = Talk(tx, town, knowledge, conversation, State.model_validate(conversation.state or {}), lane=lane)
    yield talk
    talk.save()
