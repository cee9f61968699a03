"""Printing what the fictional town's phones receive."""

from collections.abc import Iterable

import click

from web.console.transcript import Outgoing
from web.demo.town import PretendPhone, PretendTown

_COLOURS = {"crew": "yellow", "staff": "red"}


class Screens:
    def __init__(self, town: PretendTown) -> None:
        self._town = town
        self._shown: set[int] = set()

    def show_arrivals(self, phones: Iterable[PretendPhone], first: str) -> None:
        """The replies to whoever has just written come `first`."""
        with self._town.runtime.database.read() as view:
            threads = {phone.owner: phone.thread(view) for phone in phones}
        for owner in sorted(threads, key=lambda owner: owner != first):
            for line in threads[owner]:
                if isinstance(line, Outgoing) and line.id not in self._shown:
                    self._shown.add(line.id)
                    label = f"  to {owner}: "
                    text = f"{line.text}\n[photo]" if line.photo_sha256 else line.text or ""
                    indented = text.replace("\n", "\n" + " " * len(label))
                    click.echo(click.style(label, fg=_COLOURS.get(owner, "cyan")) + indented)
