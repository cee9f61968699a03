"""What a vision model may say about a repair."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field


class Quality(StrEnum):
    SUFFICIENT = "sufficient"
    INSUFFICIENT = "insufficient"


class Action(StrEnum):
    RESOLVE = "resolve"
    REQUEST_EVIDENCE = "request_evidence"
    ESCALATE = "escalate"


class Shot(StrEnum):
    """What a new photo should show. A fixed list, so that no generated text reaches a phone."""

    WIDER_VIEW = "wider_view"
    CLOSE_UP = "close_up"
    SAME_ANGLE = "same_angle"
    BETTER_LIGHT = "better_light"
    WHOLE_REPAIR = "whole_repair"


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    reason: str
    same_place: bool
    verified: bool
    evidence_quality: Quality
    confidence: float = Field(ge=0, le=1)
    action: Action
    show: Shot | None = None

    def is_yes(self, min_confidence: float) -> bool:
        return (
            self.verified
            and self.same_place
            and self.evidence_quality is Quality.SUFFICIENT
            and self.action is Action.RESOLVE
            and self.confidence > min_confidence
        )


class NoVerdict(Exception):
    """An outage, a refusal or a malformed answer. Its message is safe to log."""


class VisionModel(Protocol):
    def judge(self, category: str, before: Sequence[bytes], after: Sequence[bytes]) -> Verdict:
        """Compare JPEGs. The category's name is the only text about the case that a model is given."""
