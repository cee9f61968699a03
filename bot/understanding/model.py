"""The trained weights: one table with a row for each feature and a column for each question asked of a text."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

FORMAT: Final = 5  # raise it with any change to features or training, so that stored models are trained again

Floats = NDArray[np.float32]

# The last columns. A feature's energy is its squared value, whose sum gives a passage's length. Lessons change those
# values, so the heads that they teach have an energy of their own, and the others are the same in every town.
FAMILIAR: Final = -3  # 1 for a whole word that some shipped example holds
TOWN_ENERGY: Final = -2
ENERGY: Final = -1


@dataclass(frozen=True, slots=True)
class Model:
    heads: tuple[str, ...]  # the first columns: "fault", "fault/road", ..., "danger", "need/food", ...
    town_heads: int  # how many of those, from the first, a town's lessons teach
    languages: tuple[str, ...]  # the next columns: log-likelihoods
    common_words: frozenset[str]  # ordinary words, unlikely to be a street's name
    features: NDArray[np.int64]  # sorted
    table: Floats  # a row for each feature, and a last one for any other
    biases: Floats

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(
            buffer,
            format=FORMAT,
            heads=np.array(self.heads),
            town_heads=self.town_heads,
            languages=np.array(self.languages),
            common_words=np.frombuffer(" ".join(sorted(self.common_words)).encode(), np.uint8),
            features=self.features,
            table=self.table.astype(np.float16),
            biases=self.biases,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT:
                raise ValueError(f"the stored model has format {arrays['format']}, not {FORMAT}: train it again")
            return cls(
                heads=tuple(arrays["heads"].tolist()),
                town_heads=int(arrays["town_heads"]),
                languages=tuple(arrays["languages"].tolist()),
                common_words=frozenset(arrays["common_words"].tobytes().decode().split()),
                features=arrays["features"],
                table=arrays["table"].astype(np.float32),
                biases=arrays["biases"],
            )

    def weigh(self, features: Sequence[int], starts: Sequence[int]) -> Floats:
        """Each word's row of totals. Any passage is then scored by adding up its words' rows."""
        wanted = np.array(features, np.int64)
        rows = self.features.searchsorted(wanted)
        rows[self.features.take(rows, mode="clip") != wanted] = len(self.features)
        totals: Floats = np.add.reduceat(self.table.take(rows, axis=0), starts)
        return totals

    def margins(self, totals: Floats) -> Floats:
        """For each passage's totals, a margin on every head: about 1 for a clear yes and -1 for a clear no."""
        energies = totals[:, TOWN_ENERGY:]
        lengths = np.sqrt(np.maximum(energies, 1e-3)).repeat((self.town_heads, len(self.heads) - self.town_heads), 1)
        return np.asarray(totals[:, : len(self.heads)] / lengths + self.biases, np.float32)
