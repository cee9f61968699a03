"""Photos on their way in and out, and what happens to everything else that people attach."""

import io
from urllib.parse import urlsplit

import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base
from pillow_heif import from_pillow
from sqlalchemy import select

from core.messaging.attachments import LARGEST_FILE, media_key
from core.messaging.tables import attachments
from tests.standins.webhooks import twilio_message

REPORT = "There is a deep pothole at 12 Oak St"


def stored_photos(town):
    names = town.rows(select(attachments.c.stored_sha256).filter_by(case_id=1001).order_by(attachments.c.id))
    return [Image.open(io.BytesIO(town.runtime.media.get(media_key(name)))) for (name,) in names]


def test_a_late_and_redirected_photo_arrives_and_no_credential_follows_it(town):
    resident = town.phone()
    assert resident.send(REPORT, town.providers.host(town.photo(), missing=2, redirect=True)) == ""
    town.wait(1)
    town.wait(4)
    assert "#1001" in resident.inbox[0]
    assert len(stored_photos(town)) == 1
    (request,) = town.providers.redirected_downloads
    assert "authorization" not in {name.lower() for name in request.headers}


def test_when_a_photo_never_comes_the_words_are_kept_and_another_is_asked_for(town):
    resident = town.phone()
    resident.send(REPORT, town.providers.host(town.photo(), missing=99))
    for _ in range(4):
        town.wait(60)
    assert "send it again" in resident.inbox[0]
    assert town.case(1001).description == REPORT


def test_a_huge_video_blocks_nothing_and_its_caption_is_kept(town):
    resident = town.phone("telegram")
    video = {"file_id": "video", "file_unique_id": "video", "file_size": 30_000_000}
    reply = resident.send(video=video, caption="Burst water pipe")
    assert "send a photo" in reply
    assert "Where is it?" in reply
    assert "#1001" in resident.send("12 Birch St")
    assert town.case(1001).description == "Burst water pipe"


@pytest.mark.parametrize(
    ("attached", "says"),
    [
        ({"sticker": {"file_id": "x", "file_unique_id": "x"}}, "stickers"),
        ({"voice": {"file_id": "x", "file_unique_id": "x"}}, "voice notes"),
        ({"document": {"file_id": "x", "file_unique_id": "x", "mime_type": "application/pdf"}}, "only words"),
        ({"dice": {"emoji": "🎲", "value": 4}}, "only words"),
    ],
)
def test_what_we_cannot_read_gets_one_honest_reply_with_the_emergency_number(town, attached, says):
    resident = town.phone("telegram")
    resident.send(**attached)
    (reply,) = resident.inbox
    assert says in reply
    assert "911" in reply


def vast_picture():
    file = io.BytesIO()
    Image.new("1", (9000, 9000)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "says"),
    [(lambda: bytes(LARGEST_FILE + 1), "too large"), (vast_picture, "too large"), (lambda: b"junk", "could not open")],
    ids=["file size", "dimensions", "no picture"],
)
def test_a_file_that_we_cannot_take_is_named_as_such(town, make, says):
    assert says in town.phone().send(photo=make())


def test_a_pin_with_no_words_answers_where(town):
    resident = town.phone("whatsapp")
    resident.send("there is a pothole")
    assert "Where" not in resident.send(pin=(40.1, -75.2))
    assert (town.case(1001).lat, town.case(1001).lon) == (40.1, -75.2)


def sideways_arrow(format):
    """Stored on its side: upright, it is tall, with its red end at the top."""
    image = Image.new("RGB", (400, 200), "white")
    image.paste("red", (0, 0, 100, 200))
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (39.0, 18.0, 0.0), 3: "W", 4: (76.0, 36.0, 0.0)})
    file = io.BytesIO()
    if format == "HEIC":
        from_pillow(image).save(file, exif=exif.tobytes())
    else:
        image.save(file, format, exif=exif)
    return file.getvalue()


@pytest.mark.parametrize("format", ["JPEG", "HEIC"])
def test_a_photo_reaches_the_crew_upright_and_without_its_position(town, format):
    crew = town.hire()
    name = town.providers.host(sideways_arrow(format))
    document = {"file_id": name, "file_unique_id": name, "mime_type": f"image/{format.lower()}"}
    town.phone("telegram").send(document=document, caption=REPORT)

    response = town.app.test_client().get(urlsplit(crew.received[0].media_url).path)
    for image in (*stored_photos(town), Image.open(io.BytesIO(response.data))):
        assert image.size == (200, 400)
        assert image.getpixel((100, 20))[1] < 60
        assert not image.getexif()


def test_a_photo_link_expires_and_cannot_be_forged(town):
    crew = town.hire()
    town.report(photo=town.photo())
    path, client = urlsplit(crew.received[0].media_url).path, town.app.test_client()
    assert client.get(path).status_code == 200
    assert client.get(path.replace(".jpg", "A.jpg")).status_code == 404
    town.wait(13 * 3600)
    assert client.get(path).status_code == 404


def test_an_order_goes_without_its_photo_where_mms_does_not_exist(town):
    crew = town.hire(phone=town.phone("sms", "+447700900123"))
    town.report(photo=town.photo())
    assert [sent.media_url for sent in crew.received] == [None]


def test_an_order_whose_photo_is_refused_goes_without_it(town):
    crew = town.hire()
    town.providers.refuse(crew.handle, 400, code=21620)
    town.report(photo=town.photo())
    assert [("#1001" in sent.text, sent.media_url) for sent in crew.received] == [(True, None)]


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "telegram"])
def test_an_album_makes_one_case_with_every_photo_and_one_reply(town, channel):
    resident = town.phone(channel)
    if channel == "sms":
        urls = [town.providers.media_url(town.providers.host(town.photo())) for _ in range(3)]
        town.post(twilio_message(resident.handle, REPORT, media=urls))
    for caption in ("", REPORT, "") if channel != "sms" else ():
        resident.post(caption, town.photo(), **({"media_group_id": "7"} if channel == "telegram" else {}))
        town.wait(0.2)
    town.wait(3)
    assert (len(town.cases()), len(stored_photos(town)), len(resident.inbox)) == (1, 3, 1)
