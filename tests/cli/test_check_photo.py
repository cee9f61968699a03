import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageOps
from PIL.ExifTags import GPS, IFD, Base

from cli.main import civicline
from core.evidence.pictures import prepare
from tests.photos import SIZE, jpeg, road

SOUND = {"copy": False, "identical": False, "readable": True, "flaw": None, "taken_at": None, "lat": None, "lon": None}
GOOD_LINE = b'{"before": "before.jpg", "after": "before.jpg"}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The list is not beside its photos, whose paths start from the current folder."""
    monkeypatch.chdir(tmp_path)
    Path("lists").mkdir()
    Path("before.jpg").write_bytes(jpeg(road(0)))


def run(lines):
    Path("lists/pairs.jsonl").write_bytes(lines)
    return CliRunner().invoke(civicline, ["check-photo", "lists/pairs.jsonl"], catch_exceptions=False)


def check(*pairs):
    result = run("".join(json.dumps({"before": before, "after": after}) + "\n" for before, after in pairs).encode())
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("after", "findings"),
    [
        (lambda: jpeg(road(1)), {}),
        (lambda: jpeg(road(0)), {"copy": True, "identical": True}),
        (lambda: prepare(jpeg(road(0))).jpeg, {"copy": True, "identical": True}),
        (lambda: jpeg(ImageOps.crop(road(0), 60)), {"copy": True}),
        (lambda: jpeg(Image.new("RGB", SIZE)), {"flaw": "dark"}),
    ],
    ids=["new", "the same file", "the work order's file", "cropped", "black"],
)
def test_a_line_says_what_the_checks_found(after, findings):
    Path("after.jpg").write_bytes(after())
    assert check(("before.jpg", "after.jpg")) == [SOUND | findings]


def test_the_time_and_place_are_the_after_photos():
    tags = Image.Exif()
    tags.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2027:01:02 09:30:00"
    tags.get_ifd(IFD.GPSInfo).update({GPS.GPSLatitudeRef: "N", GPS.GPSLatitude: (39, 15, 0)})
    tags.get_ifd(IFD.GPSInfo).update({GPS.GPSLongitudeRef: "W", GPS.GPSLongitude: (76, 30, 0)})
    Path("after.jpg").write_bytes(jpeg(road(1), exif=tags.tobytes()))
    assert check(("before.jpg", "after.jpg"), ("after.jpg", "before.jpg")) == [
        SOUND | {"taken_at": "2027-01-02T09:30:00", "lat": 39.25, "lon": -76.5},
        SOUND,
    ]


@pytest.mark.parametrize("bad", ["missing.jpg", "notes.txt", "lists", "nul\0.jpg"])
def test_an_unreadable_picture_is_named_and_the_run_goes_on(bad):
    Path("notes.txt").write_text("not a picture")
    *unreadable, last = check((bad, "before.jpg"), ("before.jpg", bad), ("before.jpg", "before.jpg"))
    assert [line.pop("cause").partition(": ")[0] for line in unreadable] == [bad, bad]
    assert unreadable == [SOUND | {"readable": False}] * 2
    assert last["identical"]


@pytest.mark.parametrize("line", [b"{", b"\xff", b"[]", b'{"before": "a.jpg"}', b'{"before": "a.jpg", "after": 7}'])
def test_a_malformed_line_is_refused_by_number_before_anything_is_written(line):
    result = run(GOOD_LINE + b"\n" + line)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 3:" in result.stderr
