"""A roster as a town keeps it in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from babel import Locale

from core.hours import Hours
from core.messaging.wire import Channel
from core.people.crews import Member
from core.phones import parse_phone
from core.sheets import Column, TableError, one_of, read_table
from locales.catalogs import languages

_OF_THE_WHOLE_CREW = {"department": "department", "shift": "shift", "areas": "area", "capacity": "capacity"}


def read_roster(
    paths: Iterable[Path], country: str, departments: Sequence[str], area_named: Callable[[str], str | None]
) -> list[Member]:
    """Raises TableError unless every row of every file is sound."""
    phone_headings = ("phone number", "mobile", "telephone")
    columns = [
        Column("name", lambda name: " ".join(name.split()), aliases=("crew", "crew name", "team")),
        Column("department", one_of(departments), aliases=("dept",)),
        Column("phone", partial(parse_phone, country=country), aliases=phone_headings, may_be_empty=True),
        Column("channel", _channel, required=False),
        Column("language", _language, required=False),
        Column("shift", _shift, required=False, aliases=("hours",)),
        Column("area", partial(_areas, area_named), required=False, aliases=("areas",)),
        Column("capacity", _capacity, required=False),
    ]
    members: dict[tuple[str, str | None], Member] = {}
    names: dict[str, str] = {}
    agreed: dict[tuple[str, str], object] = {}
    problems = []
    for path in paths:
        for row in read_table(path, columns):
            name = names.setdefault(row["name"].casefold(), row["name"])
            member = Member(name, *(row[column.name] for column in columns[1:]))
            for field, heading in _OF_THE_WHOLE_CREW.items():
                if (value := getattr(member, field)) and agreed.setdefault((name, field), value) != value:
                    where = f"{path.name}, row {row.number}, column {heading}"
                    problems.append(f"{where}: an earlier row gives {name} another, and a crew has only one")
            members[name, member.phone] = member
    if problems:
        raise TableError(problems)
    return list(members.values())


def _channel(cell: str) -> str | None:
    """An export may say Telegram, which no number leads to: such a member keeps the address that they have."""
    channel = one_of([Channel.SMS, Channel.WHATSAPP, Channel.TELEGRAM])(cell)
    return None if channel is Channel.TELEGRAM else channel


def _language(cell: str) -> str:
    for code in languages():
        locale = Locale.parse(code)
        if cell.casefold() in (code, str(locale.english_name).casefold(), str(locale.display_name).casefold()):
            return code
    raise ValueError(f'"{cell}" is none of {", ".join(languages())}')


def _shift(cell: str) -> str:
    Hours.parse(cell)
    return " ".join(cell.split())


def _areas(area_named: Callable[[str], str | None], cell: str) -> list[str]:
    areas = set()
    for name in filter(None, map(str.strip, re.split(r"[;,|\n]", cell))):
        if not (area := area_named(name)):
            raise ValueError(f'"{name}" is no neighbourhood or postcode that `civicline import places` has been given')
        areas.add(area)
    return sorted(areas)


def _capacity(cell: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,3}([.,]0{1,2})?", cell):
        raise ValueError(f'"{cell}" is no count of open jobs, from 1 to 9999')
    return int(re.split("[.,]", cell)[0])
