"""Real processes: the whole journey in both modes, and what a crash, a flush or a stop leaves behind."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from redis import Redis

from core.storage.database import Queue
from tests.processes import Installation
from tests.programs import redis_server, until
from tests.standins.webhooks import telegram_message
from tests.town import street_photo

PROCFILE = Path(__file__).parent.parent / "Procfile"


def repair(gateway, crew, channel, seed, number):
    resident, wait_for = gateway.phone(channel), gateway.providers.wait_for
    seen = len(crew.inbox)
    resident.post(f"There is a deep pothole at {seed + 1}00 Alder St", street_photo(seed, repaired=False))
    assert f"#{number}" in wait_for(resident.handle, seconds=60)[0].text
    assert wait_for(crew.handle, seen + 1)[-1].media_url
    crew.post(f"done {number}")
    assert "photo" in wait_for(crew.handle, seen + 2)[-1].text
    crew.post(photo=street_photo(seed))
    assert "Is it fixed?" in wait_for(resident.handle, 2)[-1].text
    resident.post("yes")
    assert "resolved" in wait_for(resident.handle, 3)[-1].text
    assert "resolved" in wait_for(crew.handle, seen + 4)[-1].text


def test_one_process_on_sqlite(tmp_path, providers):
    with Installation(tmp_path, providers) as gateway:
        gateway.start()
        (crew,) = gateway.hire("roads")
        for seed, channel in enumerate(["sms", "whatsapp", "telegram"]):
            repair(gateway, crew, channel, seed, 1001 + seed)
        assert [(case["status"], case["verified_by"]) for case in gateway.cases()] == [("resolved", "reporter")] * 3

        providers.latency = 0.05
        residents = [gateway.phone() for _ in range(60)]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda resident: resident.post("I need food"), residents))
        gateway.kill()
        gateway.start()
        until(lambda: all(resident.inbox for resident in residents), "a reply to all that was acknowledged", 60)
        assert gateway.stop() == [0]
        assert "Traceback" not in gateway.log()


@pytest.fixture
def redis_url():
    with redis_server() as url:
        yield url


def test_the_procfile_on_postgresql_and_redis(tmp_path, providers, new_postgres_database, redis_url):
    shared = {"civicline_secret_key": "k" * 32, "civicline_media_url": (tmp_path / "media").as_uri()}
    lines = dict(line.split(": ") for line in PROCFILE.read_text().replace("0.0.0.0", "127.0.0.1").splitlines())
    web, worker = (shlex.split(lines[name])[1:] for name in ("web", "worker"))
    with Installation(
        tmp_path, providers, database_url=new_postgres_database(), redis_url=redis_url, **shared
    ) as gateway:
        gateway.start(web, worker, worker)  # on an empty database, so all three race to migrate it
        (crew,) = gateway.hire("roads")
        repair(gateway, crew, "telegram", 0, 1001)
        redis = Redis.from_url(redis_url)
        assert redis.smembers("rq:queues") == {f"rq:queue:{queue}".encode() for queue in Queue}

        residents = [gateway.phone() for _ in range(30)]
        for count, resident in enumerate(residents):
            resident.post("I need food")
            if count % 10 == 9:
                redis.flushall()
        until(lambda: all(resident.inbox for resident in residents), "every reply despite the flushes", 60)

        for supervisor in gateway.processes[1:]:
            for child in psutil.Process(supervisor.pid).children():
                child.terminate()
        repair(gateway, crew, "sms", 1, 1002)
        assert [len(resident.inbox) for resident in residents] == [1] * 30
        assert gateway.stop() == [0, 0, 0]
        assert not (tmp_path / "data").exists()


def test_a_laptop_polls_telegram_and_a_restart_repeats_nothing(tmp_path, providers):
    twilio_off = dict.fromkeys(["twilio_account_sid", "twilio_auth_token", "twilio_sms_from", "twilio_whatsapp_from"])
    with Installation(
        tmp_path, providers, telegram_webhook_secret=None, civicline_public_url=None, **twilio_off
    ) as gateway:
        update = telegram_message(77, "There is a deep pothole at 12 Oak St")
        providers.queue_update(update)
        gateway.start()
        assert "#1001" in providers.wait_for("77")[0].text
        assert gateway.stop() == [0]
        gateway.kill()

        providers.queue_update(update)
        providers.queue_update(telegram_message(77, "STATUS"))
        gateway.start()
        assert providers.wait_for("77", 2)[1].text.startswith("#1001")
        assert len(gateway.cases()) == 1
