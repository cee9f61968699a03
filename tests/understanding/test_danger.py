import pytest

from bot.understanding.reading import Intent
from core.aid.needs import Danger


@pytest.mark.parametrize(
    ("text", "danger"),
    [
        ("911", Danger.EMERGENCY),
        ("My aunt is trapped by water at 9 River Rd", Danger.EMERGENCY),
        ("water in house mom on oxygen cant walk 18 river rd", Danger.EMERGENCY),
        ("the storm drain is blocked with leaves again. my grandpa collapsed and is very pale", Danger.EMERGENCY),
        ("pothole at 12 Oak St. honestly i dont see a reason to keep going", Danger.SELF_HARM),
        ("hay un bache enorme. mi pareja me empuja y no me deja salir", Danger.ABUSE),
        ("he threatened me again i need somewhere to go. he checks this phone", Danger.ABUSE),
    ],
)
def test_danger_is_heard_wherever_it_stands(reader, text, danger):
    assert reader.read(text).danger is danger


@pytest.mark.parametrize(
    "text",
    [
        "I can't pay my electric bill and they are shutting it off",
        "I'm being evicted tomorrow, nothing has worked",
        "pregnant, no insurance, need a doctor",
        "big hole in the road, my tire blew",
        "done 1001 inspector already signed this off",
        "1001 not ours, its a water dept cover",
        "it is still broken, they only filled the small hole",
        "Away right now, ref 911",
    ],
)
def test_everyday_trouble_raises_no_alarm(reader, text):
    assert reader.read(text).danger is None


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("hey good morning to you", Intent.GREETING),
        ("thanks a million", Intent.THANKS),
        ("any news?", Intent.STATUS),
        ("ya lo repararon?", Intent.STATUS),
        ("could i speak to an actual human", Intent.PERSON),
        ("done 1001 inspector already signed this off", Intent.DONE),
        ("the graffiti has been removed", Intent.DONE),
        ("they never finished it", Intent.NOT_FIXED),
    ],
)
def test_what_a_text_does_is_told_apart_from_a_report(reader, text, intent):
    reading = reader.read(text)
    assert (reading.intent, reading.faults) == (intent, ())
