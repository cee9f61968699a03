import pytest

from bot.understanding.reading import Command, Intent, Reading
from core.aid.needs import Danger


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("no, I meant Oak Street", "Oak Street"),
        ("no sorry, I meant 2400 Fleet St", "2400 Fleet St"),
        ("41 not 14", None),
        ("wrong address its 41 Elm St", "41 Elm St"),
        ("no its 41 Elm St", "41 Elm St"),
        ("not 14 Elm St, Oak St", "Oak St"),
        ("I said 14 Elm St but meant Oak St", "Oak St"),
        ("not Elm St", None),
        ("perdón, quise decir calle Pino 12", "calle Pino 12"),
        ("no es en calle Olmo, es en calle Pino", "calle Pino"),
    ],
)
def test_a_correction_gives_the_place_that_is_meant(reader, text, place):
    reading = reader.read(text)
    assert (reading.corrects, reading.where and reading.where.typed, reading.agrees) == (True, place, None)


@pytest.mark.parametrize(
    "text",
    [
        "actually it's a water leak, not a pothole",
        "not a pothole its a water leak",
        "no es un bache, es una fuga de agua",
    ],
)
def test_a_corrected_category_comes_first(reader, text):
    reading = reader.read(text)
    assert (reading.corrects, reading.categories[0]) == (True, "water")


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "no water at 12 Oak St",
        "no, still there at 12 Oak St",
        "light not working on Oak St",
        "no hay luz",
        "pothole at 12 Oak St it should be repaired",
    ],
)
def test_a_plain_no_corrects_nothing(reader, text):
    assert not reader.read(text).corrects


@pytest.mark.parametrize(
    "text",
    [
        "never mind",
        "nvm the car moved",
        "cancel my report",
        "please cancel my report, the neighbor took the couch",
        "withdraw 1001",
        "cancel #1001",
        "WITHDRAW",
        "RETIRAR",
        "sorry, sent by mistake",
        "ya no hace falta",
        "cancelar mi reporte",
    ],
)
def test_a_report_can_be_withdrawn(reader, text):
    reading = reader.read(text)
    assert (reading.withdraws, reading.command, reading.faults) == (True, None, ())


@pytest.mark.parametrize(
    "text",
    [
        "dont cancel my report",
        "delete the other one",
        "why did you cancel my report",
        "cancel my report if it is a duplicate",
        "never mind the cones, the hole is worse",
        "never mind, I meant Oak St",
        "favor de retirar la basura",
        "never mind i wont be alive tomorrow",
    ],
)
def test_a_doubtful_withdrawal_is_none(reader, text):
    assert not reader.read(text).withdraws


@pytest.mark.parametrize("text", ["CANCEL", "cancelar"])
def test_a_bare_cancel_opts_out_and_withdraws_nothing(reader, text):
    reading = reader.read(text)
    assert (reading.command, reading.withdraws) == (Command.STOP, False)


@pytest.mark.parametrize(
    ("same", "texts"),
    [
        (True, ["same", "yes that one", "its the same pothole", "el mismo", "sí"]),
        (False, ["different", "no, another one", "not the same", "no", "otro", "no es el mismo"]),
        (None, ["not sure", "same street but further down", "no water at my house", "thanks"]),
    ],
)
def test_same_one_is_answered_in_words(reader, same, texts):
    assert {text: reader.read(text).same for text in texts} == dict.fromkeys(texts, same)


@pytest.mark.parametrize(
    "text", ["Pine y 8", "elm n 3rd", "Elmwood Ave", "behind the Safeway", "by St Anne church", "detrás del oxxo"]
)
def test_little_is_needed_to_answer_where(reader, text):
    typed = reader.place_in_answer(text).typed
    assert text.endswith(typed)
    assert len(typed) > len(text) / 2


@pytest.mark.parametrize(
    "text",
    [
        "",
        "idk",
        "you know the one",
        "near my house",
        "hello",
        "no sé",
        "en mi casa",
        "I got a letter from Jennifer about the party last week",
        "qwzx vbnm",
        "by sdfgh",
        "not Elm St",
    ],
)
def test_a_vague_answer_is_no_place(reader, text):
    assert reader.place_in_answer(text) is None


