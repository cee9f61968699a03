"""Train the model from the shipped examples and a town's own lessons.

Lessons teach "is it a fault?" and "which fault?". Nobody labelled a town's history for danger, needs or intents, so
those heads are fitted apart, on the shipped examples alone.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Final, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.understanding import features as kinds
from bot.understanding.examples import DANGER, FAULT, OTHER, Example, example_files, shipped_examples
from bot.understanding.features import featurise
from bot.understanding.lexicon import LOCALES, shipped_lexicon, word_list_files
from bot.understanding.model import ENERGY, FAMILIAR, FORMAT, TOWN_ENERGY, Floats, Model
from bot.understanding.places import PlaceFinder, without_places
from bot.understanding.svm import Sample, fit
from bot.understanding.words import Word, split

Indices = NDArray[np.intp]
Features = NDArray[np.int64]

# A word has a dozen runs of letters and at most a cue or two, so each of those must count for more.
_KIND_WEIGHTS: Final = {kinds.LETTERS: 0.5, kinds.WORD: 1.0, kinds.WORD_PAIR: 0.7, kinds.CUE: 3.0, kinds.CUE_PAIR: 1.2}
_UNSEEN_VALUE: Final = 0.3
_LANGUAGE_SMOOTHING: Final = 0.2
_SETTING: Final = f"{OTHER}/setting"
_LONGEST_LESSON: Final = 600  # characters
_MOST_TAUGHT_FEATURES: Final = 30_000  # about 3 MB, however long the history

# The cost of getting an example wrong, where the usual one is 1.
_FAULT_COST: Final = 0.4  # outside the categories: faults far outnumber the rest, and must not drown out danger
_LESSON_COST: Final = 10.0  # enough for one correction to outweigh the shipped examples that resemble it

# A rough guess at a hundred reports in any town. It settles close calls until the town's own counts outweigh it.
_USUAL_REPORTS: Final = {
    "waste": 15,
    "road": 11,
    "vehicle": 10,
    "streetlight": 8,
    "graffiti": 8,
    "tree": 7,
    "sidewalk": 6,
    "sign": 6,
    "traffic_signal": 5,
    "animal": 4,
    "drainage": 4,
    "noise": 4,
    "park": 3,
    "water": 3,
    "sewer": 3,
    "power": 3,
}
_PRIOR_WEIGHT: Final = 0.2  # margin for each unit of log frequency
_MOST_ADDED_TRUST: Final = 0.9
_LESSONS_FOR_HALF_TRUST: Final = 200


class _Bag(NamedTuple):
    example: Example
    features: list[int]


class _Fit(NamedTuple):
    features: Features  # sorted
    values: Floats  # one for each feature
    weights: Floats  # features by heads, for one occurrence
    biases: Floats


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
    worded = [(example, split(example.text)) for example in (*examples, *_in_settings(examples))]
    common_words = _common_words(words for example, words in worded if example.language)
    bags = list(_bags(worded, common_words))
    shipped = [bag for bag in bags if bag.example.language]
    lessons = [bag for bag in bags if not bag.example.language]

    labels = sorted({label for bag in bags for label in bag.example.labels if not label.startswith(OTHER)})
    categories = [label for label in labels if label.startswith(FAULT)]
    town_heads = (FAULT, *categories)
    fixed_heads = (DANGER, *(label for label in labels if label not in categories))
    heads = (*town_heads, *fixed_heads)
    languages = tuple(sorted({bag.example.language for bag in shipped if bag.example.language}))

    fixed = _fit(shipped, fixed_heads)
    town = _pruned(_fit([*_not_overruled(shipped, lessons), *lessons], town_heads), fixed.features)
    town.biases[1:] += _prior(categories, lessons)
    town.weights[:, 1:] *= _trust(lessons)
    town.biases[1:] *= _trust(lessons)

    features = np.union1d(fixed.features, town.features)
    fixed_rows, town_rows = features.searchsorted(fixed.features), features.searchsorted(town.features)
    table = np.zeros((len(features) + 1, len(heads) + len(languages) - FAMILIAR), np.float32)
    table[town_rows, : len(town_heads)] = town.weights
    table[fixed_rows, len(town_heads) : len(heads)] = fixed.weights
    table[fixed_rows, len(heads) : FAMILIAR] = _language_columns(shipped, languages, fixed.features)
    table[fixed_rows, FAMILIAR] = _is_kind(fixed.features, kinds.WORD)
    table[:, TOWN_ENERGY:] = _UNSEEN_VALUE**2
    table[town_rows, TOWN_ENERGY] = town.values**2
    table[fixed_rows, ENERGY] = fixed.values**2
    biases = np.concatenate((town.biases, fixed.biases))
    return Model(heads, len(town_heads), languages, common_words, features, table, biases)


def _in_settings(examples: Sequence[Example]) -> Iterator[Example]:
    """Each fault again, with a remark that changes nothing: a couch "by the stop sign" is still waste."""
    settings: dict[str | None, list[str]] = defaultdict(list)
    for example in examples:
        if _SETTING in example.labels:
            settings[example.language].append(example.text)
    for example in examples:
        remarks = settings[example.language]
        if remarks and any(label.startswith(FAULT) for label in example.labels):
            remark = remarks[crc32(example.text.encode()) % len(remarks)]
            yield example._replace(text=f"{example.text} {remark}")


def _common_words(texts: Iterable[list[Word]]) -> frozenset[str]:
    """The examples give names their capitals, so what they write in lower case is an ordinary word."""
    return frozenset(word.key for words in texts for word in words if word.typed.islower() and word.key.isalpha())


def _bags(worded: Iterable[tuple[Example, list[Word]]], common_words: frozenset[str]) -> Iterator[_Bag]:
    places, cues = PlaceFinder(shipped_lexicon(), common_words), shipped_lexicon().book("cues")
    for example, words in worded:
        if keys := without_places(words, places.find(words)):
            yield _Bag(example, featurise(keys, cues.find(keys))[0])


def _not_overruled(shipped: Sequence[_Bag], lessons: Sequence[_Bag]) -> list[_Bag]:
    """Where a lesson has the very words of a shipped example, the town knows best."""
    taught = {tuple(lesson.features) for lesson in lessons}
    return [bag for bag in shipped if tuple(bag.features) not in taught]


def _fit(bags: Sequence[_Bag], heads: Sequence[str]) -> _Fit:
    features, rows = np.unique(_all_features(bags), return_inverse=True)
    values = _feature_values(features, rows, len(bags))
    owners = np.arange(len(bags)).repeat([len(bag.features) for bag in bags])
    answers = _answers(bags, heads)
    weights, biases = fit(_samples(owners, rows, values), answers, _costs(bags, heads), len(features))
    return _Fit(features, values, weights * values[:, None], biases)


def _all_features(bags: Iterable[_Bag]) -> Features:
    return np.fromiter(chain.from_iterable(bag.features for bag in bags), np.int64)


def _is_kind(features: Features, kind: int) -> NDArray[np.bool_]:
    return np.asarray(features >> kinds.KIND_SHIFT == kind >> kinds.KIND_SHIFT, np.bool_)


def _feature_values(features: Features, occurrences: Indices, texts: int) -> Floats:
    """Rare features count for more, on a scale from 0 to their kind's weight."""
    rarity = np.log1p(texts / np.bincount(occurrences)) / np.log1p(texts)
    for kind, weight in _KIND_WEIGHTS.items():
        rarity[_is_kind(features, kind)] *= weight
    values: Floats = rarity.astype(np.float32)
    return values


