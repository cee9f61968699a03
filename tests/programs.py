"""Programs that some tests need. Each test run starts its own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import redis


def need(*names):
    """The first of these programs that is installed. Without one the test is skipped, or in CI fails."""
    debian_folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*debian_folders, os.environ.get("PATH", "")])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    give_up = pytest.fail if os.environ.get("CIVICLINE_TESTS_NEED_PROGRAMS") else pytest.skip
    return give_up(f"{names[0]} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(check, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def at_once(*racers):
    start = threading.Barrier(len(racers))

    def run(racer):
        start.wait()
        racer()

    with ThreadPoolExecutor(len(racers)) as pool:
        list(pool.map(run, racers))


@contextmanager
def postgres_server():
    """Yields a function that creates an empty database and returns its URL."""
    tools = Path(need("initdb")).resolve().parent
    owner = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it will not run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/cluster", *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def create_database():
            name = f"town_{uuid.uuid4().hex}"
            with psycopg.connect(f"postgresql://postgres@127.0.0.1:{port}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgresql://postgres@127.0.0.1:{port}/{name}"

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-p {port} -h 127.0.0.1 -k {folder}")
        try:
            yield create_database
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis_server():
    port = free_port()
    command = [need("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    url = f"redis://127.0.0.1:{port}/0"

    def answers():
        try:
            return redis.Redis.from_url(url).ping()
        except redis.ConnectionError:
            return False

    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server,
    ):
        try:
            until(answers, "Redis")
            yield url
        finally:
            server.kill()
