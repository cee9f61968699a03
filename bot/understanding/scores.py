"""The model's margins for a text, for each of its clauses, and for every short stretch of it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from bot.understanding.examples import FAULT
from bot.understanding.features import featurise
from bot.understanding.model import Floats, Model
from bot.understanding.phrases import PhraseBook
from bot.understanding.words import Span

_WINDOW: Final = 10  # words: every stretch this long is judged too, for texts with no punctuation
_SHORTEST_PART: Final = 2


@dataclass(frozen=True, slots=True)
class Scores:
    """Margins on every head. Spans here count only the words that were scored, which places are not."""

    by_word: Floats
    totals: Floats  # of the whole text
    passages: list[Span]  # one for each clause
    whole: list[float]
    clauses: list[list[float]]
    best_part: list[float]  # each head's highest over the whole, the clauses and the windows
    rest: list[float] | None  # the clauses that report no fault, taken together, when there are others that do


def columns(model: Model, kind: str) -> dict[str, int]:
    """The heads of one kind, such as "need", by their subject."""
    return {head.partition("/")[2]: at for at, head in enumerate(model.heads) if head.startswith(f"{kind}/")}


def score(model: Model, cues: PhraseBook, keys: Sequence[str], kept: Sequence[int], clauses: Sequence[Span]) -> Scores:
    """`keys` are the words to score, and `kept` their positions in the text that `clauses` divides."""
    by_word = model.weigh(*featurise(keys or [""], cues.find(keys)))
    running = np.zeros((len(by_word) + 1, by_word.shape[1]), np.float32)
    by_word.cumsum(axis=0, out=running[1:])
    count = len(keys)
    passages = [Span(bisect_left(kept, first), bisect_left(kept, stop)) for first, stop in clauses]
    windows = [Span(at, min(at + _WINDOW, count)) for at in range(0, count - _WINDOW // 2, _WINDOW // 2)]
    spans = [Span(0, count), *passages, *windows]
    firsts, stops = np.array(spans).T
    totals = running[stops] - running[firsts]
    margins = model.margins(totals)
    parts = [at for at, span in enumerate(spans) if at == 0 or span.size >= _SHORTEST_PART]
    whole, *by_clause = margins[: 1 + len(clauses)].tolist()
    fault = model.heads.index(FAULT)
    others = [at for at, clause in enumerate(by_clause, 1) if clause[fault] <= 0]
    has_rest = _SHORTEST_PART <= sum(spans[at].size for at in others) < count
    rest = model.margins(totals[others].sum(axis=0, keepdims=True))[0].tolist() if has_rest else None
    return Scores(by_word, running[-1], passages, whole, by_clause, margins[parts].max(axis=0).tolist(), rest)
