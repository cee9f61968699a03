import pytest

from core.aid.needs import Need


def crew_sees(reading):
    return [fault.words for fault in reading.faults]


@pytest.mark.parametrize(
    ("text", "fault", "need"),
    [
        ("{} cant afford groceries this week", "graffiti at 7 birch st", Need.FOOD),
        ("{} behind on my rent", "the streetlight at 7 birch st is out", Need.HOUSING),
        ("{} my name is Al Roe call me 410 555 0100 im being evicted", "pothole at 7 birch st", Need.HOUSING),
        ("i cant pay my rent {}", "pothole at 7 birch st", Need.HOUSING),
        ("{} no tenemos comida", "basura tirada en 7 birch st", Need.FOOD),
        ("no puedo pagar la renta {}", "bache en 7 birch st", Need.HOUSING),
    ],
)
def test_a_fault_that_runs_into_a_need_is_found_apart_from_it(reader, text, fault, need):
    reading = reader.read(text.format(fault))
    assert crew_sees(reading) == [fault]
    assert need in reading.needs


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("we live at 15 cedar st but {}", "the graffiti is at 640 birch ave"),
        ("my address is 15 cedar st {}", "the pothole is at 640 birch ave"),
        ("this is tamika from 15 cedar st. {}", "streetlight out at 640 birch ave"),
        ("{} i live on Cedar St", "pothole at 640 birch ave"),
        ("vivimos en 15 cedar st pero {}", "la basura está en 640 birch ave"),
        ("soy Marta de 15 cedar st, {}", "hay un bache en 640 birch ave"),
    ],
)
def test_a_home_address_yields_to_another_place_and_is_kept_from_crews(reader, text, fault):
    reading = reader.read(text.format(fault))
    assert (crew_sees(reading), reading.where.typed) == ([fault], "640 birch ave")


@pytest.mark.parametrize(
    "text",
    [
        "i live at 15 cedar st and the streetlight is out",
        "loud music from 15 cedar st, i live at 640 birch ave",
        "vivo en 15 cedar st y hay un bache",
    ],
)
def test_the_only_place_that_can_be_the_faults_is_used(reader, text):
    assert reader.read(text).faults[0].where.typed == "15 cedar st"


def test_a_home_address_yields_in_an_answer_too(reader):
    assert reader.place_in_answer("i live at 15 cedar st, its at 640 birch ave").typed == "640 birch ave"


@pytest.mark.parametrize(
    "detail",
    [
        "i live by myself",
        "we are out of town until the 9th",
        "nobody is home during the day",
        "spare key is in the planter",
        "gate code 2280",
        "im 78",
        "my mother is 91 and bedridden",
        "this is Dolores",
        "vivo sola",
        "tengo 82 años",
        "estamos de viaje hasta el lunes",
        "la llave está debajo del tapete",
        "el código de la puerta es 2280",
    ],
)
@pytest.mark.parametrize("between", [" ", ", "])
def test_what_would_expose_the_sender_is_kept_from_crews(reader, between, detail):
    fault = "streetlight out at 7 birch st"
    assert crew_sees(reader.read(fault + between + detail)) == [fault]


@pytest.mark.parametrize(
    "text",
    [
        "pothole at 40 Key Hwy, this is dangerous",
        "im noticing graffiti on the wall",
        "dumped tires at 7 birch st, im 20 feet from them",
    ],
)
def test_what_only_resembles_a_private_detail_reaches_the_crew(reader, text):
    assert crew_sees(reader.read(text)) == [text]


def test_a_fault_with_no_place_is_freed_from_the_detail_before_it(reader):
    assert crew_sees(reader.read("i live by myself the streetlight is out")) == ["the streetlight is out"]
