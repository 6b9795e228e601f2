"""One sentence as a linear model sees it."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Keep = NDArray[np.bool_]
Vector = NDArray[np.float64]


class Inference(Protocol):
    """Exact search over a sentence's compressions. Keeping token `i` earns `bonus[i]` more."""

    def best(self, bonus: Vector) -> Keep: ...

    def margins(self, bonus: Vector) -> Vector:
        """For each token, the best score with it less the best score without it."""


class Problem(Protocol):
    def features(self, keep: Keep) -> tuple[NDArray[np.intp], Vector]:
        """A compression's feature numbers and their values; a number may repeat."""

    def decoder(self, weights: Vector) -> Inference: ...


def best_nonempty(decoder: Inference, bonus: Vector) -> Keep:
    """The best compression that keeps at least one token."""
    keep = decoder.best(bonus)
    if keep.any() or not len(keep):
        return keep
    margins = decoder.margins(bonus)
    cheapest = margins.argmax()
    forcing = bonus.copy()
    forcing[cheapest] += 1 - margins[cheapest]
    return decoder.best(forcing)
