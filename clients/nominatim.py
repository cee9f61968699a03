"""OpenStreetMap's geocoder, on a server that the operator chooses."""

import threading
import time
from functools import lru_cache
from typing import Final
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from core.messaging.wire import Point
from core.places.geocoder import GeocoderFailed, Place
from core.places.geometry import Box

SECONDS_BETWEEN_REQUESTS: Final = 1.0
TIMEOUT_SECONDS: Final = 5
CACHED_ANSWERS: Final = 1024
MOST_RESULTS: Final = 4
LONGEST_QUERY: Final = 200  # characters


class _Address(BaseModel):
    house_number: str = ""
    road: str = ""


class _Result(BaseModel):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    name: str | None = None
    display_name: str
    address: _Address = _Address()

    @property
    def label(self) -> str:
        """The display name runs on to the country, which is too long for an SMS."""
        street = f"{self.address.house_number} {self.address.road}".strip() if self.address.road else ""
        name = self.name if self.name != self.address.road else ""
        return ", ".join(filter(None, (name, street))) or self.display_name.split(",")[0]


class _NoMatch(BaseModel):
    error: str


_Answer = list[_Result] | _Result | _NoMatch
_ANSWER: Final[TypeAdapter[_Answer]] = TypeAdapter(_Answer)


class Nominatim:
    """The pace and the cache are this object's, so a process should have just one."""

    def __init__(self, *, url: str, country: str, user_agent: str) -> None:
        if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
            raise ValueError("The Nominatim server must be an http:// or https:// address")
        if not user_agent.strip():
            raise ValueError("Nominatim's usage policy asks for a User-Agent that names the application")
        self._url, self._country, self._user_agent = url.rstrip("/"), country.lower(), user_agent
        self._one_at_a_time = threading.Lock()
        self._next_turn = 0.0
        self._ask = lru_cache(CACHED_ANSWERS)(self._request)

    def search(self, words: str, near: Box | None = None) -> list[Place]:
        query = " ".join(words.lower().split())[:LONGEST_QUERY]
        if not query:
            return []
        within = {"viewbox": f"{near.west},{near.south},{near.east},{near.north}", "bounded": "1"} if near else {}
        results = self._ask("search", q=query, countrycodes=self._country, limit=str(MOST_RESULTS), **within)
        # A street is mapped in many pieces, and each comes back under the same name.
        places: dict[str, Place] = {}
        for result in results:
            places.setdefault(result.label, Place(result.label, result.lat, result.lon))
        return list(places.values())

    def reverse(self, point: Point) -> str | None:
        results = self._ask("reverse", lat=f"{point.lat:.5f}", lon=f"{point.lon:.5f}")
        return results[0].label if results else None

    def _request(self, endpoint: str, **query: str) -> list[_Result]:
        # The errors' own text is dropped: it quotes the address asked for, and so the resident's words.
        try:
            response = self._get_in_turn(endpoint, query)
        except requests.RequestException as error:
            raise GeocoderFailed(f"nominatim {type(error).__name__}") from None
        if response.status_code != requests.codes.ok:
            raise GeocoderFailed(f"nominatim {response.status_code}")
        try:
            answer = _ANSWER.validate_json(response.content)
        except ValidationError:
            raise GeocoderFailed("nominatim answer malformed") from None
        if isinstance(answer, _NoMatch):
            return []
        return answer if isinstance(answer, list) else [answer]

    def _get_in_turn(self, endpoint: str, query: dict[str, str]) -> requests.Response:
        with self._one_at_a_time:
            time.sleep(max(0, self._next_turn - time.monotonic()))
            try:
                return requests.get(
                    f"{self._url}/{endpoint}",
                    params={**query, "format": "jsonv2", "addressdetails": "1"},
                    headers={"User-Agent": self._user_agent},
                    timeout=TIMEOUT_SECONDS,
                    allow_redirects=False,  # the words go to the chosen server and no other
                )
            finally:
                self._next_turn = time.monotonic() + SECONDS_BETWEEN_REQUESTS
