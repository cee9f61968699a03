"""One message, everything that is known about it, and the means to answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from bot.dialogue.state import IdleRun, State
from bot.understanding.reading import Reading
from core import tasks
from core.cases import reporters
from core.cases.case import Case
from core.messaging import outbox, questions
from core.messaging.attachments import Attached
from core.messaging.inbox import Message
from core.messaging.notices import Lane
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.messaging.wire import Point
from core.people.conversations import Conversation
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

MOST_IDLE_REPLIES = 10
MOST_REPEATS = 50  # of a command or a plea, which a machine is unlikely to be sending
IDLE_RUN_ENDS_AFTER = timedelta(hours=6)


@dataclass
class Turn:
    tx: Transaction
    town: Town
    conversation: Conversation
    state: State
    message: Message
    reading: Reading
    attached: Sequence[Attached] = ()
    has_replied: bool = field(default=False, init=False)

    @property
    def pin(self) -> Point | None:
        lat, lon = self.message.lat, self.message.lon
        return None if lat is None or lon is None else Point(lat, lon)

    @property
    def photo_ids(self) -> list[int]:
        return [each.id for each in self.attached if each.fetch is Fetch.STORED]

    @cached_property
    def last_question(self) -> Question | None:
        """The last one sent before this message arrived, open or not."""
        return questions.last_sent(self.tx, self.conversation.id, self.message.received_at)

    @cached_property
    def own_cases(self) -> list[Case]:
        """Those that they reported, newest first."""
        return reporters.recent_cases(self.tx, self.conversation.id)

    def named_among(self, cases: Sequence[Case]) -> list[Case]:
        numbers = {*self.reading.refs, *self.reading.bare_refs}
        return [case for case in cases if case.id in numbers]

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
        run, most = self.state.idle, MOST_REPEATS if self.reading.command or self.reading.needs else MOST_IDLE_REPLIES
        so_far = run.replies if run and self.tx.now - run.at < IDLE_RUN_ENDS_AFTER else 0
        self.state.idle = IdleRun(replies=so_far + 1, at=self.tx.now)
        if so_far == most:
            self.tell_staff(TaskKind.NOT_UNDERSTOOD)
        return so_far < most

    def ask(self, kind: str, options: Sequence[str] = (), case: Case | None = None, **details: Any) -> int:
        self.has_replied = True
        about: dict[str, Any] = {"case_id": case.id, "proof_id": case.proof_id} if case else {}
        return questions.ask(self.tx, self.conversation.id, kind, Lane.REPLY, options, **about, **details)

    def close(self, question_id: int, answer: str | None = None) -> None:
        questions.close(self.tx, self.conversation.id, question_id, answer)

    def tell_staff(self, kind: TaskKind, case: Case | None = None) -> None:
        tasks.add(self.tx, kind, self.conversation.id, case_id=case.id if case else None)

    def _post(self, kind: str, case: Case | None, details: dict[str, Any]) -> None:
        self.has_replied = True
        outbox.post(self.tx, self.conversation.id, kind, Lane.REPLY, case_id=case.id if case else None, **details)
