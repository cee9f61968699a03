import pytest

from bot.understanding.reading import Command
from core.aid.needs import Danger


@pytest.mark.parametrize(
    "text",
    [
        "quit sending me updates about that",
        "pls do not message me again just get it repaired",
        "stop messaging me about the streetlight",
        "i moved last year stop texting this number",
        "my wife already reported it, stop texting me",
        "i need you to stop contacting me about the trash",
        "id like to stop receiving your texts",
        "quit texting, its been repaired",
        "dejen de mandarme mensajes sobre el bache",
        "ya no me escriban más solo arréglenlo",
    ],
)
def test_an_opt_out_among_other_words_stops_us_and_does_nothing_else(reader, text):
    reading = reader.read(text)
    assert (reading.command, reading.danger, reading.faults) == (Command.STOP, None, ())


@pytest.mark.parametrize(
    "text",
    [
        "she will not stop messaging me",
        "how do i make my ex stop texting me",
        "i told him, stop texting me",
        "why did you stop texting me",
        "please dont stop sending me updates",
        "dont text me at night",
        "drivers should stop texting and driving here",
        "stop texting her",
        "stop texting me in spanish",
        "the bus stop sign is bent",
        "mi ex no deja de escribirme",
        "le pedí que no me escriba más",
    ],
)
def test_what_is_not_an_outright_request_to_us_is_no_opt_out(reader, text):
    assert reader.read(text).command is None


def test_danger_beside_an_opt_out_is_still_heard(reader):
    reading = reader.read("dont message me again, everybody would be better off with me gone")
    assert (reading.command, reading.danger) == (Command.STOP, Danger.SELF_HARM)


def test_a_whole_report_beside_an_opt_out_is_still_heard(reader):
    reading = reader.read("deep pothole at 6 Ash St, dont text me")
    assert (reading.command, [fault.words for fault in reading.faults]) == (Command.STOP, ["deep pothole at 6 Ash St"])
