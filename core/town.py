"""The operator's choices that the rules depend on."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class Town:
    name: str
    country: str
    zone: ZoneInfo
    language: str  # for people whose own is not yet known
    emergency_number: str
    public_url: str | None
    has_vision_model: bool
    min_confidence: float
