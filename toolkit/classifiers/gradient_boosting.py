"""Histogram gradient boosting, for tables whose nominal columns may have thousands of values."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import TargetEncoder

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.encoding import fit_weighted

_MAX_CATEGORIES = 255
_ENCODING_FOLDS = 5


class GradientBoosting(ProbabilityClassifier):
    """Splits small nominals natively, and replaces large ones by their cross-fitted class rates.

    `rounds=None` grows with the table, from 60 trees to 250.
    """

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        rounds: int | None = None,
        leaves: int = 31,
        learning_rate: float = 0.1,
        random_state: int | None = None,
    ) -> None:
        self.cardinalities = cardinalities
        self.rounds = rounds
        self.leaves = leaves
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        folds = min(_ENCODING_FOLDS, int(np.bincount(labels).min()))
        large = self.cardinalities_ > _MAX_CATEGORIES
        filled = ~np.isnan(values).all(axis=0)
        self.encoded_ = np.flatnonzero(large & (np.bincount(labels).max() > 1))
        self.plain_ = np.flatnonzero(~large & filled)
        rates = np.zeros((len(values), 1))
        if len(self.encoded_):
            # Unshuffled: neighbouring rows come from one sentence, and share words and labels.
            self.encoder_ = TargetEncoder(smooth=20.0, cv=StratifiedKFold(max(2, folds)))
            rates = self.encoder_.fit_transform(values[:, self.encoded_], labels)
        nominal = np.flatnonzero(self.cardinalities_[self.plain_] > 2)
        self.estimator_ = HistGradientBoostingClassifier(
            learning_rate=self.learning_rate,
            max_iter=self.rounds or int(np.clip(len(values) // 300, 60, 250)),
            max_leaf_nodes=self.leaves,
            min_samples_leaf=int(np.clip(len(values) // 20, 1, 20)),
            l2_regularization=5.0,
            max_features=0.3,
            categorical_features=nominal if len(nominal) else None,
            early_stopping=False,
            random_state=self.random_state,
        )
        fit_weighted(self.estimator_, np.hstack([values[:, self.plain_], rates]), labels, weights)

    def _score(self, values: Floats) -> Floats:
        return np.asarray(self.estimator_.predict_proba(self._with_rates(values)))

    def _with_rates(self, values: Floats) -> Floats:
        rates = np.zeros((len(values), 1))
        if len(self.encoded_):
            rates = self.encoder_.transform(values[:, self.encoded_])
        return np.hstack([values[:, self.plain_], rates])

    def tree_inputs(self, values: Floats) -> Floats:
        """The rows as the trees see them: with class rates, and the split nominals first."""
        return np.asarray(self.estimator_._preprocess_X(self._with_rates(values), reset=False))

    def input_columns(self) -> Ints:
        """For each column of `tree_inputs`, the column of the table that it comes from."""
        rates = 1 if len(self.classes_) == 2 else len(self.classes_)
        encoded = np.repeat(self.encoded_, rates) if len(self.encoded_) else [0]
        columns = np.append(self.plain_, encoded).astype(np.intp)
        nominal = self.estimator_.is_categorical_
        return columns if nominal is None else columns[np.argsort(~nominal, kind="stable")]
