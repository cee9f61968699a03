"""The programmes and hotlines that a plan can draw on."""

import tomllib
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from core.aid.needs import Need, Trait
from core.hours import Hours

US_PROGRAMMES = Path(__file__).with_name("us_programmes.toml")


@dataclass(frozen=True, slots=True)
class Programme:
    id: str
    offers: str
    phone: str
    phones: dict[str, str]  # lines for particular languages
    needs: dict[Need, int]
    only_for: frozenset[Trait]
    hours: Hours | None
    zone: ZoneInfo

    def is_closed(self, now: datetime) -> bool:
        """Unknown hours are not closed."""
        return self.hours is not None and not self.hours.include(now.astimezone(self.zone))


@cache
def programmes(country: str) -> dict[str, Programme]:
    if country != "US":
        return {}
    return {
        name: Programme(
            id=name,
            offers=entry["offers"],
            phone=entry["phone"],
            phones=entry.get("phones", {}),
            needs={Need(need): rank for need, rank in entry["needs"].items()},
            only_for=frozenset(map(Trait, entry.get("only_for", ()))),
            hours=Hours.parse(entry["hours"]) if "hours" in entry else None,
            zone=ZoneInfo("America/New_York"),
        )
        for name, entry in tomllib.loads(US_PROGRAMMES.read_text(encoding="utf-8")).items()
    }
