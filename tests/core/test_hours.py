from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.hours import Hours

DAYS = {"Mon": 4, "Tue": 5, "Fri": 8, "Sat": 9, "Sun": 10}


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        ("Mon-Fri 08:00-17:00", ["Mon 08:00", "Fri 16:59"], ["Mon 07:59", "Fri 17:00", "Sat 12:00"]),
        ("sun 20:00-07:00", ["Sun 23:00", "Mon 06:59"], ["Sun 06:00", "Mon 20:00"]),
        ("Fri-Mon 0:00-24:00", ["Sat 03:00", "Mon 23:59"], ["Tue 00:00"]),
        ("Mon, Sat 09:00-12:00; 14:00-17:00", ["Sat 10:00", "Tue 15:00"], ["Sat 13:00", "Tue 10:00"]),
        ("always", ["Sun 23:59", "Mon 00:00"], []),
        ("never", [], ["Mon 12:00"]),
    ],
)
def test_which_times_are_included(written, inside, outside):
    def includes(when):
        day, time = when.split()
        return Hours.parse(written).include(datetime.fromisoformat(f"2027-01-{DAYS[day]:02}T{time}Z"))

    assert [includes(when) for when in inside + outside] == [True] * len(inside) + [False] * len(outside)


@pytest.mark.parametrize("written", ["", "9-5", "Mon-Fri", "Mun 08:00-17:00", "08:00-25:00", "08:00-08:00"])
def test_unclear_hours_are_refused_with_an_example(written):
    with pytest.raises(ValueError, match="Mon-Fri 08:00-17:00"):
        Hours.parse(written)


@pytest.mark.parametrize(
    ("now", "starts"),
    [
        ("2027-01-04T10:00", "2027-01-04T10:00-05:00"),
        ("2027-01-08T16:30", "2027-01-11T07:00-05:00"),
        ("2027-03-12T16:30", "2027-03-15T07:00-04:00"),  # the clocks change in between
    ],
)
def test_when_hours_next_begin(now, starts):
    local_time = datetime.fromisoformat(now).replace(tzinfo=ZoneInfo("America/New_York"))
    assert Hours.parse("Mon-Fri 07:00-15:00").next_from(local_time) == datetime.fromisoformat(starts)
    assert Hours.parse("never").next_from(local_time) is None
