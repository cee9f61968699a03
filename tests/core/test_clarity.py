import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from core.evidence.clarity import Flaw
from core.evidence.pictures import prepare
from tests.photos import SIZE, asphalt, grainy, jpeg, road


def plain(colour, size=SIZE):
    return Image.new("RGB", size, colour)


def streetlight_at_night():
    night = plain("black")
    ImageDraw.Draw(night).ellipse((270, 70, 330, 130), "#a08246")
    night = night.filter(ImageFilter.GaussianBlur(25))
    ImageDraw.Draw(night).ellipse((292, 94, 308, 106), "white")
    return night.filter(ImageFilter.GaussianBlur(2))


def thumb():
    return ImageOps.colorize(Image.radial_gradient("L").crop((0, 0, 100, 100)).resize(SIZE), "#ff8866", "#440000")


def shaken(image, dx, dy):
    exposures = [np.asarray(ImageChops.offset(image, step * dx, step * dy)) for step in range(31)]
    return Image.fromarray(np.mean(exposures, axis=0).astype(np.uint8))


def flaw(image):
    return prepare(jpeg(grainy(image, seed=0, strength=1.5))).flaw


HONEST = {
    "a road": lambda: road(0),
    "a lamp and nothing else": streetlight_at_night,
    "fresh asphalt": lambda: asphalt(0, grey=30),
    "fog": lambda: Image.blend(road(0), plain("#cccccc"), 0.8),
    "dusk": lambda: road(0).point(lambda level: level // 3),
    "a cheap lens": lambda: road(0).filter(ImageFilter.GaussianBlur(1.2)),
}
FLAWED = {
    "black": (lambda: plain("black"), Flaw.DARK),
    "in a pocket": (lambda: thumb().point(lambda level: level // 6), Flaw.DARK),
    "white": (lambda: plain("white"), Flaw.BLANK),
    "grey": (lambda: plain("grey"), Flaw.BLANK),
    "a few pixels": (lambda: road(0).resize((16, 12)), Flaw.BLANK),
    "a thumb": (thumb, Flaw.BLURRED),
    "out of focus": (lambda: road(0).filter(ImageFilter.GaussianBlur(6)), Flaw.BLURRED),
    "shaken sideways": (lambda: shaken(road(0), 1, 0), Flaw.BLURRED),
    "shaken aslant": (lambda: shaken(road(0), 1, 1), Flaw.BLURRED),
}


@pytest.mark.parametrize("scene", HONEST)
def test_an_honest_photo_has_no_flaw(scene):
    assert flaw(HONEST[scene]()) is None


def test_a_small_and_much_compressed_photo_has_no_flaw():
    assert prepare(jpeg(road(0).reduce(4), quality=30)).flaw is None


@pytest.mark.parametrize("scene", FLAWED)
def test_a_photo_that_shows_nothing_is_told_why(scene):
    draw, expected = FLAWED[scene]
    assert flaw(draw()) is expected