def _samples(owners: Indices, rows: Indices, values: Floats) -> list[Sample]:
    """Each text as a vector, given the text and the feature of every occurrence."""
    lengths = np.sqrt(np.bincount(owners, values[rows] ** 2))
    pairs, counts = np.unique(owners * len(values) + rows, return_counts=True)
    owners, rows = np.divmod(pairs, len(values))
    scaled = (values[rows] * counts / lengths[owners]).astype(np.float32)
    bounds = owners.searchsorted(np.arange(len(lengths) + 1)).tolist()
    return [Sample(rows[first:stop], scaled[first:stop]) for first, stop in pairwise(bounds)]


def _answers(bags: Sequence[_Bag], heads: Sequence[str]) -> Floats:
    """1 where an example has a head's label or is of its kind, and -1 elsewhere."""
    column = {head: at for at, head in enumerate(heads)}
    answers = np.full((len(bags), len(heads)), -1, np.float32)
    for row, (example, _) in enumerate(bags):
        for label in example.labels:
            for name in column.keys() & {label, label.partition("/")[0]}:
                answers[row, column[name]] = 1
    return answers


def _costs(bags: Sequence[_Bag], heads: Sequence[str]) -> Floats:
    """What each example costs on each head when wrong. Categories answer "which fault?", so only faults teach them."""
    are_faults = [[label.startswith(FAULT) for label in bag.example.labels] for bag in bags]
    is_lesson = np.array([bag.example.language is None for bag in bags])
    on_category = np.where(is_lesson, _LESSON_COST, list(map(any, are_faults)))
    on_other = np.where(list(map(all, are_faults)), _FAULT_COST, 1)
    on_other[is_lesson] = 1
    is_category = [head.startswith(f"{FAULT}/") for head in heads]
    return np.where(is_category, on_category[:, None], on_other[:, None]).astype(np.float32)


