"""The number to call first."""

from core.aid.needs import Danger

# Where a country has no general number, the ambulance's comes first, then the police's.
EMERGENCY_NUMBERS = {
    **dict.fromkeys(["AR", "CA", "MX", "PH", "US"], "911"),
    **dict.fromkeys(["DE", "ES", "FR", "IE", "IN", "IT", "ZA"], "112"),
    **dict.fromkeys(["BD", "GB", "KE"], "999"),
    "AU": "000",
    "BR": "192 / 190",
    "CL": "131 / 133",
    "CN": "120 / 110",
    "CO": "123",
    "EG": "123 / 122",
    "JP": "119 / 110",
    "KR": "119 / 112",
    "NZ": "111",
    "UA": "103 / 102",
    "VN": "115 / 113",
}

_CRISIS_LINES = {("US", Danger.SELF_HARM): "988", ("US", Danger.ABUSE): "800-799-7233"}


def crisis_line(country: str, danger: Danger) -> str | None:
    """A line for this very danger, where we know of one."""
    return _CRISIS_LINES.get((country, danger))
