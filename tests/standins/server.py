"""An HTTP server on a loopback port, in which one function answers every request."""

import json
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: str
    headers: Message
    body: bytes

    def form(self) -> tuple[dict[str, str], bytes | None]:
        """The fields, whether in the query or the body, and the uploaded file if there is one."""
        if self.headers.get_content_maintype() != "multipart":
            return dict(parse_qsl(self.body.decode() or self.query)), None
        whole = BytesParser().parsebytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + self.body)
        fields, upload = {}, None
        for part in whole.get_payload():
            if part.get_filename():
                upload = part.get_payload(decode=True)
            else:
                fields[part.get_param("name", header="Content-Disposition")] = part.get_payload(decode=True).decode()
        return fields, upload


@dataclass(frozen=True)
class Response:
    status: int
    content: object = b""  # bytes go as they are, anything else as JSON
    headers: dict[str, str] = field(default_factory=dict)


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, answer: Callable[[Request], Response]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients time out and are killed on purpose
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # the head and the body leave in one write
    server: LoopbackServer

    def respond(self) -> None:
        path, _, query = self.path.partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.answer(Request(self.command, unquote(path), query, self.headers, body))
        is_raw = isinstance(response.content, bytes)
        content = response.content if is_raw else json.dumps(response.content).encode()
        self.send_response_only(response.status)
        self.send_header("Content-Type", "application/octet-stream" if is_raw else "application/json")
        self.send_header("Content-Length", str(len(content)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = respond  # noqa: N815
