"""A roster as a town keeps it in a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from core.cases.categories import DEPARTMENTS
from core.messaging.wire import Channel
from core.people.crews import Member
from core.phones import parse_phone
from core.sheets import Column, TableError, read_table


def read_roster(paths: Iterable[Path], country: str) -> list[Member]:
    """Raises TableError unless every row of every file is sound."""
    columns = [
        Column("name", lambda name: " ".join(name.split()), aliases=("crew", "crew name", "team")),
        Column("department", _one_of(DEPARTMENTS), aliases=("dept",)),
        Column("phone", partial(parse_phone, country=country), aliases=("phone number", "mobile", "telephone")),
        Column("channel", _one_of([Channel.SMS, Channel.WHATSAPP]), required=False),
    ]
    members: dict[tuple[str, str], Member] = {}
    first_seen: dict[str, Member] = {}
    problems = []
    for path in paths:
        for row in read_table(path, columns):
            member = Member(row["name"], row["department"], row["phone"], row["channel"])
            first = first_seen.setdefault(member.crew.casefold(), member)
            if first.department != member.department:
                where = f"{path.name}, row {row.number}, column department"
                problems.append(f"{where}: an earlier row puts {first.crew} in {first.department}, and a crew has one")
            members[first.crew, member.phone] = member._replace(crew=first.crew)
    if problems:
        raise TableError(problems)
    return list(members.values())


def _one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if cell.casefold() not in choices:
            raise ValueError(f'"{cell}" is none of {", ".join(choices)}')
        return choices[choices.index(cell.casefold())]

    return parse
