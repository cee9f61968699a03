"""Linear support-vector machines, all heads at once, by dual coordinate descent on the squared hinge loss.

One pass serves every head, and each example has its own cost on each. That makes the whole fit quicker than importing
scikit-learn, which matters because every new database trains once.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.understanding.model import Floats

_PASSES: Final = 4
_BIAS_FEATURE: Final = 0.3  # the value of the constant feature whose weight is the bias


class Sample(NamedTuple):
    rows: NDArray[np.intp]  # distinct
    values: Floats


def fit(samples: Sequence[Sample], answers: Floats, costs: Floats, features: int) -> tuple[Floats, Floats]:
    """Weights (features by heads) and biases. Answers are 1 or -1; a cost of 0 leaves a sample out of that head."""
    weights = np.zeros((features + 1, answers.shape[1]), np.float32)
    rows = [np.append(sample.rows, features) for sample in samples]
    values = [np.append(sample.values, np.float32(_BIAS_FEATURE)) for sample in samples]
    slack = 0.5 / np.maximum(costs, 1e-6)
    steps = (costs > 0) / (np.array([vector @ vector for vector in values])[:, None] + slack)
    duals = np.zeros_like(answers)
    shuffler = np.random.RandomState(0)  # the one generator whose sequence NumPy promises to keep
    # Costly samples pull against their neighbours and so settle slowly: they get a second visit, and the last word.
    everything, costly = np.arange(len(samples)), np.flatnonzero(costs.max(axis=1) > 1)
    for visited in (everything, costly) * _PASSES:
        for at in shuffler.permutation(visited).tolist():
            touched, dual, answer = weights.take(rows[at], axis=0), duals[at], answers[at]
            shortfall = 1 - answer * (values[at] @ touched) - slack[at] * dual
            change = np.maximum(shortfall * steps[at], -dual)
            if np.count_nonzero(change):
                dual += change
                touched += np.dot(values[at][:, None], (change * answer)[None, :])
                weights[rows[at]] = touched
    return weights[:-1], weights[-1] * np.float32(_BIAS_FEATURE)