def _pruned(town: _Fit, shipped_features: Features) -> _Fit:
    """A long history brings many features seen only once. Those that weigh least are dropped."""
    is_shipped = np.isin(town.features, shipped_features, assume_unique=True)
    importance = np.where(is_shipped, np.inf, np.abs(town.weights).max(axis=1))
    room = np.count_nonzero(is_shipped) + _MOST_TAUGHT_FEATURES
    kept = np.sort(np.argsort(-importance, kind="stable")[:room])
    return _Fit(town.features[kept], town.values[kept], town.weights[kept], town.biases)


def _prior(categories: Sequence[str], lessons: Sequence[_Bag]) -> Floats:
    """A head start for the categories that are reported most."""
    taught = Counter(label for lesson in lessons for label in lesson.example.labels)
    usual = np.array([_USUAL_REPORTS.get(category.partition("/")[2], 0) for category in categories])
    reports = usual + [taught[category] for category in categories]
    # A category that the town has just added is short of lessons because it is new, not because it is rare.
    reports = np.where(usual, reports, np.maximum(reports, reports.mean()))
    return np.asarray(_PRIOR_WEIGHT * np.log(reports / reports.mean()), np.float32)


def _trust(lessons: Sequence[_Bag]) -> float:
    """A lead means more once it comes from the town's own reports, so fewer residents need to be asked."""
    return 1 + _MOST_ADDED_TRUST * len(lessons) / (len(lessons) + _LESSONS_FOR_HALF_TRUST)


def _language_columns(bags: Sequence[_Bag], languages: Sequence[str], features: Features) -> Floats:
    """Naive Bayes, which beats a margin on texts of two or three words."""
    counts = np.zeros((len(features), len(languages)), np.float32)
    for at, language in enumerate(languages):
        seen, times = np.unique(
            _all_features(bag for bag in bags if bag.example.language == language), return_counts=True
        )
        counts[features.searchsorted(seen), at] = times
    counts[_is_kind(features, kinds.CUE) | _is_kind(features, kinds.CUE_PAIR)] = 0
    sizes = counts.sum(axis=0)
    likelihoods = np.log(counts * (sizes.mean() / sizes) + _LANGUAGE_SMOOTHING)
    columns: Floats = likelihoods - likelihoods.mean(axis=1, keepdims=True)
    return columns
