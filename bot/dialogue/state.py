"""What a conversation remembers between turns. It is stored as JSON, so a new field needs a default."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field

from bot.dialogue.whereabouts import Whereabouts
from bot.understanding.crew_words import Act
from bot.understanding.reading import Reading
from core.aid.needs import Need, Trait
from core.messaging.wire import Point


class Draft(BaseModel):
    """A report that still lacks something, or a correction that does."""

    message_ids: tuple[int, int]  # the first and the last that it was gathered from
    corrects: int | None = None
    words: str = ""
    category: str | None = None
    choices: list[str] = Field(default_factory=list)  # offered when we are not sure of the category
    where: Whereabouts = Field(default_factory=Whereabouts)
    photo_ids: list[int] = Field(default_factory=list)
    risks: list[str] = Field(default_factory=list)
    indoors: bool = False
    danger: bool = False
    twin: int | None = None  # the open case that we have asked "same one?" about
    failed_questions: int = 0


class FollowUp(StrEnum):
    CORRECT = "correct"
    ADD = "add"
    WITHDRAW = "withdraw"


class Undirected(BaseModel):
    """A message about one of their reports, kept while we ask which."""

    action: FollowUp
    text: str
    reading: Reading
    photo_ids: list[int]
    pin: Point | None


class Plan(BaseModel):
    needs: list[Need]
    traits: list[Trait]
    made_at: datetime
    steps_given: int


class Said(BaseModel):
    """What a crew has said of a job."""

    act: Act
    words: str = ""
    photo_ids: list[int] = Field(default_factory=list)


class Hold(BaseModel):
    job: int
    why: str | None
    until: date | None


class CrewTalk(BaseModel):
    job: int | None = None  # the one that they last spoke of
    at: datetime | None = None
    is_singled_out: bool = False  # they picked it, or sent a photo of it, so their next photo is of it too
    held: Said | None = None  # until they say which job
    hold: Hold | None = None  # until it has its reason and its date
    pin: Point | None = None
    pinned_at: datetime | None = None


class IdleRun(BaseModel):
    """Replies in a row that got nobody any further."""

    replies: int
    at: datetime


class State(BaseModel):
    drafts: list[Draft] = Field(default_factory=list)  # our question is about the first
    question_id: int | None = None
    abandoned_at: datetime | None = None
    undirected: Undirected | None = None
    joined: Draft | None = None  # their report, for as long as they may take back "same one"
    plan: Plan | None = None
    crew: CrewTalk = Field(default_factory=CrewTalk)
    idle: IdleRun | None = None
    misunderstood_last: bool = False
    digressed_last: bool = False  # our last reply was about something other than their reports

    def stored(self) -> dict[str, Any] | None:
        return self.model_dump(mode="json", exclude_defaults=True) or None
