"""One spelling for each phone number, so that a person is recognised on every channel."""

import re
import unicodedata

import phonenumbers
from phonenumbers import NumberParseException, PhoneNumber, PhoneNumberFormat, PhoneNumberType, ValidationResult

_E164 = re.compile(r"\+[0-9]{7,15}")
_PUNCTUATION = str.maketrans("", "", " ().-")

# By calling code: a mobile's other spelling, and how to turn it into ours.
_TWIN_FORMS = {
    # WhatsApp keeps older Brazilian mobiles without their ninth digit. Landlines start with 2 to 5.
    "+55": (re.compile(r"\+55([1-9]{2})([6-9][0-9]{7})"), r"+55\g<1>9\2"),
    # Mexico retired the 1 before mobiles in 2019, but WhatsApp ids still carry it.
    "+52": (re.compile(r"\+521([0-9]{10})"), r"+52\1"),
    # Without its 9 an Argentine mobile looks like a landline, so the 9 cannot be added safely. SMS needs none.
    "+54": (re.compile(r"\+549([0-9]{10})"), r"+54\1"),
}

_SCIENTIFIC = re.compile(r"\+?\d(?:[.,]\d+)?E\+?\d+", re.IGNORECASE)
_FORMATTED_AS_AMOUNT = re.compile(r"(\+?\d{7,}|\d{1,3}(?:,\d{3}){2,})(?:[.,]00?)?")
_EXTENSION = re.compile(r"\d[\s,;(]*(?:x|ext|extension|#)[\s.:=]*\d", re.IGNORECASE)
_DIGITS_AND_PUNCTUATION = re.compile(r"\(?\+?[\d\s()./\-\u2010-\u2015\u2212]+")
_SEVERAL = "has too many digits; give one number only"


def canonical(number: str) -> str:
    """A provider's "+..." number in E.164. Short codes and sender names come back unchanged."""
    compact = number.translate(_PUNCTUATION)
    if not _E164.fullmatch(compact):
        return number
    if twin := _TWIN_FORMS.get(compact[:3]):
        pattern, ours = twin
        if match := pattern.fullmatch(compact):
            return match.expand(ours)
    return compact


def parse_phone(typed: str, country: str) -> str:
    """The canonical form of a number typed, or saved by a spreadsheet, in `country` ("US").

    Raises ValueError rather than guess, since a wrong guess texts a stranger.
    """
    text = _unwrapped(typed)
    if not text:
        raise ValueError("the phone number is empty")
    try:
        _check_spelling(text)
        return _read(text, country.upper())
    except ValueError as fault:
        raise ValueError(f"{text[:40]!r} {fault}") from None


def _unwrapped(typed: str) -> str:
    """Without what spreadsheets and address books put around a number."""
    if not typed.isascii():
        typed = "".join(char for char in unicodedata.normalize("NFKC", typed) if unicodedata.category(char) != "Cf")
    text = typed.strip().lstrip("=").strip("'\"‘’ ").removeprefix("tel:")
    amount = _FORMATTED_AS_AMOUNT.fullmatch(text)
    return amount[1].replace(",", "") if amount else text


def _check_spelling(text: str) -> None:
    """The library is too forgiving: it dials letters as keypad digits and drops what trails a number."""
    if _DIGITS_AND_PUNCTUATION.fullmatch(text):
        return
    if _SCIENTIFIC.fullmatch(text):
        raise ValueError("lost digits in a spreadsheet; format the column as text and type the number again")
    if _EXTENSION.search(text):
        raise ValueError("has an extension, which a text cannot reach")
    if sum(char.isdecimal() for char in text) > 15:
        raise ValueError(_SEVERAL)
    raise ValueError("is not a phone number")


def _read(text: str, country: str) -> str:
    try:
        return _parse(text, country)
    except ValueError:
        if not text.startswith("00"):
            raise
        # People write 00 for "+" even where the way to dial abroad is 011.
        return _parse("+" + text[2:], country)


def _parse(text: str, country: str) -> str:
    try:
        number = phonenumbers.parse(text, country)
    except NumberParseException as error:
        too_long = error.error_type == NumberParseException.TOO_LONG
        raise ValueError(_SEVERAL if too_long else "is not a phone number") from None
    as_typed = phonenumbers.format_number(number, PhoneNumberFormat.E164)
    folded = canonical(as_typed)
    _check_possible(number if folded == as_typed else phonenumbers.parse(folded))
    return folded


def _check_possible(number: PhoneNumber) -> None:
    """Any number as long as a mobile's will do: ranges open faster than the library learns them."""
    length = phonenumbers.is_possible_number_for_type_with_reason(number, PhoneNumberType.MOBILE)
    if length == ValidationResult.IS_POSSIBLE:
        if number.country_code == 1 and phonenumbers.national_significant_number(number)[0] in "01":
            raise ValueError("has an area code that starts with 0 or 1; is a digit missing?")
    elif not phonenumbers.is_valid_number(number):
        if length == ValidationResult.IS_POSSIBLE_LOCAL_ONLY:
            raise ValueError("has no area code")
        if length == ValidationResult.TOO_LONG:
            raise ValueError(f"{_SEVERAL}, with + and its country code if it is foreign")
        raise ValueError("has too few digits")
