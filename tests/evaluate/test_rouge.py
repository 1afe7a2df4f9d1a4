from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from citebrief.evaluate.porter import stem
from citebrief.evaluate.rouge import rouge
from citebrief.evaluate.uncertainty import interval, paired_p

HARBOUR = (
    "The council's agreement re-opened the harbour in 2019.\n Fishing boats returned, and the boats paid no fees.",
    [
        "Boats are fishing again.\nThe council agreed to open the harbour, without fees, in 2019.",
        "After the agreement of 2019 the harbour opened and the fishing fleet was returning.",
    ],
)
CAFE = (
    "Naïve café owners: PRICES rose 3.5%, prices fell.",
    ["Prices fell after the café's prices rose by 3.5 percent"],
)
# Recall, precision and F1 of ROUGE-1, 2, L and SU4, as printed by ROUGE-1.5.5.pl -n 2 -m -2 4 -u -f A -p 0.5 [-l N].
OFFICIAL = [
    (HARBOUR, None, [68.97, 52.63, 59.7, 22.22, 16.67, 19.05, 51.72, 39.47, 44.78, 33.8, 24.49, 28.4]),
    (HARBOUR, 11, [63.64, 58.33, 60.87, 20.0, 18.18, 19.05, 50.0, 45.83, 47.83, 29.0, 25.89, 27.36]),
    (CAFE, None, [58.33, 70.0, 63.64, 27.27, 33.33, 30.0, 41.67, 50.0, 45.45, 28.57, 36.36, 32.0]),
]


@pytest.mark.parametrize(("texts", "limit", "expected"), OFFICIAL)
def test_scores_are_the_official_scripts(texts, limit, expected):
    scores = rouge(*texts, limit)
    assert [value for score in scores.values() for value in astuple(score)] == pytest.approx(expected, abs=0.01)


def test_an_empty_summary_scores_nothing():
    assert {astuple(score) for score in rouge("", ["Some words."]).values()} == {(0, 0, 0)}


def test_stems_are_the_official_scripts():
    words = "was ponies agreed hopping filing happily possibly ecology environmental professional yielding controlled"
    stems = "was poni agre hop file happili possibl ecolog environ profess yield control"
    assert [stem(word) for word in words.split()] == stems.split()


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(3).gamma(2, 10, 80)
    expected = stats.bootstrap([values], np.mean, method="percentile", random_state=1).confidence_interval
    assert interval(values) == pytest.approx(tuple(expected), abs=0.4)


@pytest.mark.parametrize("shift", [0, 0.5, 2])
def test_significance_agrees_with_the_exact_test(shift):
    random = np.random.default_rng(4)
    baseline = random.normal(30, 10, 11)
    values = baseline + random.normal(shift, 1, 11)
    exact = stats.permutation_test([values - baseline], np.mean, permutation_type="samples").pvalue
    assert paired_p(values, baseline) == pytest.approx(exact, abs=0.015)
    assert paired_p(values, values) == 1
