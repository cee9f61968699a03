import numpy as np
import pytest
from PIL import Image, ImageOps

from core.evidence.copies import COPY_DISTANCE, is_copy, near, variants
from core.evidence.pictures import prepare
from tests.photos import (
    SIZE,
    asphalt,
    from_a_step_aside,
    grainy,
    jpeg,
    painted_over,
    patched,
    recoloured,
    road,
    screenshot,
    with_banner,
)

EDITS = {
    "halved": lambda image: image.reduce(2),
    "enlarged": lambda image: image.resize((2000, 1500)),
    "stretched": lambda image: image.resize((500, 500)),
    "mirrored and stretched": lambda image: ImageOps.mirror(image).rotate(90, expand=True).resize(SIZE),
    "cropped to half": lambda image: image.crop((180, 140, 640, 480)),
    "mirrored": ImageOps.mirror,
    "on its side": lambda image: image.rotate(90, expand=True),
    "tilted": lambda image: image.rotate(33, Image.Resampling.BICUBIC, expand=True),
    "framed": lambda image: ImageOps.expand(image, (20, 90), "black"),
    "in a screenshot": screenshot,
    "recoloured": recoloured,
    "painted over": painted_over,
    "patched": patched,
    "stamped": with_banner,
    "all at once": lambda image: screenshot(ImageOps.crop(ImageOps.mirror(recoloured(painted_over(image))), 50)),
}


def first_copied(photo, others):
    return next((index for index, other in enumerate(others) if is_copy(photo, other)), None)


def nearest(fingerprints, among):
    return next(iter(near(fingerprints, among)), None)


def features(image, quality=75):
    return prepare(jpeg(image, quality)).features


def known(*fingerprints):
    return np.array(fingerprints, np.int64)


@pytest.fixture(scope="module")
def roads():
    return [features(road(seed), quality=90) for seed in range(6)]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_is_traced_to_its_original(roads, edit):
    assert first_copied(features(EDITS[edit](road(4)), quality=60), roads) == 4


def test_the_original_of_an_earlier_crop_is_a_copy_too(roads):
    assert first_copied(roads[0], [features(EDITS["cropped to half"](road(0)))]) == 0


def test_grain_alone_tells_one_stretch_of_asphalt_from_another():
    stretches = [features(asphalt(seed)) for seed in range(3)]
    assert first_copied(features(ImageOps.crop(asphalt(2), 60)), stretches) == 2


def test_the_first_of_several_originals_is_named(roads):
    assert first_copied(roads[1], [roads[0], roads[1], roads[1]]) == 1
    assert first_copied(roads[1], []) is None


def test_roads_with_the_same_markings_are_not_copies(roads):
    assert [first_copied(photo, roads[:index]) for index, photo in enumerate(roads)] == [None] * len(roads)


@pytest.mark.parametrize("seed", range(3))
def test_the_same_spot_from_a_step_aside_is_not_a_copy(roads, seed):
    assert first_copied(features(painted_over(from_a_step_aside(road(seed)))), roads) is None


@pytest.mark.parametrize(
    ("surround", "scene"),
    [(screenshot, road), (with_banner, road), (with_banner, lambda seed: grainy(Image.new("RGB", SIZE), seed, 0.3))],
    ids=["a phone's interface", "a banner", "a banner at night"],
)
def test_what_an_app_puts_around_two_photos_does_not_make_them_copies(surround, scene):
    assert not is_copy(features(surround(scene(1))), features(surround(scene(2))))


@pytest.mark.parametrize("size", [(1, 1), (2, 1600), (1600, 40), SIZE])
def test_a_picture_with_nothing_in_it_is_a_copy_of_nothing(roads, size):
    blank = features(Image.new("RGB", size, "grey"))
    assert first_copied(blank, [blank, *roads]) is None
    assert first_copied(roads[0], [blank]) is None


def test_the_variants_begin_with_the_photos_own_fingerprint():
    picture = prepare(jpeg(road(0)))
    assert variants(picture.features)[0] == picture.fingerprint
    assert len(set(variants(picture.features))) == 8


@pytest.mark.parametrize("turn", Image.Transpose, ids=lambda turn: turn.name)
def test_a_turned_copy_is_found_by_fingerprint_and_confirmed(roads, turn):
    copy = features(road(3).transpose(turn).reduce(2))
    assert nearest(variants(copy), known(*(variants(each)[0] for each in roads))) == 3
    assert is_copy(copy, roads[3])


def test_roads_with_the_same_markings_have_distant_fingerprints(roads):
    assert nearest(variants(roads[0]), known(*(variants(each)[0] for each in roads[1:]))) is None


def test_the_nearest_fingerprint_wins_and_the_sign_is_one_bit():
    at_the_limit = 2**COPY_DISTANCE - 1
    assert nearest([0], known()) is None
    assert nearest([0], known(-1, at_the_limit * 2 + 1)) is None
    assert nearest([0], known(-1, at_the_limit)) == 1
    assert nearest([0], known(at_the_limit, -(2**63), 0b11)) == 1
    assert nearest([0, -1], known(0b11, -2)) == 1


def test_features_stay_small_for_a_picture_that_is_all_corners():
    board = Image.fromarray((np.indices((60, 80)).sum(axis=0) % 2 * 255).astype(np.uint8))
    assert len(features(board.resize(SIZE, Image.Resampling.NEAREST))) < 100_000


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda packed: b"\x02" + packed[1:], lambda packed: packed[:500]],
    ids=["empty", "another format", "cut short"],
)
def test_damaged_features_are_refused(roads, damage):
    with pytest.raises(ValueError, match=r"format|smaller"):
        first_copied(roads[0], [damage(roads[0])])
