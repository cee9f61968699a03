"""The local checks beyond sameness of file: edits, flaws, and a camera's or a pin's word against the job."""

import io
from urllib.parse import urlsplit

import pytest
from PIL import Image, ImageFilter, ImageOps
from PIL.ExifTags import IFD, Base

from core.evidence import proofs
from core.messaging.attachments import features_key, media_key
from tests.streets import at, import_streets

SITE, ELSEWHERE = at("Elm St", 2), at("Quarry Rd", 8)


def edited(photo, edit=lambda image: image, taken=None, point=None):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken
    if point:
        exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (point[0], 0.0, 0.0), 3: "W", 4: (-point[1], 0.0, 0.0)})
    file = io.BytesIO()
    edit(Image.open(io.BytesIO(photo))).save(file, "JPEG", quality=80, exif=exif)
    return file.getvalue()


def cropped(photo):
    return edited(photo, lambda image: ImageOps.crop(image, 50))


def last_attempt(town, number):
    with town.database.read() as view:
        return proofs.of_case(view, number)[-1]


@pytest.fixture
def job(town, tmp_path):
    import_streets(town, tmp_path)
    crew = town.hire(phone=town.phone("whatsapp"))
    crew.send("hello")
    town.report("250 Elm St")
    return crew


@pytest.mark.parametrize(
    ("changes", "check", "refusal", "advice"),
    [
        ({"edit": lambda image: Image.new("RGB", image.size, "white")}, "clear", "blank", "send another"),
        ({"edit": lambda image: image.point(lambda level: level // 12)}, "clear", "dark", "flash"),
        (
            {"edit": lambda image: image.filter(ImageFilter.GaussianBlur(12))},
            "clear",
            "blurred",
            "hold the phone still",
        ),
        ({"taken": "2027:01:03 12:00:00"}, "time", "wrong_time", "take a new one"),
        ({"taken": "2027:01:05 12:00:00"}, "time", "wrong_time", "take a new one"),
        ({"point": ELSEWHERE}, "position", "taken_elsewhere", "take one at 250 Elm St"),
    ],
    ids=["blank", "dark", "blurred", "before the report", "in the future", "elsewhere"],
)
def test_a_refusal_says_what_to_send_instead_and_every_result_is_kept(town, job, changes, check, refusal, advice):
    assert advice in job.send("done", edited(town.photo(), **changes))
    attempt = last_attempt(town, 1001)
    assert (attempt.refusal, town.case(1001).status) == (refusal, "awaiting_evidence")
    assert [name for name, result in attempt.checks.items() if result == "failed"] == [check]
    assert attempt.checks["crew"] == attempt.checks["decodes"] == attempt.checks["new"] == "passed"
    assert attempt.can_be_overruled


def test_what_a_photo_does_not_say_is_unknown_and_not_held_against_it(town, job):
    job.send("done", town.photo())
    checks = last_attempt(town, 1001).checks
    assert [name for name, result in checks.items() if result == "unknown"] == ["time", "position", "pin"]
    assert town.case(1001).status == "verifying"


def test_a_camera_and_a_pin_that_agree_with_the_job_pass(town, job):
    assert "on site at #1001" in job.send(pin=SITE)
    job.send("done", edited(town.photo(), taken="2027:01:04 11:30:00", point=SITE))
    assert set(last_attempt(town, 1001).checks.values()) == {"passed"}


def test_a_pin_far_from_the_site_refuses_the_photo_that_follows_it_but_not_a_later_one(town, job):
    job.send(pin=ELSEWHERE)
    assert "far from the job" in job.send("done", town.photo())
    job.send(photo=town.photo())
    assert town.case(1001).status == "verifying"


def test_a_second_refusal_goes_to_the_supervisor_and_the_crew_may_move_on(town, job):
    supervisor = town.phone()
    town.add_staff(phone=supervisor)
    job.send("done", b"junk")
    assert "a supervisor will look" in job.send(photo=edited(town.photo(), point=ELSEWHERE))
    assert "two photos refused" in supervisor.inbox[0]
    seen = len(job.inbox)
    town.wait(5 * 3600)
    assert len(job.inbox) == seen


def test_an_edited_copy_of_the_crews_own_earlier_proof_is_caught(any_town):
    town, crew, proof = any_town, any_town.hire(), any_town.photo()
    town.report("1 Oak St"), town.report("200 Elm St")
    crew.send("done 1001", proof), crew.send("done 1002", cropped(proof))
    assert last_attempt(town, 1002).refusal == "used_before"


def test_an_edited_copy_of_another_crews_photo_from_this_spot_is_caught(town, tmp_path):
    import_streets(town, tmp_path)
    sanitation, roads, proof = town.hire("sanitation"), town.hire(), town.photo()
    town.phone().send("somebody dumped a mattress at 252 Elm St")
    sanitation.send("done", proof)
    town.report("250 Elm St")
    roads.send("done", cropped(proof))
    assert last_attempt(town, 1002).refusal == "used_before"


@pytest.mark.parametrize(
    "edit", [ImageOps.mirror, lambda image: image.rotate(90, expand=True)], ids=["mirrored", "turned"]
)
@pytest.mark.parametrize("files_deleted", [False, True])
def test_any_earlier_photo_is_caught_by_its_hash_even_once_its_files_are_gone(town, edit, files_deleted):
    parks, roads, old = town.hire("parks"), town.hire(), town.photo()
    town.phone().send("a big tree fell down at 900 Birch St")
    parks.send("done", old)
    if files_deleted:
        with town.database.read() as view:
            (stored,) = (each.stored_sha256 for each in proofs.photos(view, town.case(1001).proof_id))
        for key in (media_key(stored), features_key(stored)):
            (town.runtime.settings.civicline_data_dir / "media" / key).unlink()
    town.report()
    roads.send("done", edited(old, edit))
    assert last_attempt(town, 1002).refusal == "used_before"


@pytest.mark.parametrize("channel", ["sms", "telegram"])
def test_the_reporter_gets_the_after_photo_without_its_metadata(town, channel):
    crew = town.hire()
    resident, _ = town.report(channel=channel)
    crew.send("done", edited(town.photo(), taken="2027:01:04 12:00:00", point=SITE))
    sent = resident.received[-1]
    content = sent.photo or town.app.test_client().get(urlsplit(sent.media_url).path).data
    assert Image.open(io.BytesIO(content)).size == (640, 480)
    assert not Image.open(io.BytesIO(content)).getexif()


def test_only_a_crew_without_mms_is_sent_an_upload_link(town):
    abroad, at_home = town.hire(phone=town.phone("sms", "+447700900123")), town.hire()
    resident = town.phone("sms", "+447700900456")
    resident.send("pothole at 1 Oak St"), town.report("200 Elm St")
    abroad.send("done")
    assert ["/upload/" in text for text in (*abroad.inbox, *at_home.inbox, *resident.inbox)] == [
        True,
        True,
        False,
        False,
    ]
