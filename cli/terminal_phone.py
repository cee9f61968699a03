"""The fictional town's phones, in a terminal."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from cli.screens import Screens
from core.cases import dispatch
from core.messaging.attachments import LARGEST_FILE, media_key
from core.messaging.wire import Point
from web.demo import guide
from web.demo.sample_photos import SCENES
from web.demo.town import NAME, PretendTown
from web.demo.town_map import STREETS

HELP = f"""\
You are a resident of {NAME}, a fictional town. Nothing here reaches a real phone.
Its streets are {", ".join(STREETS)}.
Try: There's a deep pothole at 12 Oak St

  /crew, /resident      pick up the other phone
  /photo                send a drawn photo: a fault, or as the crew the repair
  /photo WHAT [TEXT]    send a file; "before", the resident's own photo;
                        or a drawing: {", ".join(SCENES)}
  /pin LAT LON          send a location pin
  /help, /quit
"""
_FIRST_WORD_AND_REST = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(\S*))\s*(.*)""", re.DOTALL)


class Mistake(Exception):
    """The message says what to type instead."""


class TerminalPhone:
    def __init__(self, town: PretendTown) -> None:
        self._town = town
        self._owner = "resident"
        self._screens = Screens(town)

    def run(self) -> None:
        click.echo(HELP, err=True)
        for line in self._typed_lines():
            if line == "/quit":
                return
            try:
                self._obey(line)
            except Mistake as mistake:
                click.echo(mistake, err=True)
            self._town.wait_until_idle()
            self._screens.show_arrivals(self._town.phones.values(), first=self._owner)

    def _typed_lines(self) -> Iterator[str]:
        is_piped = not sys.stdin.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if not is_piped:
            with suppress(ImportError):
                import readline  # noqa: F401 - importing it gives input() editing and history
        while True:
            prompt = f"{self._owner}> "
            try:
                line = input("" if is_piped else prompt).strip()
            except EOFError:
                return
            if is_piped and line:
                click.echo(prompt + line)  # so that the output reads as a transcript
            yield line

    def _obey(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        match command:
            case "":
                return
            case "/resident" | "/crew":
                self._owner = command.removeprefix("/")
                self._obey(rest.strip())
            case "/photo":
                named, caption = _first_word_and_rest(rest.strip())
                self._town.send(self._owner, caption, photo=self._photo(named))
            case "/pin":
                self._town.send(self._owner, pin=_point(rest))
            case "/help":
                click.echo(HELP, err=True)
            case _ if command.startswith("/"):
                raise Mistake(f"There is no {command}. Type /help for the list.")
            case _:
                self._town.send(self._owner, line)

    def _photo(self, named: str) -> bytes:
        if named and named != "before" and named not in SCENES:
            return _read(Path(named))
        samples, is_crew = self._town.samples, self._owner == "crew"
        with self._town.runtime.database.read() as view:
            job = guide.job_in_hand(view)
            if named == "before":
                if not (stored := job and dispatch.first_photo(view, job.id)):
                    raise Mistake("The crew has no open job with a resident's photo.")
                return self._town.runtime.media.get(media_key(stored))
            if is_crew and job and not named:
                return samples.file(samples.repair_of(view, job))
        return samples.file(samples.fresh(named or SCENES[0], repaired=is_crew))


def _first_word_and_rest(typed: str) -> tuple[str, str]:
    """The word may be in quotes, as a path with spaces needs to be."""
    match = _FIRST_WORD_AND_REST.fullmatch(typed)
    assert match
    *word, rest = match.groups("")
    return "".join(word), rest


def _read(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return file.read(LARGEST_FILE + 1)  # enough for the gateway to refuse it as too large
    except (OSError, ValueError, RuntimeError):
        raise Mistake(f"Cannot read {path}. Name a file, or one of {', '.join(SCENES)}.") from None


def _point(typed: str) -> Point:
    with suppress(ValueError):
        lat, lon = map(float, typed.replace(",", " ").split())
        if abs(lat) <= 90 and abs(lon) <= 180:
            return Point(lat, lon)
    raise Mistake("Give a latitude and a longitude, such as /pin 39.001 -77.002")
