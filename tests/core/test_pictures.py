import hashlib
import io
import random
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageOps
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from core.evidence.copies import near
from core.evidence.pictures import NotAPicture, PictureTooLarge, prepare

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "HEIF"]
BALTIMORE = {
    GPS.GPSLatitudeRef: "N",
    GPS.GPSLatitude: (39, 17, 24),
    GPS.GPSLongitudeRef: "W",
    GPS.GPSLongitude: (76, 36, 36),
}


def arrow():
    """A red arrow that points up, with a blue spot at the top left to show mirroring."""
    image = Image.new("RGB", (120, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.polygon([(60, 10), (110, 90), (70, 90), (70, 190), (50, 190), (50, 90), (10, 90)], "red")
    pen.rectangle((0, 0, 24, 24), "blue")
    return image


def is_the_upright_arrow(picture):
    image = opened(picture.jpeg)
    colours = [tuple(level > 128 for level in image.getpixel(at)) for at in ((10, 10), (35, 80), (35, 120))]
    return image.size == (120, 200) and colours == [(0, 0, 1), (1, 0, 0), (1, 1, 1)]


def blotches(seed, size=(640, 480)):
    return Image.frombytes("RGB", (12, 9), random.Random(seed).randbytes(12 * 9 * 3)).resize(size)


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


def exif(orientation=1, gps=None, details=None):
    tags = Image.Exif()
    tags[Base.Orientation] = orientation
    tags.get_ifd(IFD.GPSInfo).update(gps or {})
    tags.get_ifd(IFD.Exif).update(details or {})
    return tags.tobytes()


def jpeg_declaring(width, height, **options):
    content = saved(arrow(), **options)
    return content.replace(struct.pack(">HH", 200, 120), struct.pack(">HH", height, width), 1)


def png_declaring(width, height):
    content = saved(arrow(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_becomes_an_rgb_jpeg(kind):
    content = saved(arrow(), kind)
    picture = prepare(content)
    assert (opened(picture.jpeg).format, opened(picture.jpeg).mode) == ("JPEG", "RGB")
    assert is_the_upright_arrow(picture)
    assert picture.sha256 == hashlib.sha256(content).hexdigest()
    assert (picture.position, picture.taken_at) == (None, None)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
def test_a_photo_taken_sideways_is_turned_and_keeps_its_position_to_itself(kind):
    picture = prepare(saved(arrow().rotate(90, expand=True), kind, exif=exif(6, BALTIMORE)))
    assert is_the_upright_arrow(picture)
    assert picture.position == pytest.approx((39.29, -76.61))
    assert not opened(picture.jpeg).getexif()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_a_viewer_would(orientation):
    content = saved(blotches(1), exif=exif(orientation))
    as_viewed = prepare(saved(ImageOps.exif_transpose(opened(content))))
    assert near([prepare(content).fingerprint], np.array([as_viewed.fingerprint])) == [0]


def test_no_metadata_of_any_kind_is_passed_on():
    content = saved(arrow(), comment=b"private", xmp=b"private", icc_profile=b"private", exif=exif(gps=BALTIMORE))
    jpeg = prepare(content).jpeg
    assert b"private" not in jpeg
    assert [name for name, _ in opened(jpeg).applist] == ["APP0"]


@pytest.mark.parametrize(("size", "shrunk"), [((4000, 3000), (1600, 1200)), ((2, 5000), (1, 1600))])
def test_a_large_picture_is_shrunk(size, shrunk):
    assert opened(prepare(saved(Image.new("L", size))).jpeg).size == shrunk


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "grey"),
    [("RGBA", (0, 0, 0, 0), "PNG", 255), ("I;16", 128 * 257, "PNG", 128), ("CMYK", (0, 0, 0, 255), "JPEG", 0)],
)
def test_unusual_colour_modes_look_as_they_did(mode, colour, kind, grey):
    picture = prepare(saved(Image.new(mode, (16, 16), colour), kind))
    assert opened(picture.jpeg).getpixel((8, 8)) == pytest.approx((grey,) * 3, abs=2)


@pytest.mark.parametrize(
    "junk",
    [
        {GPS.GPSLatitude: (0, 0, 0), GPS.GPSLongitude: (0, 0, 0)},
        {GPS.GPSLatitude: (IFDRational(0, 0),) * 3},
        {GPS.GPSLatitude: (91, 0, 0)},
        {GPS.GPSLatitude: 39},
        {GPS.GPSLongitudeRef: ""},
    ],
)
def test_a_junk_position_is_no_position(junk):
    assert prepare(saved(arrow(), exif=exif(gps=BALTIMORE | junk))).position is None


@pytest.mark.parametrize(
    ("stamp", "offset", "expected"),
    [
        ("2027:01:02 09:30:00", "-05:00", "2027-01-02T09:30:00-05:00"),
        ("2027:01:02 09:30:00", None, "2027-01-02T09:30:00"),
        ("2027:01:02 09:30:00", "   :  ", "2027-01-02T09:30:00"),
        ("0000:00:00 00:00:00", None, None),
    ],
)
def test_the_time_has_an_offset_only_if_the_camera_gave_one(stamp, offset, expected):
    details = {Base.DateTimeOriginal: stamp} | ({Base.OffsetTimeOriginal: offset} if offset else {})
    taken_at = prepare(saved(arrow(), exif=exif(details=details))).taken_at
    assert taken_at == (expected and datetime.fromisoformat(expected))


def test_damaged_metadata_does_not_spoil_a_good_photo():
    assert is_the_upright_arrow(prepare(saved(arrow(), exif=b"Exif\0\0not really")))


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF-1.7", b"\xff\xd8\xff", b"\0\0\0\x18ftypmp42", saved(arrow(), "BMP"), saved(arrow(), "TIFF")],
    ids=["empty", "PDF", "signature only", "video", "BMP", "TIFF"],
)
def test_other_files_are_refused(content):
    with pytest.raises(NotAPicture):
        prepare(content)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_cut_short_is_refused(kind):
    content = saved(blotches(1, (160, 120)), kind)
    for tenths in range(1, 10):
        with pytest.raises(NotAPicture):
            prepare(content[: len(content) * tenths // 10])


@pytest.mark.parametrize(
    "content",
    [jpeg_declaring(20_000, 20_000), jpeg_declaring(9000, 9000, progressive=True), png_declaring(9000, 9000)],
    ids=["JPEG", "progressive JPEG", "PNG"],
)
def test_too_many_pixels_are_refused_from_the_header(content):
    with pytest.raises(PictureTooLarge):
        prepare(content)


@pytest.mark.filterwarnings("error")
def test_a_108_megapixel_photo_is_accepted():
    assert opened(prepare(jpeg_declaring(12_000, 9000)).jpeg).size == (1600, 1200)


def test_importing_the_checks_loads_no_heavy_library():
    script = "import sys, core.evidence.checks; print({'cv2', 'numpy', 'pillow_heif'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
