"""Bootstrap intervals and paired tests for scores that are summed over sentences."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Tally:
    """A score of the form Σ part / Σ whole. A mean has wholes of one."""

    counts: NDArray[np.float64]
    """A row of (part, whole) for each sentence."""

    @classmethod
    def of(cls, rows: Iterable[tuple[float, float]]) -> Self:
        return cls(np.array(list(rows), float).reshape(-1, 2))

    @property
    def value(self) -> float:
        """NaN if there is nothing to count."""
        return _quotient(self.counts.sum(axis=0))

    def resampled(self, seed: int) -> NDArray[np.float64]:
        """The score on sentences drawn with replacement; equal seeds draw equal sentences."""
        random, size = np.random.default_rng(seed), len(self.counts)
        draws = (random.integers(size, size=size) for _ in range(RESAMPLES))
        return np.array([_quotient(np.bincount(d, minlength=size) @ self.counts) for d in draws])


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p: float
    """Two-sided: how often chance alone would give a difference as large."""


def interval(tally: Tally, seed: int = 1) -> tuple[float, float]:
    """The percentile interval at `CONFIDENCE`."""
    return _percentiles(tally.resampled(seed))


def paired_difference(first: Tally, second: Tally, seed: int = 1) -> Difference:
    """`first` less `second`, both resampled on the same sentences."""
    if len(first.counts) != len(second.counts):
        raise ValueError("a paired test needs the same sentences on both sides")
    value, samples = first.value - second.value, first.resampled(seed) - second.resampled(seed)
    samples = samples[np.isfinite(samples)]
    as_large = int((np.abs(samples - value) >= abs(value)).sum())
    # Resampling a single sentence varies nothing, and so shows nothing.
    p = (as_large + 1) / (len(samples) + 1) if len(first.counts) > 1 else 1.0
    return Difference(value, *_percentiles(samples), p)


def _quotient(sums: NDArray[np.float64]) -> float:
    return float(sums[0] / sums[1]) if sums[1] else np.nan


def _percentiles(samples: NDArray[np.float64]) -> tuple[float, float]:
    finite, tail = samples[np.isfinite(samples)], (1 - CONFIDENCE) / 2
    low, high = np.quantile(finite, [tail, 1 - tail]) if len(finite) else (np.nan, np.nan)
    return float(low), float(high)
