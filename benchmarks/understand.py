"""CPU time to understand a text, its place included: python -m benchmarks.understand [--texts FILE] [PLACES...]

It measures with no street list, with two made-up towns, and with the town in any PLACES files. Three texts in four
get an address in the town. FILE is JSON Lines of {"text": ...}; without it, shipped examples are joined in pairs.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from bot.places.vocabulary import shipped_vocabulary
from bot.understanding.examples import FAULT, shipped_examples
from bot.understanding.reader import Reader
from bot.understanding.training import train
from core.places.files import read_places
from core.places.records import CORNER_JOINER, Kind, Record

TEXTS: Final = 2000
LONGEST_TEXT: Final = 120  # characters, before the address
TOWN_SIZES: Final = (25_000, 250_000)
RECORDS_A_STREET: Final = 6


def made_up_town(size: int) -> list[Record]:
    """Short streets with names that are often a letter apart, each crossing the one before."""
    rng = random.Random(size)
    syllables = [first + last for first in "bcdfghlmnprstvw" for last in ("al", "en", "ing", "or", "ury", "ay")]
    records: list[Record] = []
    previous = "Main St"
    for _ in range(size // RECORDS_A_STREET):
        name = "".join(rng.choices(syllables, k=rng.randint(2, 3))).title()
        street = f"{name} {rng.choice(('St', 'Ave', 'Rd', 'Ct'))}"
        lat, lon = 39 + rng.random() / 3, -76 - rng.random() / 3
        records.append(Record(Kind.CORNER, f"{street}{CORNER_JOINER}{previous}", lat, lon))
        records += (
            Record(Kind.BLOCK, street, lat + block / 1000, lon, 100 * block, 100 * block + 99)
            for block in range(1, RECORDS_A_STREET)
        )
        previous = street
    return records


def complaints(path: Path | None, rng: random.Random) -> list[str]:
    if path:
        return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    faults = [example.text for example in shipped_examples() if any(FAULT in label for label in example.labels)]
    return [". ".join(rng.sample(faults, 2)) for _ in range(TEXTS)]


def workload(texts: Sequence[str], records: Sequence[Record], rng: random.Random) -> list[str]:
    houses = [record for record in records if record.kind in (Kind.BLOCK, Kind.ADDRESS) and record.low]
    addresses = [f"{house.low} {house.name.title()}" for house in houses] or ["120 Alder St"]
    return [
        text[:LONGEST_TEXT] + (f" at {rng.choice(addresses)}" if count % 4 else "")
        for count, text in enumerate(rng.choices(texts, k=TEXTS))
    ]


def towns(paths: Sequence[Path]) -> Iterator[tuple[str, list[Record]]]:
    yield "no list", []
    for size in TOWN_SIZES:
        yield "made-up town", made_up_town(size)
    if paths:
        files = [read_places(path, shipped_vocabulary().is_landmark_kind, lambda _: None) for path in paths]
        yield "your town", [record for file in files for record in file.records]


def milliseconds_each(reader: Reader, texts: Sequence[str]) -> float:
    started = time.process_time()
    for text in texts:
        reader.read(text)
    return 1000 * (time.process_time() - started) / len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path)
    parser.add_argument("places", nargs="*", type=Path)
    options = parser.parse_args()
    rng = random.Random(1)
    texts = complaints(options.texts, rng)
    started = time.process_time()
    model = train()
    print(f"training: {time.process_time() - started:.1f} s, {len(model) / 1e6:.1f} MB")
    for name, records in towns(options.places):
        reader = Reader(model, Gazetteer(build_index(records)) if records else None)
        each = milliseconds_each(reader, workload(texts, records, rng))
        print(f"{name}, {len(records):,} records: {each:.2f} ms a text")


if __name__ == "__main__":
    main()
