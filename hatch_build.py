"""Check and compile the translation catalogs on every wheel, git-URL or editable install."""

from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source in Path(self.root).glob("locales/*/messages.po"):
            with source.open("rb") as file:
                catalog = read_po(file, abort_invalid=True)
            for message, errors in catalog.check():
                raise ValueError(f"{source}: {message.id!r}: {errors[0]}")
            with source.with_suffix(".mo").open("wb") as file:
                write_mo(file, catalog)
