import io

import pytest
from PIL import Image, ImageStat

from core.evidence.pictures import first_lookalike, prepare
from web.demo.sample_photos import SCENES, draw_sample


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("repaired", [False, True])
def test_a_sample_is_the_same_jpeg_every_time(scene, repaired):
    sample = draw_sample(scene, repaired, seed=7)
    image = Image.open(io.BytesIO(sample))
    assert (image.format, image.size) == ("JPEG", (640, 480))
    assert draw_sample(scene, repaired, seed=7) == sample


def test_no_sample_is_taken_for_a_copy_of_another():
    earlier = []
    for scene in SCENES:
        for seed in range(8):
            for repaired in (False, True):
                fingerprint = prepare(draw_sample(scene, repaired, seed)).fingerprint
                assert first_lookalike(fingerprint, earlier) is None, (scene, repaired, seed)
                earlier.append(fingerprint)


def test_a_streetlight_is_shown_after_dark():
    def brightness(scene):
        return ImageStat.Stat(Image.open(io.BytesIO(draw_sample(scene, False, seed=1))).convert("L")).mean[0]

    assert min(SCENES, key=brightness) == "streetlight"
