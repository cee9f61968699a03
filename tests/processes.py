"""The `civicline` command as an operator runs it."""

import http.client
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.programs import free_port, until
from tests.town import Phone, provider_settings

COMMAND = str(Path(sys.executable).with_name("civicline"))


class Installation:
    def __init__(self, folder, providers, **settings):
        self.folder, self.providers = folder, providers
        self.port = free_port()
        chosen = (
            provider_settings(providers)
            | {"civicline_data_dir": folder / "data", "civicline_quiet_hours": "never"}
            | settings
        )
        self.env = os.environ | {name.upper(): str(value) for name, value in chosen.items() if value is not None}
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def run(self, *arguments):
        done = subprocess.run([COMMAND, *arguments], env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *commands):
        """With no commands, `serve`."""
        for command in commands or [["serve"]]:
            with (self.folder / "log").open("ab") as log:
                options = {"env": self.env | {"PORT": str(self.port)}, "cwd": self.folder, "start_new_session": True}
                self.processes.append(subprocess.Popen([COMMAND, *command], stdout=log, stderr=log, **options))
        until(self._is_healthy, "the gateway to start", 120)

    def stop(self):
        """As a host does, with SIGTERM. Returns the exit codes."""
        for process in self.processes:
            process.terminate()
        return [process.wait(30) for process in self.processes]

    def kill(self):
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def hire(self, *departments):
        crews = [self.phone() for _ in departments]
        rows = [
            f"Crew {crew.handle[-4:]},{name},{crew.handle}\n" for crew, name in zip(crews, departments, strict=True)
        ]
        (self.folder / "crews.csv").write_text("name,department,phone\n" + "".join(rows))
        self.run("import", "crews", "crews.csv")
        return crews

    def phone(self, channel="sms", handle=None):
        return Phone(self, channel, handle)

    def cases(self):
        return [json.loads(line) for line in self.run("export", "cases").splitlines()]

    def log(self):
        return (self.folder / "log").read_text()

    def post(self, hook):
        return self._request("POST", hook.target, hook.body, dict(hook.headers))

    def _request(self, method, target, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, target, body, headers or {})
            return connection.getresponse().status
        finally:
            connection.close()

    def _is_healthy(self):
        assert all(process.poll() is None for process in self.processes), self.log()
        with suppress(OSError):
            return self._request("GET", "/healthz") == 200
