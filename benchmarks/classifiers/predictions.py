"""One classifier's predictions for held-out rows, and the scores that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentprune.benchmarks.classifiers.design import Design, units
from sentprune.classifiers.base import Floats, Ints
from sentprune.metrics.classification import Confusion, roc_areas
from sentprune.metrics.significance import corrected_margin, corrected_t_test

Arrays = dict[str, NDArray[Any]]
"""What a task returns, in the form that the cache stores."""
_JACKKNIFE_BLOCKS = 30


@dataclass(frozen=True, eq=False)
class Predictions:
    """Scores are pooled over all folds and repeats."""

    design: Design
    tests: Sequence[Ints]
    """Each fold's rows of `design.tested`."""
    folds: Sequence[Arrays]
    """What `Fit.run` returned for each."""
    _samples: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate(self.tests)

    @property
    def actual(self) -> Ints:
        return self.design.tested.labels[self.rows]

    @property
    def weights(self) -> Floats | None:
        weights = self.design.tested.weights
        return None if weights is None else weights[self.rows]

    @cached_property
    def predicted(self) -> Ints:
        return np.concatenate([fold["predicted"] for fold in self.folds])

    @cached_property
    def class_scores(self) -> Floats:
        """Rows by classes: probabilities or, from a classifier that has none, margins."""
        return np.vstack([fold["scores"] for fold in self.folds])

    @property
    def has_probabilities(self) -> bool:
        return bool(self.folds[0]["are_probabilities"])

    @property
    def seconds(self) -> float:
        return sum(float(fold["seconds"]) for fold in self.folds)

    @cached_property
    def confusion(self) -> Confusion:
        classes = len(self.design.tested.classes)
        return Confusion.of(self.actual, self.predicted, classes, self.weights)

    @cached_property
    def _roc_areas(self) -> Floats:
        return roc_areas(self.actual, self.class_scores, self.weights)

    def per_class(self, metric: str) -> Floats:
        confusion = self.confusion
        if metric == "roc_area":
            return self._roc_areas
        if metric in ("f0.5", "f1"):
            return confusion.f_score(float(metric[1:]))
        return np.asarray(getattr(confusion, metric))

    def score(self, metric: str) -> float:
        if metric in ("accuracy", "kappa"):
            return float(getattr(self.confusion, metric))
        return self.confusion.summary(self.per_class(metric), self.design.positive_label)

    def among(self, mask: NDArray[np.bool_]) -> "Predictions":
        """The predictions for the rows of `design.tested` that `mask` marks."""
        return self._part(mask[self.rows])

    def _part(self, kept: NDArray[np.bool_]) -> "Predictions":
        fold = {"predicted": self.predicted[kept], "scores": self.class_scores[kept]}
        return Predictions(self.design, [self.rows[kept]], [fold])

    @cached_property
    def by_fold(self) -> list["Predictions"]:
        pairs = zip(self.tests, self.folds, strict=True)
        return [Predictions(self.design, [test], [fold]) for test, fold in pairs]

    def samples(self, metric: str) -> Floats:
        """Estimates of the score, whose spread gives its error. As a rule, each fold's score.

        A test set has no folds, and a fold without the classes in question has no score. There the
        estimates are the jackknife's pseudo-values, each from leaving out one block or fold.
        """
        if metric not in self._samples:
            self._samples[metric] = self._sample(metric)
        return self._samples[metric]

    def _sample(self, metric: str) -> Floats:
        if self.design.test is None and (metric == "accuracy" or self._folds_have_scores):
            return np.array([fold.score(metric) for fold in self.by_fold])
        blocks = self._blocks
        rest = np.array([self._part(blocks != block).score(metric) for block in np.unique(blocks)])
        return np.asarray(len(rest) * self.score(metric) - (len(rest) - 1) * rest)

    @cached_property
    def _folds_have_scores(self) -> bool:
        positive, sizes = self.design.positive_label, [f.confusion.actual for f in self.by_fold]
        return all((each > 0).sum() > 1 and (positive is None or each[positive]) for each in sizes)

    @property
    def _blocks(self) -> Ints:
        if self.design.test is None:
            return np.repeat(np.arange(len(self.tests)), list(map(len, self.tests)))
        distinct, unit = np.unique(units(self.design.test), return_inverse=True)
        shuffled = np.random.default_rng(self.design.seed).permutation(len(distinct))
        return np.asarray(shuffled[unit] % _JACKKNIFE_BLOCKS)

    def interval(self, metric: str) -> tuple[float, float]:
        """The score's 95% interval, within the values that the metric can take."""
        margin = corrected_margin(self.samples(metric), self.design.test_to_train)
        lowest = -1 if metric in ("kappa", "mcc") else 0
        low, high = np.clip(self.score(metric) + np.array([-margin, margin]), lowest, 1)
        return float(low), float(high)

    @property
    def beats_guessing(self) -> bool:
        """Whether the agreement with the classes is more than chance would explain."""
        return self.interval("kappa")[0] > 0

    def t_test(self, other: "Predictions", metric: str) -> tuple[float, float]:
        """t, which is positive where these predictions are the better, and its p."""
        differences = self.samples(metric) - other.samples(metric)
        return corrected_t_test(differences, self.design.test_to_train)
