"""Does a photo show anything?

Only its best few pixels are judged, so one lamp in the night or one post in the fog is enough. numpy is imported where
it is used, so that naming a `Flaw` does not load it.
"""

from enum import StrEnum
from typing import TYPE_CHECKING

from PIL import Image

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LONG_SIDE = 200  # sensor noise averages out at this size, and blur too slight to hide a repair disappears
_FEW_PIXELS = 12

# In grey levels, of 255.
_DARKNESS = 48
_NARROWEST_RANGE = 6
_FAINTEST_DETAIL = 8
_CLEAR_SHAPE = 16

_COARSE_STEP = 5  # pixels
_LEAST_SHARPNESS = 0.18  # fine detail as a share of coarse; a perfect edge has 1
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Flaw(StrEnum):
    BLANK = "blank"
    DARK = "dark"
    BLURRED = "blurred"


def find_flaw(image: Image.Image) -> Flaw | None:
    import numpy as np

    small = image.convert("L")
    small.thumbnail((_LONG_SIDE, _LONG_SIDE), Image.Resampling.HAMMING)
    if min(small.size) <= 4 * _COARSE_STEP:
        return Flaw.BLANK
    grey = np.asarray(small, dtype=np.int16)
    highlight, shadow = _peak(grey), -_peak(-grey)
    if highlight < _DARKNESS:
        return Flaw.DARK
    if highlight - shadow < _NARROWEST_RANGE:
        return Flaw.BLANK
    detail = [(_bend(grey, dy, dx), _bend(grey, dy * _COARSE_STEP, dx * _COARSE_STEP)) for dy, dx in _DIRECTIONS]
    featureless = all(fine < _FAINTEST_DETAIL for fine, _ in detail)
    # One direction is enough: a shaken picture stays sharp across the shake.
    smeared = any(coarse >= _CLEAR_SHAPE and fine < _LEAST_SHARPNESS * coarse for fine, coarse in detail)
    at_night = np.median(grey) < _DARKNESS  # when a lamp has a halo, however well it is focused
    return Flaw.BLURRED if featureless or (smeared and not at_night) else None


def _bend(grey: "NDArray[np.int16]", dy: int, dx: int) -> int:
    """The most that pixels stand out from their two neighbours at this offset. An even slope of light gives 0."""
    height, width = grey.shape
    edge = _COARSE_STEP
    behind, here, ahead = (
        grey[edge + step * dy : height - edge + step * dy, edge + step * dx : width - edge + step * dx]
        for step in (-1, 0, 1)
    )
    return _peak(abs(behind + ahead - 2 * here))


def _peak(values: "NDArray[np.int16]") -> int:
    """The highest value but for a few, which may be dust or dead pixels."""
    ranked = values.flatten()
    ranked.partition(-_FEW_PIXELS)
    return int(ranked[-_FEW_PIXELS])
