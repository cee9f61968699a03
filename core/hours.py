"""Weekly hours, for staff on duty and for lines that answer the phone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = 24 * 60
_WEEK = 7 * _DAY
_SPAN = re.compile(r"(?P<days>[a-z][a-z, -]*?)?\s*(\d\d?):([0-5]\d)\s*-\s*(\d\d?):([0-5]\d)")
_EXAMPLE = 'Write hours as "always", "never" or "Mon-Fri 08:00-17:00; Sat,Sun 20:00-07:00".'


@dataclass(frozen=True, slots=True)
class Hours:
    spans: tuple[tuple[int, int], ...]  # each a start, in minutes from Monday's midnight, and a length

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, written: str) -> "Hours":
        plain = written.strip().lower().replace("–", "-")
        if plain in ("always", "24/7"):
            return cls(((0, _WEEK),))
        if plain == "never":
            return cls(())
        return cls(tuple(span for part in plain.split(";") for span in _spans(part.strip())))

    def include(self, local_time: datetime) -> bool:
        return any((_minute(local_time) - start) % _WEEK < length for start, length in self.spans)

    def next_from(self, local_time: datetime) -> datetime | None:
        """The first moment of these hours from then on, in UTC. None if they are never."""
        if self.include(local_time):
            return local_time.astimezone(UTC)
        return min((_next(local_time, start) for start, _ in self.spans), default=None)

    def end_after(self, local_time: datetime) -> datetime:
        """When the span that includes this moment ends, in UTC."""
        ends = (start + length for start, length in self.spans if (_minute(local_time) - start) % _WEEK < length)
        return max(_next(local_time, end) for end in ends)


def _minute(local_time: datetime) -> int:
    return local_time.weekday() * _DAY + local_time.hour * 60 + local_time.minute


def _next(local_time: datetime, minute: int) -> datetime:
    """By the wall clock, so that a shift starts at the same hour after the clocks change."""
    wait = timedelta(minutes=(minute - _minute(local_time)) % _WEEK or _WEEK)
    earliest = local_time.replace(second=0, microsecond=0) + wait
    # An hour that the clocks repeat has two readings, and only one may lie ahead.
    return next(
        moment
        for fold in (0, 1)
        if (moment := earliest.replace(fold=fold).astimezone(UTC)) > local_time.astimezone(UTC)
    )


def _spans(part: str) -> list[tuple[int, int]]:
    if not (match := _SPAN.fullmatch(part)):
        raise ValueError(f'Cannot read "{part}". {_EXAMPLE}')
    opens, closes = (int(match[hour]) * 60 + int(match[hour + 1]) for hour in (2, 4))
    if opens >= _DAY or closes > _DAY or opens == closes:
        raise ValueError(f'"{part}" is no span of a day. {_EXAMPLE}')
    length = closes - opens if closes > opens else closes + _DAY - opens
    return [(day * _DAY + opens, length) for day in _days(match["days"] or "mon-sun")]


def _days(written: str) -> list[int]:
    days: list[int] = []
    for run in written.split(","):
        ends = [name.strip() for name in run.split("-")]
        if len(ends) > 2 or not set(ends) <= set(_DAYS):
            raise ValueError(f'"{run.strip()}" is no day of the week. {_EXAMPLE}')
        first, last = _DAYS.index(ends[0]), _DAYS.index(ends[-1])
        days += [(first + step) % 7 for step in range((last - first) % 7 + 1)]
    return days
