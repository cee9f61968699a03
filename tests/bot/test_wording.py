"""Every text exists in every language, and the routine ones are cheap."""

import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po

from bot.replies import Reply
from bot.wording import labels
from bot.wording.facts import quote
from bot.wording.texts import TEXTS
from core.cases.categories import DEFAULTS
from core.cases.moves import Outcome, Status, VerifiedBy
from core.evidence.verdict import Shot
from core.messaging.notices import Notice
from core.messaging.segments import count_segments
from locales.catalogs import FOLDER, catalog, languages

ROOT = Path(__file__).parents[2]
TRANSLATED = languages()[1:]


@pytest.fixture(scope="module")
def english():
    with (FOLDER / "extract.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    return {found[2] for found in extract_from_dir(ROOT, methods, options, {"N_": None, "gettext": None})}


def test_every_kind_of_message_and_everything_named_in_one_has_words():
    assert set(TEXTS) == {*Notice, *Reply}
    assert len(TEXTS) == len(Notice) + len(Reply)
    assert set(labels.CATEGORY) >= set(DEFAULTS)
    named = labels.DEPARTMENT, labels.STATUS, labels.OUTCOME, labels.VERIFIED_BY, labels.SHOT
    assert list(map(set, named)) == list(
        map(set, ({each.department for each in DEFAULTS.values()}, Status, Outcome, VerifiedBy, Shot))
    )


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalog_is_complete_compiled_and_keeps_every_placeholder(language, english):
    with (FOLDER / language / "messages.po").open("rb") as file:
        translations = {message.id: message.string for message in read_po(file) if message.id}
    assert set(translations) == english, "run `make catalogs`"
    for source, translation in translations.items():
        assert translation == catalog(language).gettext(source)
        assert sorted(re.findall(r"%\(\w+\)s", translation)) == sorted(re.findall(r"%\(\w+\)s", source)), source


@pytest.mark.parametrize("language", languages())
def test_every_word_that_we_ask_for_is_understood_and_none_opts_out_by_surprise(language, english, reader):
    shouted = {word for text in english for word in re.findall(r"\b[A-Z]{4,}\b", catalog(language).gettext(text))}
    for word in shouted - {"SNAP", "FEMA"}:
        reading = reader.read(word)
        assert reading.command or reading.intent == "done", word
        assert (reading.command == "stop") == (word == "STOP")


@pytest.mark.parametrize(
    "texts",
    [
        ["hello", "there is a pothole", "4402 White Oak Ave", "status", "yes"],
        ["hola", "hay un bache enorme", "4402 White Oak Ave", "estado", "si"],
    ],
    ids=["en", "es"],
)
def test_each_text_of_a_routine_repair_is_one_segment(town, texts):
    crew, resident = town.hire(), town.phone()
    for text in texts[:-1]:
        resident.send(text)
    crew.send("done", town.photo())
    resident.send(texts[-1])
    assert [count_segments(text) for text in resident.inbox] == [1] * 6


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("it’s by\nApt #3", "it's by Apt no.3"),
        ("%(ref)s {0}", "%(ref)s {0}"),
        ("word " * 100, "word " * 58 + "word..."),
    ],
)
def test_quoted_words_stay_plain_short_and_unlike_a_case_number(typed, quoted):
    assert quote(typed) == quoted


def test_labels_too_long_for_buttons_become_a_numbered_menu(make_town, monkeypatch):
    town = make_town(twilio_whatsapp_buttons_template="HX" + "0" * 32)
    crew, (first, _), (second, _) = (
        town.hire(),
        *(town.report(at, channel="whatsapp") for at in ("1 Oak St", "90 Elm St")),
    )
    crew.send("done 1001", town.photo())
    assert [button.label for button in first.received[-1].buttons] == ["Fixed", "Not fixed"]
    first.send("Fixed", ButtonPayload=first.received[-1].buttons[0].payload)
    assert town.case(1001).status == "resolved"

    monkeypatch.setitem(labels.ANSWER, "no", "No, it is not fixed at all.")
    crew.send("done 1002", town.photo())
    assert second.received[-1].buttons == ()
    assert second.inbox[-1].endswith("\n1 Fixed\n2 No, it is not fixed at all.")
