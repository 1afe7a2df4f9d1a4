"""Labels learned from examples: a linear SVM for each, calibrated on held-out examples (Platt, 1999)."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack, vstack
from scipy.special import expit

from citebrief.errors import CitebriefError, require
from citebrief.organize.bags import Bags, holders
from citebrief.organize.collection import Collection
from citebrief.organize.embedding import principal_axes
from citebrief.organize.results import Accuracy, LabelAccuracy
from citebrief.text.ragged import Array

_FOLDS = 5
_SUBJECTS = 48  # coordinates of a document's position that are features
_FEW, _ENOUGH = 5, 100  # examples a label: as they grow, their own words take over from their positions
_USUAL_CURVE = np.array([4.0, 1.0])  # the slope and intercept that a handful of examples should hardly move


class Classifier:
    """`truth` has a row for each example and a column for each label."""

    def __init__(self, collection: Collection, examples: Array, truth: Array) -> None:
        self._collection, self._embedding, self._truth = collection, collection.embedding(), truth
        self._axes = principal_axes(self._embedding.own.positions, _SUBJECTS)
        usual = np.log(truth.sum(axis=0)).mean()
        self._subject_weight = float(np.interp(usual, np.log([_FEW, _ENOUGH]), [1.2, 0]))
        if self._embedding.crosslingual:  # the examples' words say nothing of a document in another language
            self._subject_weight = 2.0
        features, familiarity = self._features(collection.bags[examples])
        self._columns = np.flatnonzero(holders(features))
        if not len(self._columns):
            raise CitebriefError("The examples hold no word to learn from.")
        features = features[:, self._columns]
        self._weights, self._biases = _fit(features, truth)
        self._held, self._margins = _cross_validate(features, truth)
        self._curve = _calibrate(self._margins, truth[self._held])
        self._held_familiarity = familiarity[self._held]

    def scores(self, bags: Bags) -> Array:
        features, familiarity = self._features(bags)
        return self._probabilities(features[:, self._columns] @ self._weights + self._biases, familiarity)

    def accuracy(self, labels: Sequence[str], threshold: float) -> Accuracy | None:
        truth = self._truth[self._held]
        if not len(truth):
            return None
        accepted = self._probabilities(self._margins, self._held_familiarity) >= threshold
        counts = zip(labels, *(mask.sum(axis=0).tolist() for mask in (truth, accepted, truth & accepted)), strict=True)
        return Accuracy(
            examples=len(truth),
            folds=min(_FOLDS, len(truth)),
            best_label=float(truth[np.arange(len(truth)), self._margins.argmax(axis=1)].mean()),
            unrouted=float(1 - accepted.any(axis=1).mean()),
            labels=tuple(
                LabelAccuracy(label, has, right / max(given, 1), right / has)
                for label, has, given, right in counts
                if has
            ),
        )

    def _probabilities(self, margins: Array, familiarity: Array) -> Array:
        """The examples cannot show what a document unlike any in the collection looks like, so that is doubted."""
        probabilities: Array = expit(self._curve[0] * margins + self._curve[1]) * familiarity.clip(1e-3)[:, None]
        return probabilities

    def _features(self, bags: Bags) -> tuple[csr_array, Array]:
        placed = self._embedding.place(bags)
        subjects = np.hstack([placed.positions @ self._axes, 0.4 * placed.vectors]) * self._subject_weight
        features = hstack([self._collection.weighed(bags), csr_array(subjects)], format="csr", dtype=float)
        return features, self._embedding.familiarity(bags, placed)


def _fit(features: csr_array, truth: Array) -> tuple[Array, Array]:
    """An empty document is an example against every label, so that one with no evidence gets none."""
    svm = require("sklearn.svm", "organize")
    features = vstack([features, csr_array((1, features.shape[1]))], format="csr")
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    weights, biases = np.zeros((features.shape[1], truth.shape[1])), np.full(truth.shape[1], -1.0)
    for label in np.flatnonzero(truth.any(axis=0)):
        positive = truth[:, label]
        costs = np.append(np.where(positive, truth.sum() / truth.shape[1] / positive.sum(), 1), 1)
        with warnings.catch_warnings(action="ignore"):  # that contradictory examples did not converge
            model = svm.LinearSVC(dual=True, tol=0.1, max_iter=100, random_state=0)
            model.fit(features, np.append(positive, False), sample_weight=costs)
        weights[:, label], biases[label] = model.coef_[0], model.intercept_[0]
    return weights, biases


def _cross_validate(features: csr_array, truth: Array) -> tuple[Array, Array]:
    """The examples that can be held out, since their labels have others, and their margins when they are."""
    held = np.flatnonzero((truth & (truth.sum(axis=0) > 1)).any(axis=1))
    held = held[truth[held].argmax(axis=1).argsort(kind="stable")]
    margins = np.zeros((len(held), truth.shape[1]))
    for fold in range(min(_FOLDS, len(held))):
        kept = np.setdiff1d(np.arange(len(truth)), held[fold::_FOLDS])
        weights, biases = _fit(features[kept], truth[kept])
        margins[fold::_FOLDS] = features[held[fold::_FOLDS]] @ weights + biases
    return held, margins


def _calibrate(margins: Array, truth: Array) -> Array:
    """One curve serves all labels, so a rare label borrows from the others and the SVMs' ranking stands."""
    positives, negatives = truth.sum(), (~truth).sum()
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(curve: Array) -> float:
        logits = curve[0] * margins + curve[1]
        surprise = (np.logaddexp(0, logits) - targets * logits).sum() + ((curve - _USUAL_CURVE) ** 2).sum() / 4
        return float(surprise / (len(truth) + 1))

    return np.asarray(minimize(loss, _USUAL_CURVE, bounds=[(0.5, None), (None, 2)]).x)
