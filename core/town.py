"""The operator's choices that the rules depend on."""

from collections.abc import Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from core.hours import Hours


@dataclass(frozen=True, slots=True)
class Town:
    name: str
    country: str
    zone: ZoneInfo
    language: str  # for people whose own is not yet known
    emergency_number: str
    public_url: str | None
    quiet_hours: Hours
    map_link: str  # with {place} where an address or coordinates go
    has_sms: bool
    whatsapp_templates: Mapping[str, str]  # by language
    has_geocoder: bool
    has_vision_model: bool
    min_confidence: float
