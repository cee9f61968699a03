"""What is kept of a photo so that a later one can be compared with it. Loads OpenCV, so import it late."""

import math
import struct
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

cv2.setNumThreads(1)  # a photo must not take every core from the replies

Array = NDArray[Any]

_WORKING_PIXELS = 130_000  # every photo is compared at this size, whatever size it was sent in
_LONGEST_SIDE = 1000  # binds only a thin strip
_LARGEST_JPEG = 65_000  # bytes; with the corners, under 100,000
_MOST_CORNERS = 450
_MARGIN = 16  # no corner is sought this near an edge

_FORMAT = 1
_HEADER = struct.Struct("<B8qH")  # the format, the fingerprints and the number of corners; the grey JPEG comes last
_CORNER = np.dtype(
    [("position", "<f4", 2), ("angle", "<f4"), ("descriptor", "u1", 32), ("mirrored_descriptor", "u1", 32)]
)


class Features(NamedTuple):
    fingerprints: tuple[int, ...]  # of the whole picture, one for each of `turns`
    corners: Array  # of _CORNER, placed in the grey picture
    grey_jpeg: bytes  # without any frame

    @classmethod
    def of(cls, image: Image.Image) -> Self:
        whole = np.asarray(image.convert("L"))
        grey = _at_working_size(_unframed(whole))
        return cls(_fingerprints(whole), _corners(grey), _compressed(grey))

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        if len(packed) < _HEADER.size or packed[0] != _FORMAT:
            raise ValueError("not a photo's features, or in an unknown format")
        _, *fingerprints, count = _HEADER.unpack_from(packed)
        corners = np.frombuffer(packed, _CORNER, count, _HEADER.size)
        return cls(tuple(fingerprints), corners, packed[_HEADER.size + corners.nbytes :])

    def pack(self) -> bytes:
        return _HEADER.pack(_FORMAT, *self.fingerprints, len(self.corners)) + self.corners.tobytes() + self.grey_jpeg

    def grey(self) -> Array:
        grey = cv2.imdecode(np.frombuffer(self.grey_jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) if self.grey_jpeg else None
        if grey is None:
            raise ValueError("the features are damaged")
        return grey


def turns(pixels: Array) -> list[Array]:
    """All eight ways to turn and mirror a picture, beginning with the picture as it is."""
    return [np.rot90(side, quarters) for side in (pixels, np.fliplr(pixels)) for quarters in range(4)]


def relief(pixels: Array, smoothing: float, reach: int) -> Array:
    """How much brighter each pixel is than those within `reach`, once the finest noise is smoothed away."""
    levels = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), smoothing)
    return np.asarray(levels - cv2.blur(levels, (2 * reach + 1,) * 2))


def evened(heights: Array, reach: int, noise: float) -> Array:
    """A relief in units of the contrast nearby, so that asphalt counts as much as paint. `noise` is in grey levels."""
    return np.asarray(heights / (cv2.blur(np.abs(heights), (2 * reach + 1,) * 2) + noise))


def _fingerprints(grey: Array) -> tuple[int, ...]:
    """One bit for the sign of each of 8 x 8 waves of a cosine transform.

    It is taken of the evened relief, because in plain brightness one straight road looks much like the next.
    """
    side = 64
    square = cv2.resize(grey.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    texture = evened(relief(square, smoothing=0.3, reach=2), reach=2, noise=0.3)
    waves = np.cos(np.pi / side * np.outer(np.arange(1, 9), np.arange(side) + 0.5))
    # Not zero, so that a blank picture's bits do not hang on one processor's rounding errors.
    signs = (waves @ turned @ waves.T > 0.1 for turned in turns(texture))
    return tuple(int.from_bytes(np.packbits(bits).tobytes(), signed=True) for bits in signs)


def _unframed(grey: Array) -> Array:
    """The photo inside wide borders or a phone's interface, which are flatter than anything that a camera sees."""
    rough = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) > 0
    by_row = np.count_nonzero(rough, axis=1)
    rows = _longest_run(by_row >= 0.45 * by_row.max())
    by_column = np.count_nonzero(rough[rows], axis=0)
    panel = grey[rows, _longest_run(by_column >= 0.1 * by_column.max())]
    # A strip is no photo: it may be the camera app's banner on a dark night.
    shaped_like_a_photo = max(panel.shape) < 2.4 * min(panel.shape)
    return panel if shaped_like_a_photo and 0.1 < panel.size / grey.size < 0.8 else grey


def _longest_run(flags: Array) -> slice:
    runs = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return slice(*runs[np.diff(runs).argmax()])


def _at_working_size(grey: Array) -> Array:
    scale = min(math.sqrt(_WORKING_PIXELS / grey.size), _LONGEST_SIDE / max(grey.shape))
    height, width = (max(1, round(side * scale)) for side in grey.shape)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _compressed(grey: Array) -> bytes:
    """Only a very busy picture needs a lower quality, and its detail is strong enough to bear that."""
    for quality in (88, 65, 40, 15):
        _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])
        if jpeg.size <= _LARGEST_JPEG:
            break
    return jpeg.tobytes()


def _corners(grey: Array) -> Array:
    if min(grey.shape) <= 2 * _MARGIN:
        return np.empty(0, _CORNER)
    # Evened, or every corner would be found in a hedge or a caption and none on the road.
    texture = evened(relief(grey, smoothing=1, reach=7), reach=7, noise=1.5)
    pixels = np.clip(128 + 40 * texture, 0, 255).astype(np.uint8)
    orb = cv2.ORB.create(_MOST_CORNERS, nlevels=6, edgeThreshold=_MARGIN)
    found, descriptors = orb.detectAndCompute(pixels, None)
    corners = np.empty(len(found), _CORNER)
    if found:
        corners["position"] = [corner.pt for corner in found]
        corners["angle"] = [corner.angle for corner in found]
        corners["descriptor"] = descriptors
        # A descriptor survives turning but not mirroring, so the same corners are described in a mirror too.
        for corner in found:
            x, y = corner.pt
            corner.pt, corner.angle = (grey.shape[1] - 1 - x, y), (180 - corner.angle) % 360
        orb.setEdgeThreshold(0)  # or a corner on the margin could be dropped
        _, corners["mirrored_descriptor"] = orb.compute(cv2.flip(pixels, 1), found)
    return corners[:_MOST_CORNERS]  # ORB keeps every tie, and a regular pattern has thousands
