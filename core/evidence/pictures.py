"""A stranger's image file, made into a picture that is safe to keep, show and compare.

OpenCV and the HEIC decoder are imported where they are used, so that a process which sees no photo never loads them.
"""

import hashlib
import io
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.GifImagePlugin import GifImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile

from core.evidence.clarity import Flaw, find_flaw
from core.messaging.wire import Point

LONG_SIDE = 1600
MAX_PIXELS = 210_000_000  # a camera's JPEG, which decodes straight to as little as an eighth of its width
MAX_PIXELS_DECODED_WHOLE = 52_000_000  # everything else; a phone's largest HEIC has 50 million

_TURN_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# The decoders have no error of their own for a damaged file.
_DAMAGE = (OSError, EOFError, SyntaxError, ValueError, TypeError, LookupError, RuntimeError, struct.error)


class NotAPicture(Exception):
    """Not a JPEG, PNG, WebP, GIF or HEIC file, or a damaged one."""


class PictureTooLarge(Exception):
    """The header declares more pixels than we will decode."""


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes = field(repr=False)  # upright, RGB, at most LONG_SIDE pixels each way, with no metadata
    sha256: str  # of the file as it was sent
    fingerprint: int  # a perceptual hash, signed so that it fits a BIGINT
    features: bytes = field(repr=False)  # all that `copies` needs to compare it with another
    flaw: Flaw | None
    position: Point | None
    taken_at: datetime | None  # naive where the camera recorded no offset


def prepare(content: bytes) -> Picture:
    """Raises NotAPicture or PictureTooLarge. Damaged metadata is only ignored."""
    from core.evidence.features import Features

    try:
        with _open(content) as original:
            _check_size(original)
            image = _shrunk(original)
            orientation, position, taken_at = _metadata(original)
    except Image.DecompressionBombError as error:
        raise PictureTooLarge("too many pixels") from error
    except _DAMAGE as error:
        raise NotAPicture("the file is damaged or cut short") from error
    if orientation in _TURN_UPRIGHT:
        image = image.transpose(_TURN_UPRIGHT[orientation])
    image.info.clear()  # or Pillow would carry a comment over
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=85)
    grey = image.convert("L")
    features = Features.of(grey)
    return Picture(
        jpeg=jpeg.getvalue(),
        sha256=hashlib.sha256(content).hexdigest(),
        fingerprint=features.fingerprints[0],
        features=features.pack(),
        flaw=find_flaw(grey),
        position=position,
        taken_at=taken_at,
    )


def _open(content: bytes) -> Image.Image:
    """Reads the header only. `Image.open` would try every decoder, and apply a process-wide size limit."""
    file = io.BytesIO(content)
    if content.startswith(b"\xff\xd8\xff"):
        return JpegImageFile(file)
    if content.startswith(b"\x89PNG"):
        return PngImageFile(file)
    if content.startswith(b"GIF8"):
        return GifImageFile(file)
    if content.startswith(b"WEBP", 8):
        return WebPImageFile(file)
    if content.startswith((b"ftyphe", b"ftypmif1", b"ftypmsf1"), 4):
        from pillow_heif import HeifImageFile

        return HeifImageFile(file)  # type: ignore[no-untyped-call]
    raise NotAPicture("not a JPEG, PNG, WebP, GIF or HEIC file")


def _check_size(image: Image.Image) -> None:
    # A progressive JPEG is held in memory at full size, whatever size is asked for.
    scales_as_it_decodes = image.format == "JPEG" and not image.info.get("progressive")
    limit = MAX_PIXELS if scales_as_it_decodes else MAX_PIXELS_DECODED_WHOLE
    if image.width * image.height > limit:
        raise PictureTooLarge(f"{image.width} x {image.height} is more than {limit // 1_000_000} megapixels")


def _shrunk(image: Image.Image) -> Image.Image:
    scale = min(1, LONG_SIDE / max(image.size))
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    image.draft("RGB", size)
    image.load()
    return _as_rgb(image).resize(size, Image.Resampling.HAMMING)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # converting would clip 16-bit greys to white
        image = image.point(lambda grey: grey / 257).convert("L")
    if image.has_transparency_data:
        cutout = image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(cutout, mask=cutout)
    return image if image.mode == "RGB" else image.convert("RGB")


def _metadata(image: Image.Image) -> tuple[int | None, Point | None, datetime | None]:
    """Orientation, position and time. The HEIC decoder turns its picture itself, and then reports it upright."""
    orientation = position = taken_at = None
    with suppress(*_DAMAGE):
        orientation = int(image.getexif()[Base.Orientation])
    with suppress(*_DAMAGE, ZeroDivisionError):
        position = _position(image.getexif().get_ifd(IFD.GPSInfo))
    with suppress(*_DAMAGE):
        taken_at = _taken_at(image.getexif().get_ifd(IFD.Exif))
    return orientation, position, taken_at


def _position(gps: dict[int, Any]) -> Point | None:
    lat = _degrees(gps[GPS.GPSLatitude]) * {"N": 1, "S": -1}[_text(gps[GPS.GPSLatitudeRef])]
    lon = _degrees(gps[GPS.GPSLongitude]) * {"E": 1, "W": -1}[_text(gps[GPS.GPSLongitudeRef])]
    # A phone with no fix writes zeros, or 0/0, which reads as NaN and fails both comparisons.
    return Point(lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None


def _degrees(sexagesimal: Sequence[float]) -> float:
    degrees, minutes, seconds = map(float, sexagesimal)
    return degrees + minutes / 60 + seconds / 3600


def _taken_at(details: dict[int, Any]) -> datetime:
    stamp = _text(details[Base.DateTimeOriginal]).replace(":", "-", 2)
    try:
        return datetime.fromisoformat(stamp + _text(details.get(Base.OffsetTimeOriginal, "")))
    except ValueError:  # an unknown offset is written as blanks around a colon
        return datetime.fromisoformat(stamp)


def _text(tag: object) -> str:
    return str(tag).strip("\0 ")
