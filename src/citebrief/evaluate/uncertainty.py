"""Bootstrap intervals and paired significance, over topics."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 1_000
SHUFFLES = 10_000


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean."""
    random, sample = np.random.default_rng(0), np.asarray(values)
    means = [random.choice(sample, len(sample)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def paired_p(values: Sequence[float], baseline: Sequence[float]) -> float:
    """Two-sided: how often swapping the two systems at random, topic by topic, parts their means as far."""
    random, gaps = np.random.default_rng(0), np.subtract(values, baseline)
    as_far = 0
    for _ in range(SHUFFLES // 100):
        signs = random.choice([-1.0, 1.0], (100, len(gaps)))
        as_far += int(np.sum(np.abs(signs @ gaps) >= abs(gaps.sum()) - 1e-9))
    return (as_far + 1) / (SHUFFLES + 1)
