"""The command that shows what the gate's local checks make of pairs of photos."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.files import FILE, read_json_lines, write_json_lines

if TYPE_CHECKING:
    from core.evidence.pictures import Picture

_PICTURES_REMEMBERED = 256  # about half a megabyte each
_LONG_FILE = 50  # lines


@click.command("check-photo")
@click.argument("file", type=FILE)
def check_photo(file: Path) -> None:
    """Run the gate's local checks on pairs of photos.

    Each line of FILE is {"before": PATH, "after": PATH}. Each line of output says whether the after-photo is a copy
    of the other, whether it has a flaw (blank, dark or blurred), and when and where its camera says it was taken.
    """
    pairs, load = read_json_lines(file, "before", "after"), lru_cache(_PICTURES_REMEMBERED)(_load)
    write_json_lines(lambda before, after: _findings(load(Path(before)), load(Path(after))), pairs, _LONG_FILE)


def _load(path: Path) -> "Picture | str":
    """The picture, or why there is none."""
    from core.evidence import pictures

    try:
        return pictures.prepare(path.read_bytes())
    except OSError as error:
        return f"{path}: {error.strerror}"
    except (pictures.NotAPicture, pictures.PictureTooLarge, ValueError) as error:  # the last for an impossible path
        return f"{path}: {error}"


def _findings(before: "Picture | str", after: "Picture | str") -> dict[str, object]:
    from core.evidence import copies

    if isinstance(before, str) or isinstance(after, str):
        unknown = dict.fromkeys(("flaw", "taken_at", "lat", "lon"))
        cause = "; ".join(dict.fromkeys(side for side in (before, after) if isinstance(side, str)))
        return {"copy": False, "identical": False, "readable": False, **unknown, "cause": cause}
    # The stored copy too, since that is the file that a work order carries.
    identical = after.sha256 in (before.sha256, hashlib.sha256(before.jpeg).hexdigest())
    lat, lon = after.position or (None, None)
    return {
        "copy": identical or copies.is_copy(after.features, before.features),
        "identical": identical,
        "readable": True,
        "flaw": after.flaw,
        "taken_at": after.taken_at and after.taken_at.isoformat(),
        "lat": lat,
        "lon": lon,
    }