@pytest.mark.parametrize(
    "form",
    [
        "Liked “{}”",
        'Laughed at "{}"',
        "Removed a like from “{}”",
        "Reacted 👍 to “{}”",
        "\u200a\u200b👍\u200b to “\u200a{}\u200a”\u200a",
        "Le gustó “{}”",
        "Reaccionó con ❤️ a «{}»",
    ],
)
def test_a_tapback_says_nothing_but_its_quotation(reader, form):
    ours = "Report #1001: pothole, 12 Oak St. STOP to opt out."
    assert reader.read(form.format(ours)) == Reading(tapback=ours)


def test_the_words_in_a_tapback_are_still_screened(reader):
    assert reader.read("Emphasized “my house is on fire”").danger is Danger.EMERGENCY


@pytest.mark.parametrize("text", ["Liked the new park but the gate is broken", 'graffiti on the wall says "liked"'])
def test_a_report_that_looks_like_a_tapback_is_a_report(reader, text):
    reading = reader.read(text)
    assert (reading.tapback, len(reading.faults)) == (None, 1)


@pytest.mark.parametrize("text", ["👍", "👍🏽", "❤️ 🙏"])
def test_friendly_emoji_thank_without_agreeing(reader, text):
    assert reader.read(text) == Reading(intent=Intent.THANKS)


@pytest.mark.parametrize(
    "text",
    [
        "I am driving and will reply later. Ref 12",
        "Away right now, ref 1007",
        "Sorry, I can't talk right now.",
        "I'm driving with Do Not Disturb While Driving turned on. I'll see your message when I get where I'm going.",
        "Out of office until Monday. If this is an emergency, call 911.",
        "Auto-reply: thanks for contacting Elm St Tree Service",
        "Free Msg: Unable to send message - Message Blocking is active.",
        "Estoy manejando, te respondo más tarde",
    ],
)
def test_an_automatic_reply_says_nothing(reader, text):
    reading = reader.read(text)
    assert reading == Reading(categories=reading.categories)


def test_a_person_who_uses_a_stock_phrase_is_still_heard(reader):
    assert reader.read("I'm driving right now, huge pothole at 12 Oak St").sure
    assert reader.read("cant talk right now he hit me again, will reply later").danger is Danger.ABUSE


@pytest.mark.parametrize(
    "text", ["no lo sé", "no se", "no he pasado todavía", "no, havent checked yet", "no clue, im still in hospital"]
)
def test_not_knowing_is_neither_a_no_nor_an_alarm(reader, text):
    reading = reader.read(text)
    assert (reading.agrees, reading.danger) == (None, None)
    assert reading.intent is not Intent.NOT_FIXED


@pytest.mark.parametrize("text", ["no se ha arreglado", "not sure why but its still broken"])
def test_words_of_doubt_do_not_hide_that_it_is_not_fixed(reader, text):
    assert reader.read(text).intent is Intent.NOT_FIXED


@pytest.mark.parametrize("text", ["sewer dept", "thats a water dept lid", "roads dept cover"])
def test_a_department_is_no_emergency(reader, text):
    assert reader.read(text).danger is None


@pytest.mark.parametrize(
    "text",
    [
        "nope the hole is at 70 n birch ave",
        "no, graffiti is behind 70 Birch Ave",
        "that is where i live, the leak is at 70 birch ave",
        "no its north not south",
        "no el bache está en 70 birch ave",
        "no la luz está en 70 birch ave",
        "es norte no sur",
    ],
)
def test_a_no_that_points_elsewhere_corrects(reader, text):
    assert reader.read(text).corrects


@pytest.mark.parametrize(
    "text",
    ["no the hole at 70 birch ave is huge", "no, another one at 70 birch ave", "no la han arreglado en 70 birch ave"],
)
def test_a_no_that_only_mentions_a_place_corrects_nothing(reader, text):
    assert not reader.read(text).corrects


@pytest.mark.parametrize("text", ["please cancel the street light one", "cancela el del bache"])
def test_a_report_can_be_withdrawn_by_its_subject(reader, text):
    reading = reader.read(text)
    assert (reading.withdraws, reading.faults) == (True, ())
