"""What a conversation remembers between turns. It is stored as JSON, so a new field needs a default."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from core.aid.needs import Need, Trait
from core.messaging.wire import Point


class Draft(BaseModel):
    """A report that still lacks something."""

    touched_at: datetime
    words: str = ""
    category: str | None = None
    choices: list[str] = Field(default_factory=list)  # offered when we are not sure of the category
    address: str | None = None
    point: Point | None = None
    photo_ids: list[int] = Field(default_factory=list)
    failed_questions: int = 0
    question_id: int | None = None

    @property
    def has_place(self) -> bool:
        return self.address is not None or self.point is not None


class Plan(BaseModel):
    needs: list[Need]
    traits: list[Trait]
    made_at: datetime
    steps_given: int


class CrewTalk(BaseModel):
    at: datetime
    job: int | None = None  # the one that they last spoke of
    held_photo_ids: list[int] = Field(default_factory=list)  # until they say which job


class IdleRun(BaseModel):
    """Replies in a row that got nobody any further."""

    replies: int
    at: datetime


class State(BaseModel):
    draft: Draft | None = None
    plan: Plan | None = None
    crew: CrewTalk | None = None
    idle: IdleRun | None = None

    def stored(self) -> dict[str, Any] | None:
        return self.model_dump(mode="json", exclude_defaults=True) or None
