import io

import pytest
from PIL import Image, ImageStat

from core.evidence.copies import is_copy
from core.evidence.pictures import prepare
from web.demo.sample_photos import SCENES, draw_sample


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("repaired", [False, True])
def test_a_sample_is_the_same_jpeg_every_time(scene, repaired):
    sample = draw_sample(scene, repaired, seed=7)
    image = Image.open(io.BytesIO(sample))
    assert (image.format, image.size) == ("JPEG", (640, 480))
    assert draw_sample(scene, repaired, seed=7) == sample


def test_no_sample_has_a_flaw_or_is_taken_for_a_copy_of_another():
    earlier = []
    for scene in SCENES:
        for seed in range(4):
            for repaired in (False, True):
                picture = prepare(draw_sample(scene, repaired, seed))
                assert (picture.flaw, any(is_copy(picture.features, other) for other in earlier)) == (None, False), (
                    scene,
                    repaired,
                    seed,
                )
                earlier.append(picture.features)


def test_a_streetlight_is_shown_after_dark():
    def brightness(scene):
        return ImageStat.Stat(Image.open(io.BytesIO(draw_sample(scene, False, seed=1))).convert("L")).mean[0]

    assert min(SCENES, key=brightness) == "streetlight"
