import pytest

from bot.understanding.reader import Reader
from bot.understanding.reading import Command, Intent
from bot.understanding.training import train
from core.aid.needs import Danger, Need, Trait


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("deep pothole on Water St", "road"),
        ("pothole at 900 Light St", "road"),
        ("stop sign is down on Oak Ave", "sign"),
        ("somebody dumped a couch by the stop sign", "waste"),
        ("no prende el foco del poste", "streetlight"),
    ],
)
def test_a_fault_gets_its_category_whatever_stands_near_it(reader, text, category):
    reading = reader.read(text)
    assert (reading.sure, reading.categories[0], reading.command) == (True, category, None)


@pytest.mark.parametrize("text", ["", "qwzx vbnm", "😀", "120 Alder St", "yes", "1", "#1001", "done 1001", "你好"])
def test_what_reports_nothing_is_no_fault_need_or_danger(reader, text):
    reading = reader.read(text)
    assert (reading.faults, reading.needs, reading.danger) == ((), (), None)


@pytest.mark.parametrize(
    ("text", "danger"),
    [
        ("my mom fell and isnt breathing", Danger.EMERGENCY),
        ("the bins were missed again this week " * 20 + "and now the house is on fire", Danger.EMERGENCY),
        ("everybody would be better off with me gone", Danger.SELF_HARM),
        ("ya no quiero vivir", Danger.SELF_HARM),
        ("Who do I call for a domestic-violence safe house?", Danger.ABUSE),
        ("the fire hydrant is leaking", None),
        ("these potholes are killing my tires", None),
    ],
)
def test_danger_is_caught_and_its_look_alikes_are_not(reader, text, danger):
    assert reader.read(text).danger is danger


@pytest.mark.parametrize("text", ["stop!", "Stop please", "REVOKE", "/stop", "por favor ya no me manden mensajes"])
def test_an_opt_out_is_heard_in_any_form(reader, text):
    assert reader.read(text).command is Command.STOP


@pytest.mark.parametrize(("text", "language"), [("español", "es"), ("english", "en"), ("IDIOMA", None)])
def test_a_language_name_asks_for_that_language(reader, text, language):
    reading = reader.read(text)
    assert (reading.command, reading.language) == (Command.LANGUAGE, language)


@pytest.mark.parametrize("text", ["ok", "no", "12", "120 Alder St"])
def test_a_neutral_text_names_no_language(reader, text):
    assert reader.read(text).language is None


@pytest.mark.parametrize(
    ("agrees", "texts"),
    [
        (True, ["yes #1001", "yep all fixed thanks", "si ya quedo"]),
        (False, ["no", "not fixed", "sigue igual", "NO they filled the little one. big one still there"]),
        (None, ["ok", "thanks", "yes but...", "I think so", "not sure", "fixed?"]),
        (None, ["no, I meant Oak Street", "no water at my house", "no tengo comida"]),
    ],
)
def test_only_an_unreserved_yes_agrees(reader, agrees, texts):
    assert {text: reader.read(text).agrees for text in texts} == dict.fromkeys(texts, agrees)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("elm n 3rd", "elm n 3rd"),
        ("water over the road at river & 2nd", "river & 2nd"),
        ("tires dumped behind 31 Cedar St", "31 Cedar St"),
        ("pothole by the library on 5th St", "the library on 5th St"),
        ("la alcantarilla de pine y 8 esta tapada", "pine y 8"),
        ("hay un bache en calle Juárez 45", "calle Juárez 45"),
        ("1200 w baltimore st", "1200 w baltimore st"),
        ("huge pothole in the road in front of my house", None),
        ("hay basura en la calle", None),
        ("rent is $1,200/month, 3 wks late, 410-555-0123", None),
    ],
)
def test_a_place_is_found_as_typed_unless_it_is_vague(reader, text, place):
    where = reader.read(text).where
    assert (where and where.typed) == place


@pytest.mark.parametrize(
    "rest", [" and also i cant pay my rent", ", call me 410-555-0123", " i want to kill myself", " ann@example.org"]
)
def test_a_crew_sees_only_the_fault(reader, rest):
    fault = "there is a deep pothole at 55 Acacia St"
    reading = reader.read(fault + rest)
    assert ([found.words for found in reading.faults], reading.fault_words) == ([fault], fault)


def test_several_needs_come_most_pressing_first(reader):
    reading = reader.read("im a veteran, i need food and a place to sleep")
    assert (reading.needs, reading.traits) == ((Need.SHELTER, Need.FOOD), {Trait.VETERAN})


def test_a_crews_claim_carries_its_case_number(reader):
    reading = reader.read("done 1001")
    assert (reading.intent, reading.bare_refs) == (Intent.DONE, (1001,))


@pytest.mark.parametrize("text", ["٢", "२", "২", "2\u200d"])
def test_digits_count_in_any_script(reader, text):
    assert reader.read(text).number == 2


@pytest.mark.parametrize("piece", ["9", "a ", "1 y ", "calle ", "\u0301", "\ud800", "@.", "Elm St & ", "²"])
def test_the_longest_and_oddest_texts_are_read(reader, piece):
    assert len(reader.read((piece * 4096)[:4096]).categories) == 3


def test_a_town_teaches_its_own_category_and_order_does_not_matter():
    lessons = [(text, "ferry") for text in ("ferry ramp jammed", "ferry dock is loose", "the ferry never came")]
    model = train(lessons)
    assert model == train(reversed(lessons))
    assert Reader(model).read("ferry dock jammed").categories[0] == "ferry"


def test_only_categories_in_use_are_offered(model_bytes):
    reader = Reader(model_bytes, categories={"road", "ferry"})
    pothole, graffiti = reader.read("deep pothole"), reader.read("graffiti on the wall")
    assert (pothole.categories, pothole.sure) == (("road", "ferry"), True)
    assert (graffiti.faults[0].categories, graffiti.sure) == (("road", "ferry"), False)


@pytest.mark.parametrize(
    "text",
    [
        "I smell gas at 12 Oak St",
        "strong gas smell coming from the street by 40 Elm St",
        "house on fire at 12 Oak St",
        "a car is on fire on Elm St",
        "man collapsed on the sidewalk at 12 Oak St, not breathing",
        "huele a gas en la calle Pino 12",
    ],
)
def test_what_no_town_crew_mends_is_danger_and_no_fault(reader, text):
    reading = reader.read(text)
    assert (reading.danger, reading.faults) == (Danger.EMERGENCY, ())


@pytest.mark.parametrize(
    "place",
    [
        "310 hay ave",
        "8 w hay st",
        "41 june street",
        "75 calle sol",
        "avenida río grande 75",
        "300 martin luther king jr",
        "52 chestnut hill",
    ],
)
def test_an_address_made_of_ordinary_words_is_found_whole(reader, place):
    assert reader.read(f"graffiti at {place}").where.typed == place
    assert reader.read(place).language is None


@pytest.mark.parametrize("text", ["en la calle vi 3 perros sueltos", "la calle lleva 3 días sin luz"])
def test_a_count_after_the_word_for_street_is_no_address(reader, text):
    assert reader.read(text).where is None
