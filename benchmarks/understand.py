"""CPU time to train the model and to read a text: python -m benchmarks.understand [FILE]

FILE is JSON Lines of {"text": ...}. Without it, the shipped examples are read, each with an address added.
"""

import json
import sys
import time
from pathlib import Path

from bot.understanding.examples import shipped_examples
from bot.understanding.reader import Reader
from bot.understanding.training import train


def workload(paths: list[str]) -> list[str]:
    if paths:
        return [json.loads(line)["text"] for line in Path(paths[0]).read_text(encoding="utf-8").splitlines()]
    return [f"{example.text} at {number} Alder St" for number, example in enumerate(shipped_examples(), 1)]


def main() -> None:
    texts = workload(sys.argv[1:])
    started = time.process_time()
    model = train()
    trained = time.process_time()
    reader = Reader(model)
    loaded = time.process_time()
    for text in texts:
        reader.read(text)
    finished = time.process_time()
    print(f"train {trained - started:.2f} s, {len(model) / 1e6:.1f} MB; load {loaded - trained:.2f} s")
    print(f"read {1000 * (finished - loaded) / len(texts):.3f} ms a text, over {len(texts)} texts")


if __name__ == "__main__":
    main()
