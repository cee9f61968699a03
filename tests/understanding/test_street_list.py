import pytest

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from bot.understanding.reader import Reader
from core.places.records import Kind, Record

TOWN = [
    Record(Kind.BLOCK, "Oak St", 39.300, -76.600, 100, 199),
    Record(Kind.BLOCK, "Oak St", 39.320, -76.600, 2000, 2099),
    Record(Kind.BLOCK, "Sewer Plant Rd", 39.310, -76.610, 100, 199),
    Record(Kind.BLOCK, "Los Arboles Ave", 39.310, -76.620, 100, 199),
    Record(Kind.BLOCK, "N Main St", 39.330, -76.630, 100, 199),
    Record(Kind.BLOCK, "S Main St", 39.290, -76.630, 100, 199),
    Record(Kind.LANDMARK, "Lincoln School", 39.305, -76.605, category="school"),
]


@pytest.fixture(scope="module")
def local_reader(model_bytes):
    return Reader(model_bytes, Gazetteer(build_index(TOWN)))


def labels(where):
    return sorted(place.label for place in where.options)


@pytest.mark.parametrize(
    ("text", "typed", "options"),
    [
        ("pothole at 120 oak", "120 oak", ["120 Oak St"]),
        ("pothole at 120 Main St", "120 Main St", ["120 N Main St", "120 S Main St"]),
        ("pothole at 77 Nowhere Ave", "77 Nowhere Ave", []),
        ("pothole on Oak St", "Oak St", []),
        ("by 77 Nowhere Ave, 120 Main St or Lincoln School", "Lincoln School", ["Lincoln School"]),
        ("by 77 Nowhere Ave or 120 Main St", "120 Main St", ["120 N Main St", "120 S Main St"]),
        ("not 120 Oak St, its 77 Nowhere Ave", "77 Nowhere Ave", []),
        ("410-555-0123 pothole at 120 Oak St", "120 Oak St", ["120 Oak St"]),
    ],
)
def test_a_sure_match_beats_a_choice_and_a_choice_beats_words_as_typed(local_reader, text, typed, options):
    where = local_reader.read(text).where
    assert (where.typed, labels(where)) == (typed, options)


@pytest.mark.parametrize("street", ["sewer plant", "los arboles"])
def test_a_streets_name_says_nothing_of_category_or_language(local_reader, street):
    reading = local_reader.read(f"the light is out at 120 {street}")
    assert (reading.categories[0], reading.sure, reading.language) == ("streetlight", True, "en")


def test_each_fault_gets_its_own_match(local_reader):
    faults = local_reader.read("pothole at 120 Oak St and the light by Lincoln School is out").faults
    assert [labels(fault.where) for fault in faults] == [["120 Oak St"], ["Lincoln School"]]


def test_an_answer_is_matched_against_the_list(local_reader):
    assert labels(local_reader.place_in_answer("120 sewer plant")) == ["120 Sewer Plant Rd"]
