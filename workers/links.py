"""Signed, expiring links, for providers that fetch a photo rather than take an upload."""

from datetime import timedelta

from itsdangerous import BadData, URLSafeTimedSerializer

LIFETIME = timedelta(hours=12)  # a provider may queue a message for ten hours before it fetches the photo


class PhotoLinks:
    def __init__(self, secret_key: str, public_url: str | None) -> None:
        self._signer = URLSafeTimedSerializer(secret_key, salt="photo link")
        self._public_url = public_url

    def make(self, stored_sha256: str) -> str | None:
        return self._public_url and f"{self._public_url}/media/{self._signer.dumps(stored_sha256)}.jpg"

    def read(self, token: str) -> str | None:
        """The photo that a link names, unless the link is forged or has expired."""
        try:
            return str(self._signer.loads(token, max_age=int(LIFETIME.total_seconds())))
        except BadData:
            return None
