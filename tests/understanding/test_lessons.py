"""What a town's history and its staff's corrections can teach, and what they cannot."""

from itertools import product
from string import ascii_lowercase

import pytest

from bot.understanding import training
from bot.understanding.examples import shipped_examples
from bot.understanding.model import Model
from bot.understanding.reader import Reader
from bot.understanding.training import train

GERMAN_FAULTS = {
    "road": ("Tiefes Schlagloch", "Fahrbahn aufgerissen", "Schlaglöcher in der Fahrbahn", "Fahrbahnbelag abgesackt"),
    "streetlight": ("Laterne defekt", "Straßenlaterne flackert", "Beleuchtung ausgefallen", "Laterne bleibt dunkel"),
    "waste": ("Sperrmüll abgestellt", "Wilder Müll", "Müllsäcke liegen herum", "Mülleimer quillt über"),
    "tree": ("Ast abgebrochen", "Baum umgestürzt", "Äste hängen tief", "Baum ist morsch"),
}
GERMAN_REMARKS = ("", "vor unserem Haus", "seit zwei Wochen", "an der Haltestelle", "bitte kümmern", "neben der Schule")
GERMAN_HISTORY = [
    (f"{fault} {remark}", category)
    for category, faults in GERMAN_FAULTS.items()
    for fault, remark in product(faults, GERMAN_REMARKS)
]
BIKE_SHARE = [
    (text, "bike_share")
    for text in (
        "bike share dock is broken",
        "the dock wont release a bike",
        "bike share kiosk screen is dead",
        "rental bike has no brakes",
    )
]
CORRECTIONS = [("broken glass all over the bike lane", "road"), ("hydrant leaking", "drainage")]
# Histories hold such rows, filed under whatever category the call-taker chose.
MISFILED = [
    (f"{trouble} {remark}", "noise")
    for trouble in ("my neighbor collapsed and wont wake up", "we have no food for the kids", "he says he will hurt me")
    for remark in ("", "again", "tonight", "please come", "next door")
]


@pytest.fixture(scope="module")
def untaught() -> Reader:
    return Reader(train())


@pytest.fixture(scope="module")
def taught() -> Reader:
    return Reader(train([*GERMAN_HISTORY, *BIKE_SHARE, *CORRECTIONS, *MISFILED]))


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Vor der Schule ist ein Schlagloch in der Fahrbahn", "road"),
        ("Die Laterne flackert seit Tagen", "streetlight"),
        ("Jemand hat Sperrmüll und Müllsäcke abgestellt", "waste"),
        ("Ein Ast vom Baum ist abgebrochen", "tree"),
    ],
)
def test_history_teaches_a_language_that_has_no_examples(taught, text, category):
    reading = taught.read(text)
    assert (reading.categories[0], reading.sure) == (category, True)


@pytest.mark.parametrize("text", ["bike share dock not working", "cant get a bike out of the dock"])
def test_a_handful_of_lessons_teach_a_new_category(taught, text):
    assert taught.read(text).categories[0] == "bike_share"


@pytest.mark.parametrize(
    ("text", "category"),
    [*CORRECTIONS, ("there is broken glass all over the bike lane again", "road")],
)
def test_one_correction_changes_that_text_and_ones_very_like_it(untaught, taught, text, category):
    assert untaught.read(text).categories[0] != category
    assert taught.read(text).categories[0] == category


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("broken bottles and trash in the alley", "waste"),
        ("water main leaking", "water"),
        ("pothole in the bike lane", "road"),
        ("sewage coming out of the manhole", "sewer"),
        ("el semáforo no funciona", "traffic_signal"),
    ],
)
def test_lessons_leave_other_faults_alone(taught, text, category):
    reading = taught.read(text)
    assert (reading.categories[0], reading.sure) == (category, True)


def test_lessons_never_change_danger_needs_or_language(untaught, taught):
    texts = [example.text for example in shipped_examples()][::20] + [text for text, _ in MISFILED]
    before, after = (
        [(reading.danger, reading.needs, reading.language) for reading in map(reader.read, texts)]
        for reader in (untaught, taught)
    )
    assert after == before


def test_a_lesson_with_no_words_teaches_nothing():
    assert train([("", "ferry"), ("?!", "road")]) == train()


def test_a_long_history_cannot_swell_the_model(monkeypatch):
    monkeypatch.setattr(training, "_MOST_TAUGHT_FEATURES", 500)
    oddities = ["".join(letters) for letters in product("qxz", ascii_lowercase, "jkv", "wy")]
    stored = train([*GERMAN_HISTORY, *((f"pothole {oddity}", "road") for oddity in oddities)])
    assert len(Model.from_bytes(stored).features) == len(Model.from_bytes(train()).features) + 500
    assert Reader(stored).read("Laterne defekt").categories[0] == "streetlight"
