"""HTTP to Twilio: the SDK's API calls, and the media downloads that it leaves to us."""

import json
import os
import time
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import urlencode, urljoin

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from requests.utils import get_environ_proxies
from twilio.http.response import Response as SdkResponse

from channels.twilio.failures import failure_for, is_passing
from core.messaging.wire import Rejected, Retryable, SendFailure, TooLarge

TIMEOUT_SECONDS = 10
DOWNLOAD_SECONDS = 30
MOST_REDIRECTS = 3
KEPT_CONNECTIONS = 64
CHUNK_BYTES = 64 * 1024
NETWORK_ERRORS = (OSError, urllib3.exceptions.HTTPError)  # those of requests are OSErrors


class Transport:
    """The SDK's `http_client`. Every failure leaves it as a SendFailure.

    The SDK's own client hands back responses through a shared attribute, logs each request, and has a Session merge
    cookies, hooks and the environment for each one. This one keeps nothing between calls but a thread-safe pool.
    """

    def __init__(self, api_url: str, account_sid: str, auth_token: str) -> None:
        self._api_prefix = f"{api_url}/"
        self._authorization = "Basic " + b64encode(f"{account_sid}:{auth_token}".encode()).decode()
        self._pool = HTTPAdapter(pool_maxsize=KEPT_CONNECTIONS)
        self._api_proxies = get_environ_proxies(api_url)
        self._trusted = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True

    def request(
        self, method: str, url: str, *, data: Mapping[str, object], headers: Mapping[str, str], **_: object
    ) -> SdkResponse:
        request = requests.PreparedRequest()
        request.method, request.url, request.body = method, url, urlencode(data, doseq=True).encode()
        request.headers = CaseInsensitiveDict(headers)
        request.headers["Content-Length"] = str(len(request.body))
        try:
            response = self._send(request)
            text = response.raw.read(decode_content=True).decode(errors="replace")
        except NETWORK_ERRORS as error:
            raise _outage(error) from None
        if response.status_code >= 300:
            raise _refusal(response, text)
        return SdkResponse(response.status_code, text, response.headers)

    def download(self, url: str, limit: int) -> bytes:
        if not url.startswith(self._api_prefix):
            raise Rejected("twilio media from another origin")
        deadline = time.monotonic() + DOWNLOAD_SECONDS
        try:
            for _ in range(MOST_REDIRECTS + 1):
                with self._send(requests.Request("GET", url).prepare()) as response:
                    if not response.is_redirect:
                        return _read_media(response, limit, deadline)
                    url = urljoin(url, response.headers["Location"])
                if not url.startswith(("https://", self._api_prefix.partition("//")[0])):
                    raise Rejected("twilio media redirect not secure")
                _check(deadline)
        except ValueError:
            raise Rejected("twilio media address malformed") from None
        except NETWORK_ERRORS as error:
            raise _outage(error) from None
        raise Rejected("twilio media redirect loop")

    def close(self) -> None:
        self._pool.close()

    def _send(self, request: requests.PreparedRequest) -> requests.Response:
        url = request.url or ""
        if url.startswith(self._api_prefix):
            request.headers["Authorization"] = self._authorization
            proxies = self._api_proxies
        else:
            proxies = get_environ_proxies(url)
        return self._pool.send(request, stream=True, timeout=TIMEOUT_SECONDS, verify=self._trusted, proxies=proxies)


def _read_media(response: requests.Response, limit: int, deadline: float) -> bytes:
    status = response.status_code
    if status != 200:
        # The webhook can arrive before its file is readable.
        raise (Retryable if status == 404 or is_passing(status) else Rejected)(f"twilio media {status}")
    if (response.raw.length_remaining or 0) > limit:
        raise TooLarge("twilio media too large")
    content = bytearray()
    # read1 returns whatever has come, so a trickle cannot keep us from the deadline.
    while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
        content += chunk
        if len(content) > limit:
            raise TooLarge("twilio media too large")
        _check(deadline)
    return bytes(content)


def _check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise Retryable("twilio media too slow")


def _outage(error: Exception) -> Retryable:
    """Named by its class alone, since an error's text can hold a signed link."""
    return Retryable(f"twilio {type(error).__name__}")


def _refusal(response: requests.Response, text: str) -> SendFailure:
    try:
        code = int(json.loads(text)["code"])
    except (ValueError, KeyError, TypeError):
        code = response.status_code  # a proxy's page, not Twilio's JSON
    wait = response.headers.get("Retry-After", "")
    return failure_for(code, response.status_code, float(wait) if wait.isdecimal() else 0)
