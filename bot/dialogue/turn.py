"""One message, and everything that is known about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.dialogue.talk import MOST_IDLE_REPLIES, Talk
from bot.understanding.reading import Reading
from core.cases.case import Case
from core.messaging import questions
from core.messaging.attachments import Attached
from core.messaging.inbox import Message
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.messaging.wire import Point

MOST_REPEATS = 50  # of a command or a plea, which a machine is unlikely to be sending


@dataclass
class Turn(Talk):
    message: Message
    reading: Reading
    attached: Sequence[Attached]

    @property
    def pin(self) -> Point | None:
        return Point.of(self.message.lat, self.message.lon)

    @property
    def photo_ids(self) -> list[int]:
        return [each.id for each in self.attached if each.fetch is Fetch.STORED]

    @property
    def photo_point(self) -> Point | None:
        return next(filter(None, (each.point for each in self.attached)), None)

    @property
    def most_idle_replies(self) -> int:
        return MOST_REPEATS if self.reading.command or self.reading.needs else MOST_IDLE_REPLIES

    @cached_property
    def last_question(self) -> Question | None:
        """The last one sent before this message arrived, open or not."""
        return questions.last_sent(self.tx, self.conversation.id, self.message.received_at)

    def open_question(self, kind: str) -> Question | None:
        question = self.last_question
        return question if question and question.kind == kind and not question.closed_at else None

    def named_among(self, cases: Sequence[Case]) -> list[Case]:
        numbers = {*self.reading.refs, *self.reading.bare_refs}
        return [case for case in cases if case.id in numbers]
