import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.messaging.splitting import split_text, utf16_length

UNBREAKABLE = [
    "800-799-7233",
    "(410) 555-0111",
    "+1 (410) 555 0111",
    "+44 20 7946 0123",
    "410.555.0111",
    "٤١٠ ٥٥٥ ٠١١١",
    "#1001",
    "🚧",
    "e\u0301\u0323",
    "👩🏽\u200d🔧",
    "🇭🇹",
    "क्षि",
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def bodies(parts):
    labels = [f"({index}/{len(parts)}) " for index in range(1, len(parts) + 1)]
    if len(parts) == 1:
        return [parts[0].removeprefix(labels[0])]
    assert all(map(str.startswith, parts, labels))
    return list(map(str.removeprefix, parts, labels))


def test_length_is_counted_in_utf16_units():
    assert [utf16_length(text) for text in ("", "abc", "é", "🚧", "\ud83d")] == [0, 3, 1, 2, 1]


def test_a_text_that_fits_is_untouched():
    assert split_text(" Fixed 🚧\n", 10) == [" Fixed 🚧\n"]


def test_a_text_that_is_long_only_by_its_padding_is_not_numbered():
    assert split_text("Fixed" + " " * 50, 10) == ["Fixed"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Food is at the hall\nGo now. Bring a bag and a card", "Food is at the hall"),
        ("Food is at the hall. Go there now with a bag", "Food is at the hall."),
        ("Food is at the hall on Mill Lane until six", "Food is at the hall on Mill"),
        ("Hi.\nFood is at the hall on Mill Lane until six", "Hi.\nFood is at the hall on"),
        ("For a bed tonight call (410) 555 0111 now", "For a bed tonight call"),
        ("道路已经修好了" * 3 + "。" + "谢谢" * 10, "道路已经修好了" * 3 + "。"),
    ],
    ids=["line", "sentence", "word", "no half-empty part", "before a number", "no spaces"],
)
def test_the_cut_falls_at_the_best_boundary(text, first):
    assert split_text(text, 36)[0] == f"(1/2) {first}"


@pytest.mark.parametrize("unit", UNBREAKABLE)
@pytest.mark.parametrize("gap", ["", " "])
def test_no_limit_cuts_a_number_or_a_character(unit, gap):
    text = f"x{gap}{unit}{gap}" * 20
    for limit in range(26, 60):
        assert sum(part.count(unit) for part in split_text(text, limit)) == 20


def test_figures_too_long_for_any_part_are_cut_at_a_space():
    assert bodies(split_text("4105550111 " * 4, 30)) == ["4105550111 4105550111"] * 2


def test_labels_widen_as_the_parts_multiply():
    parts = split_text("x" * 20_000, 30)
    assert parts[-1].startswith("(1112/1112) ")
    assert max(map(len, parts)) == 30


def test_a_limit_too_small_for_the_label_is_an_error():
    with pytest.raises(ValueError, match="no room"):
        split_text("a long enough text", 7)


@seeded
@given(st.text(min_size=20, max_size=300), st.integers(14, 80))
def test_any_text_fits_and_loses_only_white_space(text, limit):
    parts = split_text(text, limit)
    assert all(utf16_length(part) <= limit for part in parts)
    assert "".join("".join(bodies(parts)).split()) == "".join(text.split())


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(UNBREAKABLE), st.sampled_from([", ", ". ", "\n", " or ", "或"])), min_size=8),
    st.integers(30, 80),
)
def test_numbers_and_characters_survive_in_any_company(pieces, limit):
    text = "".join(unit + gap for unit, gap in pieces)
    parts = split_text(text, limit)
    for unit in UNBREAKABLE:
        assert sum(part.count(unit) for part in parts) == text.count(unit)
