"""Message in to reply out, through a real `civicline serve` and a stand-in provider on loopback.

    python -m benchmarks.turn [--messages N] [--rq]

Each resident sends one text: three in four a fault with an address, the rest a plea for aid.
"""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from core.cases.categories import DEFAULTS
from tests.processes import Installation
from tests.programs import postgres_server, redis_server, until
from tests.standins.providers import Providers

FAULTS = (
    "There is a deep pothole in the right lane",
    "the street light has been out for 2 weeks",
    "Someone dumped a couch and some trash bags on the curb",
    "graffiti all over the wall of the underpass",
    "storm drain is clogged and the corner floods",
    "big tree limb came down across the sidewalk",
    "hay un bache enorme",
    "abandoned car with flat tires, has not moved in a month",
)
PLEAS = ("I need food for my kids", "cant pay my rent this month", "Necesito un refugio esta noche")
STREETS = ("Oak St", "Mill Rd", "Harbor Ave", "Juniper Ln", "Quarry Way", "Station Blvd")
CLIENTS = 16
TRICKLE_PER_SECOND = 20


def texts(rng, count):
    return [
        f"{rng.choice(FAULTS)} at {rng.randrange(1, 9999)} {rng.choice(STREETS)}" if index % 4 else rng.choice(PLEAS)
        for index in range(count)
    ]


def cpu_and_memory(gateway):
    roots = [psutil.Process(process.pid) for process in gateway.processes]
    tree = [process for root in roots for process in (root, *root.children(recursive=True))]
    return sum(sum(process.cpu_times()[:2]) for process in tree), sum(p.memory_full_info().pss for p in tree) / 1e6


def measure(gateway, batch, per_second=None):
    """As fast as the clients can post, or at a steady rate."""
    providers = gateway.providers
    phones = [gateway.phone(handle=f"+1443{5_000_000 + len(providers.sent) + index}") for index in range(len(batch))]
    hooks = [phone.hook(text) for phone, text in zip(phones, batch, strict=True)]
    sent_before, (cpu_before, _), start = len(providers.sent), cpu_and_memory(gateway), time.monotonic()

    def post(index):
        time.sleep(max(0, start + index / per_second - time.monotonic()) if per_second else 0)
        posted = time.monotonic()
        assert gateway.post(hooks[index]) == 204
        return posted, time.monotonic()

    with ThreadPoolExecutor(CLIENTS) as pool:
        times = list(pool.map(post, range(len(batch))))
    until(lambda: time.monotonic() - providers.sent[-1].at > 1, "the last send", 300)
    sends, (cpu, megabytes) = providers.sent[sent_before:], cpu_and_memory(gateway)
    first_reply = {sent.handle: sent.at for sent in reversed(sends)}
    replies = [first_reply[phone.handle] - posted for phone, (posted, _) in zip(phones, times, strict=True)]
    return {
        "CPU ms a message": 1000 * (cpu - cpu_before) / len(batch),
        "messages a second": len(batch) / (sends[-1].at - start),
        "sends a message": len(sends) / len(batch),
        "acknowledgement p99 ms": 1000 * statistics.quantiles([end - begin for begin, end in times], n=100)[98],
        "reply median ms": 1000 * statistics.median(replies),
        "reply p95 ms": 1000 * statistics.quantiles(replies, n=20)[18],
        "MB": megabytes,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=2000)
    parser.add_argument(
        "--rq", action="store_true", help="PostgreSQL, Redis and a worker, whose servers' CPU is left out"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with ExitStack() as stack:
        folder, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())), {"civicline_sms_rate": 100_000}
        if options.rq:
            settings["database_url"] = stack.enter_context(postgres_server())()
            settings["redis_url"] = stack.enter_context(redis_server())
            settings |= {"civicline_secret_key": "k" * 32, "civicline_media_url": (folder / "media").as_uri()}
        gateway = stack.enter_context(Installation(folder, stack.enter_context(Providers()), **settings))
        gateway.hire(*sorted({category.department for category in DEFAULTS.values()}) * 12)
        gateway.start(["serve"], *[["worker"]] * options.rq)
        first = gateway.phone()
        first.post("hello")
        gateway.providers.wait_for(first.handle, seconds=60)
        measure(gateway, texts(rng, 100))
        runs = {
            "burst": measure(gateway, texts(rng, options.messages)),
            "trickle": measure(gateway, texts(rng, 10 * TRICKLE_PER_SECOND), TRICKLE_PER_SECOND),
        }
    print(f"{'':24}", *(f"{name:>9}" for name in runs))
    for figure in runs["burst"]:
        print(f"{figure:24}", *(f"{run[figure]:9.2f}" for run in runs.values()))


if __name__ == "__main__":
    main()
