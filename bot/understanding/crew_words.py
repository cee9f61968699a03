"""What a crew says of a job, and until when it puts one off."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum

from babel import Locale

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import covers, tags_of
from bot.understanding.words import fold, keys_of

_DAYS_IN = {"days": 1, "weeks": 7, "months": 30}
_WRITTEN_DATE = re.compile(r"(?<![\d/.-])(?:(\d{4})-(\d\d)-(\d\d)|(\d\d?)[/.](\d\d?)(?:[/.](\d\d|\d{4}))?)(?![\d/-])")


class Act(StrEnum):
    """When a text holds several, the first here is what it means: "on site but not ours"."""

    NOT_OURS = "not_ours"
    NOTHING_FOUND = "nothing_found"
    HOLD = "hold"
    NO_CAMERA = "no_camera"
    NOTHING_TO_SHOW = "nothing_to_show"
    NOT_FINISHED = "not_finished"
    BEFORE_PHOTO = "before_photo"
    DONE = "done"
    ON_SITE = "on_site"
    ACCEPT = "accept"
    LIST = "list"


class CrewWords:
    def __init__(self, lexicon: Lexicon, languages: Sequence[str]) -> None:
        self._acts = lexicon.book("crew")
        self._bare = lexicon.book("crew_alone")
        self._spans = lexicon.book("time_spans")
        self._reasons = lexicon.book("hold_words")
        self._weekdays: dict[str, int] = {}
        self._months: dict[str, int] = {}
        for locale in map(Locale.parse, languages):
            for width in ("abbreviated", "wide"):
                self._weekdays |= {fold(name.strip(".")): day for day, name in locale.days["format"][width].items()}
                self._months |= {fold(name.strip(".")): month for month, name in locale.months["format"][width].items()}

    def act(self, text: str) -> Act | None:
        keys = keys_of(text)
        said = tags_of(self._acts.find(keys))
        # "ok" accepts a job only when it is all that they say.
        lettered = [key for key in keys if not key.isdecimal()]
        if covers(bare := self._bare.find(lettered), lettered):
            said |= tags_of(bare)
        return next((act for act in Act if act in said), None)

    def says_why(self, text: str) -> bool:
        """Whether a request for a hold has more in it than the request and its date."""
        keys = [key for key in keys_of(text) if key.isalpha()]
        keys = [key for key in keys if key not in self._weekdays and key not in self._months]
        bare = {at for book in (self._reasons, self._spans) for match in book.find(keys) for at in range(*match.span)}
        return len(bare) < len(keys)

    def day_named(self, text: str, today: date, month_first: bool) -> date | None:
        """The next such day: "tomorrow", "3 days", "Friday", "15 Jan", "1/15" or "2027-01-15"."""
        if written := _WRITTEN_DATE.search(text):
            year, month, day, first, second, short_year = (int(part) if part else 0 for part in written.groups())
            month, day = (month, day) if year else (first, second) if month_first else (second, first)
            return _next(today, month, day, year or (short_year and 2000 + short_year % 100))
        keys = keys_of(text)
        for at, key in enumerate(keys):
            beside = [int(other) for other in keys[max(at - 2, 0) : at + 2] if other.isdecimal() and len(other) <= 2]
            if key in self._months and beside:
                return _next(today, self._months[key], beside[-1])
        for (first, _), (span, *_) in self._spans.find(keys):
            if span == "tomorrow":
                return today + timedelta(days=1)
            before = keys[first - 1] if first else ""
            return today + timedelta(
                days=_DAYS_IN[span] * (int(before) if before.isdecimal() and len(before) <= 3 else 1)
            )
        weekday = next((self._weekdays[key] for key in keys if key in self._weekdays), None)
        return None if weekday is None else today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)


def _next(today: date, month: int, day: int, year: int = 0) -> date | None:
    try:
        named = date(year or today.year, month, day)
        return named if year or named > today else named.replace(year=today.year + 1)
    except ValueError:
        return None
