"""Babel's extraction method for the texts in the aid directory."""

import tomllib
from collections.abc import Iterator
from typing import BinaryIO


def programme_offers(file: BinaryIO, *_: object, **__: object) -> Iterator[tuple[int, str, str, list[str]]]:
    for entry in tomllib.load(file).values():
        yield 0, "gettext", entry["offers"], []
