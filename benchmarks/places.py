"""The cost of finding places, in made-up towns of two sizes: python -m benchmarks.places"""

import random
import time
from collections.abc import Iterator

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from bot.understanding.examples import shipped_examples
from core.places.records import CORNER_JOINER, Kind, Record

SIZES = (3_500, 35_000)  # streets; the first is about Baltimore
TEXTS = 5_000
SYLLABLES = [start + vowel + end for start in "bcdfghlmnprstw" for vowel in "aeiou" for end in ("", "l", "n", "r", "s")]


def town(streets: int, rng: random.Random) -> Iterator[Record]:
    def name() -> str:
        return "".join(rng.choices(SYLLABLES, k=rng.randint(2, 3))).upper()

    names = [f"{rng.choice(['', '', 'N ', 'W '])}{name()} {rng.choice(['ST', 'AVE', 'RD'])}" for _ in range(streets)]
    for street in names:
        lat, lon = 40 + rng.random() / 4, -80 + rng.random() / 4
        for block in range(1, 5):
            yield Record(Kind.BLOCK, street, lat, lon + block / 700, 100 * block, 100 * block + 99)
        for other in rng.sample(names, 3):
            yield Record(Kind.CORNER, street + CORNER_JOINER + other, lat, lon)
        if rng.random() < 0.15:
            yield Record(Kind.LANDMARK, f"{name()} {rng.choice(['PARK', 'SCHOOL'])}", lat, lon)


def measure(streets: int) -> str:
    rng = random.Random(1)
    records = list(town(streets, rng))
    blocks = [record for record in records if record.kind is Kind.BLOCK]
    sentences = [example.text for example in shipped_examples()]
    texts = [
        rng.choice(sentences) + (f" at {block.low} {block.name.title()}" if count % 4 else "")
        for count, block in enumerate(rng.choices(blocks, k=TEXTS))
    ]
    started = time.process_time()
    blob = build_index(records)
    built = time.process_time()
    gazetteer = Gazetteer(blob)
    loaded = time.process_time()
    placed = sum(any(mention.options for mention in gazetteer.find_all(text)) for text in texts)
    each = 1000 * (time.process_time() - loaded) / TEXTS
    return (
        f"{streets:,} streets: build {built - started:.2f} s, load {loaded - built:.2f} s, "
        f"{each:.3f} ms a text, {placed / TEXTS:.0%} placed"
    )


if __name__ == "__main__":
    for size in SIZES:
        print(measure(size))
