"""A fictional town on the real pipeline. Nothing of the operator's is read, and nothing leaves the process."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from pydantic_settings import BaseSettings, PydanticBaseSettingsSource
from sqlalchemy import exists, or_, select

from channels.simulator import SimulatorAdapter
from core.cases import dispatch
from core.cases.categories import DEPARTMENTS
from core.jobs import LEASE, jobs
from core.messaging.tables import Sending, inbox, outbox
from core.messaging.wire import Channel, Inbound, Point, Sender
from core.people import conversations, staff
from core.people.crews import Member
from core.people.staff import StaffMember
from core.people.tables import Role
from core.storage.database import View
from web.console import transcript
from web.console.transcript import Line, Outgoing
from web.demo.samples import Samples
from workers.embedded import EmbeddedWorkers
from workers.runtime import Runtime
from workers.settings import Settings

NAME = "Sampleton"
# 555-0100 to 555-0199 are set aside for fiction.
NUMBERS = {"resident": "+12025550101", "crew": "+12025550102", "staff": "+12025550103"}
MOST_LINES = 100


class _SealedSettings(Settings):
    """Only what is passed in: neither the environment nor `.env` is read."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)


@dataclass(frozen=True, slots=True)
class PretendPhone:
    owner: str
    number: str
    conversation_id: int

    def thread(self, view: View) -> list[Line]:
        """What is on its screen: not what is still held back, or was never sent."""
        lines = transcript.latest(view, self.conversation_id, MOST_LINES)
        return [line for line in lines if not isinstance(line, Outgoing) or line.state is Sending.SENT]


class PretendTown:
    def __init__(self, folder: Path) -> None:
        self._simulator = SimulatorAdapter()
        settings = _SealedSettings(civicline_name=NAME, civicline_data_dir=folder, civicline_timezone=_local_zone())
        self.runtime = Runtime(settings, simulator=self._simulator)
        self.samples = Samples()
        self.id = secrets.token_hex(4)
        unknown_password = staff.hash_password(secrets.token_hex(32))
        with self.runtime.database.write() as tx:
            self.phones = {
                owner: PretendPhone(owner, number, conversations.identify(tx, _sender(number)))
                for owner, number in NUMBERS.items()
            }
            # One phone is on every crew, so that any report reaches it.
            roster = [Member(f"{each.title()} crew", each, NUMBERS["crew"], Channel.SIMULATOR) for each in DEPARTMENTS]
            dispatch.import_roster(tx, roster)
            self.supervisor: StaffMember = staff.add(
                tx, "demo", Role.SUPERVISOR, NUMBERS["staff"], Channel.SIMULATOR, "always", unknown_password
            )

    def send(self, owner: str, text: str = "", photo: bytes | None = None, pin: Point | None = None) -> None:
        attached = () if photo is None else (self._simulator.attach(photo),)
        if photo:
            self.samples.note_sent(photo)
        self.runtime.intake.accept([Inbound(secrets.token_hex(16), _sender(NUMBERS[owner]), text, attached, pin)])

    def is_busy(self) -> bool:
        """Whether anything is under way. Timers and held questions do not count."""
        with self.runtime.database.read() as view:
            is_going = or_(outbox.c.state.in_([Sending.QUEUED, Sending.IN_FLIGHT]), outbox.c.due_at <= view.now)
            # One statement, so that work cannot slip from one table to another between two looks.
            under_way = or_(
                exists().where(inbox.c.finished_at.is_(None)),
                exists().where(outbox.c.finished_at.is_(None), is_going),
                exists().where(jobs.c.due_at <= view.now + 2 * LEASE),  # a running job is leased
            )
            return bool(view.run(select(under_way)).scalar_one())


@contextmanager
def pretend_town() -> Iterator[PretendTown]:
    """Running, in a temporary folder that is removed afterwards."""
    with TemporaryDirectory(prefix="civicline-demo-", ignore_cleanup_errors=True) as folder:
        town = PretendTown(Path(folder))
        with town.runtime, EmbeddedWorkers(town.runtime):
            yield town


def _sender(number: str) -> Sender:
    return Sender(Channel.SIMULATOR, number, number)


def _local_zone() -> ZoneInfo:
    """So that the town's clock agrees with the visitor's, where the system says what that is."""
    try:
        with Path("/etc/localtime").open("rb") as rules:
            return ZoneInfo.from_file(rules, key="local")
    except (OSError, ValueError):
        return ZoneInfo("UTC")
