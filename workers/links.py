"""Signed, expiring links: to a photo, for providers that fetch one, and to the page where a crew uploads its own."""

from datetime import timedelta
from typing import Any, NamedTuple

from itsdangerous import BadData, URLSafeTimedSerializer

PHOTO_LIFETIME = timedelta(hours=12)  # a provider may queue a message for ten hours before it fetches the photo
UPLOAD_LIFETIME = timedelta(days=7)  # every message about the job brings a new one


class Upload(NamedTuple):
    case_id: int
    conversation_id: int


class Links:
    def __init__(self, secret_key: str, public_url: str | None) -> None:
        self._photos = URLSafeTimedSerializer(secret_key, salt="photo link")
        self._uploads = URLSafeTimedSerializer(secret_key, salt="upload link")
        self._public_url = public_url

    def to_photo(self, stored_sha256: str) -> str | None:
        return self._public_url and f"{self._public_url}/media/{self._photos.dumps(stored_sha256)}.jpg"

    def photo_in(self, token: str) -> str | None:
        return _read(self._photos, token, PHOTO_LIFETIME)

    def to_upload(self, upload: Upload) -> str | None:
        # The closing slash keeps a phone from dropping a last "-" or "_" from the link.
        return self._public_url and f"{self._public_url}/upload/{self._uploads.dumps(upload)}/"

    def upload_in(self, token: str) -> Upload | None:
        signed = _read(self._uploads, token, UPLOAD_LIFETIME)
        return Upload(*signed) if signed else None


def _read(signer: URLSafeTimedSerializer, token: str, lifetime: timedelta) -> Any | None:
    """None if the link is forged or has expired."""
    try:
        return signer.loads(token, max_age=int(lifetime.total_seconds()))
    except BadData:
        return None
