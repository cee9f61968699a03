"""A fictional town on the real pipeline. Nothing of the operator's is read, and nothing leaves the process."""

import itertools
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from pydantic_settings import BaseSettings, PydanticBaseSettingsSource
from sqlalchemy import exists, or_, select

from bot.places.library import import_files
from channels.simulator import SimulatorAdapter
from core.cases import categories, dispatch
from core.jobs import LEASE, jobs
from core.messaging import questions
from core.messaging.questions import Question
from core.messaging.tables import Sending, inbox, outbox
from core.messaging.wire import Channel, Inbound, Point, Sender
from core.people import conversations, staff
from core.people.crews import Member
from core.people.staff import StaffMember
from core.people.tables import Role
from core.storage.database import View
from web.console import contacts, transcript
from web.console.transcript import Line, Outgoing
from web.demo import town_map
from web.demo.samples import Samples
from workers.embedded import EmbeddedWorkers
from workers.runtime import Runtime
from workers.settings import Settings

NAME = "Sampleton"
# 555-0100 to 555-0199 are set aside for fiction.
NUMBERS = {"resident": "+12025550101", "crew": "+12025550102", "staff": "+12025550103"}
MOST_LINES = 100
LONGEST_WAIT_SECONDS = 60
LOOK_EVERY_SECONDS = 0.02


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

    def open_question(self, view: View) -> Question | None:
        question = questions.last_sent(view, self.conversation_id, view.now)
        return question if question and not question.closed_at else None


class PretendTown:
    def __init__(self, folder: Path) -> None:
        self._simulator = SimulatorAdapter()
        settings = _SealedSettings(
            civicline_name=NAME,
            civicline_quiet_hours="never",
            civicline_data_dir=folder,
            civicline_timezone=_local_zone(),
        )
        self.runtime = Runtime(settings, simulator=self._simulator)
        self.samples = Samples()
        self.id = secrets.token_hex(4)
        self.on_closing = ExitStack()
        self._spare_numbers = (f"+1{area}55501{line:02}" for area in itertools.count(301) for line in range(100))
        import_files(self.runtime.database, [town_map.places()])
        unknown_password = staff.hash_password(secrets.token_hex(32))
        with self.runtime.database.write() as tx:
            self.phones = {
                owner: PretendPhone(owner, number, conversations.identify(tx, _sender(number)))
                for owner, number in NUMBERS.items()
            }
            # One phone is on every crew, so that any report reaches it.
            roster = [
                Member(f"{each.title()} crew", each, NUMBERS["crew"], Channel.SIMULATOR)
                for each in categories.departments(tx)
            ]
            dispatch.import_roster(tx, self.runtime.town, roster)
            self.supervisor: StaffMember = staff.add(
                tx, "demo", Role.SUPERVISOR, NUMBERS["staff"], Channel.SIMULATOR, "always", unknown_password
            )

    def send(self, owner: str, text: str = "", photo: bytes | None = None, pin: Point | None = None) -> None:
        attached = () if photo is None else (self._simulator.attach(photo),)
        if photo:
            self.samples.note_sent(photo)
        sender = _sender(self.phones[owner].number)
        self.runtime.intake.accept([Inbound(secrets.token_hex(16), sender, text, attached, pin)])

    def new_resident(self, owner: str) -> PretendPhone:
        number = next(self._spare_numbers)
        with self.runtime.database.write() as tx:
            return PretendPhone(owner, number, conversations.identify(tx, _sender(number)))

    def has_opted_out(self, view: View, owner: str) -> bool:
        conversation_id = self.phones[owner].conversation_id
        return contacts.by_ids(view, [conversation_id])[conversation_id].opted_out

    def wait_until_idle(self) -> None:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while self.is_busy() and time.monotonic() < deadline:
            time.sleep(LOOK_EVERY_SECONDS)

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
        with town.runtime, EmbeddedWorkers(town.runtime), town.on_closing:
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
