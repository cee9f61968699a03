"""Train the model from the shipped examples and a town's own lessons."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.understanding import features as kinds
from bot.understanding.examples import DANGER, FAULT, OTHER, Example, example_files, shipped_examples
from bot.understanding.features import featurise
from bot.understanding.lexicon import LOCALES, shipped_lexicon, word_list_files
from bot.understanding.model import ENERGY, FAMILIAR, FORMAT, Floats, Model
from bot.understanding.places import PlaceFinder, without_places
from bot.understanding.svm import Sample, fit
from bot.understanding.words import Word, split

Indices = NDArray[np.intp]

# A word has a dozen runs of letters and at most a cue or two, so each of those must count for more.
_KIND_WEIGHTS: Final = {kinds.LETTERS: 0.5, kinds.WORD: 1.0, kinds.WORD_PAIR: 0.7, kinds.CUE: 3.0, kinds.CUE_PAIR: 1.2}
_UNSEEN_VALUE: Final = 0.3
_COST: Final = 1.0
_SETTING: Final = f"{OTHER}/setting"
_SETTINGS_EACH: Final = 3
_LONGEST_LESSON: Final = 600  # characters
_LANGUAGE_SMOOTHING: Final = 0.2


def fingerprint() -> str:
    """Changes whenever `train` would give another model for the same lessons."""
    digest = hashlib.sha256(f"format {FORMAT}".encode())
    for path in (*example_files(), *word_list_files()):
        digest.update(path.relative_to(LOCALES).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def train(lessons: Iterable[tuple[str, str]] = ()) -> bytes:
    """Lessons are (text, category) pairs, and may name categories of the town's own."""
    taught = [Example(text[:_LONGEST_LESSON], frozenset([f"{FAULT}/{name}"])) for text, name in sorted(set(lessons))]
    return train_on([*shipped_examples(), *taught]).to_bytes()


def train_on(examples: Sequence[Example]) -> Model:
    examples = [*examples, *_in_settings(examples)]
    worded = [(example, split(example.text)) for example in examples]
    common_words = _common_words(words for example, words in worded if example.language)
    places, cues = PlaceFinder(shipped_lexicon(), common_words), shipped_lexicon().book("cues")
    usable, bags = [], []
    for example, words in worded:
        if keys := without_places(words, places.find(words)):
            usable.append(example)
            bags.append(featurise(keys, cues.find(keys))[0])

    features, flat_rows = np.unique(np.fromiter(chain.from_iterable(bags), np.int64), return_inverse=True)
    rows = np.split(flat_rows, np.cumsum([len(bag) for bag in bags[:-1]]))
    values = _feature_values(features, flat_rows, len(bags))
    labels = {label for example in usable for label in example.labels if not label.startswith(OTHER)}
    heads = (FAULT, DANGER, *sorted(labels))
    languages = tuple(sorted({example.language for example in usable if example.language}))

    weights, biases = fit([_sample(bag, values) for bag in rows], *_targets(usable, heads), len(features))
    table = np.zeros((len(features) + 1, len(heads) + len(languages) + 2), np.float32)
    table[:-1, : len(heads)] = weights * values[:, None]
    table[:-1, len(heads) : FAMILIAR] = _language_columns(usable, rows, languages, features)
    table[:-1, FAMILIAR] = _is_kind(features, kinds.WORD)
    table[:, ENERGY] = np.append(values, _UNSEEN_VALUE) ** 2
    return Model(heads, languages, common_words, features, table, biases)


def _in_settings(examples: Sequence[Example]) -> Iterator[Example]:
    """Each fault again, with a remark that changes nothing: a couch "by the stop sign" is still waste."""
    settings: dict[str | None, list[str]] = defaultdict(list)
    for example in examples:
        if _SETTING in example.labels:
            settings[example.language].append(example.text)
    for example in examples:
        remarks = settings[example.language]
        if remarks and any(label.startswith(FAULT) for label in example.labels):
            for turn in range(_SETTINGS_EACH):
                remark = remarks[crc32(f"{turn} {example.text}".encode()) % len(remarks)]
                yield example._replace(text=f"{example.text} {remark}")


def _common_words(texts: Iterable[list[Word]]) -> frozenset[str]:
    """The examples give names their capitals, so what they write in lower case is an ordinary word."""
    return frozenset(word.key for words in texts for word in words if word.typed.islower() and word.key.isalpha())


def _is_kind(features: NDArray[np.int64], kind: int) -> NDArray[np.bool_]:
    return np.asarray(features >> kinds.KIND_SHIFT == kind >> kinds.KIND_SHIFT, np.bool_)


def _feature_values(features: NDArray[np.int64], occurrences: Indices, texts: int) -> Floats:
    """Rare features count for more, on a scale from 0 to their kind's weight."""
    rarity = np.log1p(texts / np.bincount(occurrences)) / np.log1p(texts)
    for kind, weight in _KIND_WEIGHTS.items():
        rarity[_is_kind(features, kind)] *= weight
    values: Floats = rarity.astype(np.float32)
    return values


def _sample(bag: Indices, values: Floats) -> Sample:
    rows, counts = np.unique(bag, return_counts=True)
    length = np.linalg.norm(values[bag])
    return Sample(rows, (values[rows] * counts / length).astype(np.float32))


def _targets(examples: Sequence[Example], heads: Sequence[str]) -> tuple[Floats, Floats]:
    """Each example's answer on each head (1 or -1), and the cost of getting it wrong (0 where it has no say)."""
    column = {head: at for at, head in enumerate(heads)}
    answers = np.full((len(examples), len(heads)), -1, np.float32)
    for row, example in enumerate(examples):
        named = chain(example.labels, (label.partition("/")[0] for label in example.labels))
        answers[row, [column[name] for name in named if name in column]] = 1

    costs = np.full_like(answers, _COST)
    is_category = np.array([head.startswith(f"{FAULT}/") for head in heads])
    is_lesson = np.array([example.language is None for example in examples])
    # Categories answer "which fault?", so only faults teach them.
    costs[np.ix_(answers[:, column[FAULT]] < 0, is_category)] = 0
    # Nobody labelled a town's history for danger or needs, so it must not teach that there were none.
    costs[np.ix_(is_lesson, ~is_category & (np.array(heads) != FAULT))] = 0
    return answers, costs


def _language_columns(
    examples: Sequence[Example], rows: Sequence[Indices], languages: Sequence[str], features: NDArray[np.int64]
) -> Floats:
    """Naive Bayes, which beats a margin on texts of two or three words."""
    counts = np.zeros((len(features), len(languages)), np.float32)
    for at, language in enumerate(languages):
        seen = [bag for example, bag in zip(examples, rows, strict=True) if example.language == language]
        counts[:, at] = np.bincount(np.concatenate(seen), minlength=len(features))
    counts[_is_kind(features, kinds.CUE) | _is_kind(features, kinds.CUE_PAIR)] = 0
    sizes = counts.sum(axis=0)
    likelihoods = np.log(counts * (sizes.mean() / sizes) + _LANGUAGE_SMOOTHING)
    columns: Floats = likelihoods - likelihoods.mean(axis=1, keepdims=True)
    return columns
