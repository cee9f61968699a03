"""Serving HTTP."""

from flask import Flask
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from core.messaging.attachments import LARGEST_FILE

THREADS = 16
MOST_CONNECTIONS = 1000
LARGEST_BODY = LARGEST_FILE + 64 * 1024  # a photo that staff upload, and its form


def listen(app: Flask, host: str, port: int) -> BaseWSGIServer | MultiSocketServer:
    """Bound and ready; `run()` serves until Ctrl-C. Raises OSError if the port is taken."""
    return create_server(
        app,
        host=host,
        port=port,
        threads=THREADS,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,  # select() stops at 1,024 descriptors
        max_request_body_size=LARGEST_BODY,
        ident="civicline",
    )
