import gsm0338
import pytest

from core.messaging.segments import count_segments


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        pytest.param("", 1, id="empty"),
        pytest.param("a" * 160, 1, id="full"),
        pytest.param("a" * 161, 2, id="one over"),
        pytest.param("a" * 306, 2, id="two full parts"),
        pytest.param("a" * 307, 3, id="one over two parts"),
        pytest.param("a" * 159 + "€", 2, id="euro takes two places"),
        pytest.param("a" * 100 + "é", 1, id="accent inside GSM-7"),
        pytest.param("a" * 100 + "á", 2, id="accent outside GSM-7"),
        pytest.param("a" * 100 + "’", 2, id="curly quote"),
        pytest.param("a" * 68 + "🚧", 1, id="emoji fits"),
        pytest.param("a" * 69 + "🚧", 2, id="emoji takes two places"),
        pytest.param("[" * 153, 3, id="an escape never straddles"),
        pytest.param("🚧" * 67, 3, id="a surrogate pair never straddles"),
    ],
)
def test_a_text_is_counted_as_the_carrier_bills_it(text, segments):
    assert count_segments(text) == segments


def test_the_alphabet_agrees_with_an_independent_codec():
    codec = gsm0338.Codec()
    segments_for_140 = {0: 3, 1: 1, 2: 2}  # by the places that a character takes; 0 is outside GSM-7
    for char in map(chr, range(0x2100)):
        if char != "\x1b":  # the escape itself is no character
            places = len(codec.encode(char, "ignore")[0])
            assert count_segments(char * 140) == segments_for_140[places], repr(char)
