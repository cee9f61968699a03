"""Where photos are kept: a folder, or an S3-compatible bucket."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

TIMEOUT = timedelta(seconds=20)
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
ENDPOINT_VARIABLES = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")


class MediaStore:
    """A missing file is a FileNotFoundError, and any other failure of the store an OSError.

    obstore's threads do not survive a fork: a process that has read or written must not fork a child that does.
    """

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._folder: Path | None = None
        self._store: LocalStore | S3Store
        if parts.scheme == "file" and parts.netloc in ("", "localhost") and parts.path.startswith("/"):
            self._folder = Path(url2pathname(parts.path))
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = LocalStore(self._folder)
        elif parts.scheme == "s3" and parts.netloc:
            self._store = _open_bucket(url)
        else:
            raise ValueError("The media store must be file:///an/absolute/folder or s3://bucket/prefix")

    def put(self, key: str, content: bytes) -> None:
        with _as_os_error():
            self._store.put(key, content, use_multipart=False)
        if self._folder:
            _flush_to_disk(self._folder, key)

    def get(self, key: str) -> bytes:
        with _as_os_error():
            return self._store.get(key).bytes().to_bytes()


def _open_bucket(url: str) -> S3Store:
    endpoint = next((value for name in ENDPOINT_VARIABLES if (value := os.environ.get(name))), "")
    on_loopback = urlsplit(endpoint).hostname in LOOPBACK_HOSTS
    with _as_os_error():
        return S3Store.from_url(
            url,
            # Elsewhere, plain HTTP is for the operator to allow, with AWS_ALLOW_HTTP.
            client_options={
                "timeout": TIMEOUT,
                "allow_http": on_loopback or os.environ.get("AWS_ALLOW_HTTP") == "true",
            },
            # The default is three minutes of retries; the caller has its own, and holds no thread while it waits.
            retry_config={"max_retries": 1, "retry_timeout": TIMEOUT},
        )


def _flush_to_disk(folder: Path, key: str) -> None:
    """obstore renames a finished file into place but never syncs it, and the row that names it will be synced."""
    if os.name != "posix":  # Windows cannot open a folder
        return
    for path in (Path(key), *Path(key).parents):
        descriptor = os.open(folder / path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        # Not its text, which quotes the server's answer, and S3 answers a bad signature with the key's id.
        raise OSError(f"The media store failed: {type(error).__name__}") from None
