"""A linear classifier over named features, small enough to ship."""

import io
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

_STEP = 1 / 64
"""Weights are stored as whole multiples of this, in one byte each."""
_NEGLIGIBLE = 2
_MIN_COUNT = 2


def _key(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace"))


@dataclass(frozen=True)
class LinearModel:
    """Features are known by their checksums, so the model holds none of its training text."""

    labels: tuple[str, ...]
    keys: NDArray[np.uint32]
    """Sorted."""
    weights: NDArray[np.int8]
    """A row for each key, a column for each label."""

    def scores(self, rows: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """Each label's score for each row of features; no row may be empty."""
        if not rows or not len(self.keys):
            return np.zeros((len(rows), len(self.labels)))
        keys = np.array([_key(feature) for row in rows for feature in row], np.uint32)
        places = np.searchsorted(self.keys, keys) % len(self.keys)
        found = self.weights[places] * (self.keys[places] == keys)[:, None]
        starts = np.cumsum([0, *map(len, rows[:-1])])
        return np.add.reduceat(found, starts, dtype=np.float64) * _STEP

    @classmethod
    def fit(cls, examples: Iterable[tuple[Sequence[str], str]], cost: float, seed: int) -> Self:
        """A multiclass support vector machine (Crammer and Singer's) on (features, label)."""
        from scipy.sparse import csr_matrix
        from sklearn.svm import LinearSVC

        seen, ends, targets = array("I"), [0], []
        for features, label in examples:
            seen.extend(sorted(map(_key, features)))
            ends.append(len(seen))
            targets.append(label)
        labels = tuple(sorted(set(targets)))
        keys, counts = np.unique(np.asarray(seen, np.uint32), return_counts=True)
        if len(labels) < 2 or counts.max() < _MIN_COUNT:
            return cls(labels, keys[:0], np.zeros((0, len(labels)), np.int8))
        columns = np.searchsorted(keys, seen).astype(np.int32)
        common = counts >= _MIN_COUNT
        matrix = csr_matrix((np.ones(len(seen), bool), columns, ends))[:, common]
        machine = LinearSVC(
            C=cost, multi_class="crammer_singer", fit_intercept=False, tol=0.1, random_state=seed
        )
        learnt = machine.fit(matrix, targets).coef_.T
        if len(labels) == 2:  # scikit-learn returns only the difference
            learnt = np.hstack([-learnt, learnt]) / 2
        weights = np.round(learnt / _STEP).clip(-127, 127).astype(np.int8)
        useful = np.abs(weights).max(axis=1) >= _NEGLIGIBLE
        return cls(labels, keys[common][useful], weights[useful])

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, labels=np.array(self.labels, str), keys=self.keys, weights=self.weights)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        labels, keys = tuple(arrays["labels"].tolist()), arrays["keys"]
        return cls(labels, keys, arrays["weights"].reshape(len(keys), len(labels)))
