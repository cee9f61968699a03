"""What the bot knows of a town, at one version of its imported places and learnt model."""

from typing import NamedTuple

from bot.places.gazetteer import Gazetteer
from bot.understanding.reader import Reader


class Knowledge(NamedTuple):
    reader: Reader
    gazetteer: Gazetteer | None
