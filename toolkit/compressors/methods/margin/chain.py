"""Exact decoding where a compression scores the sum over its pairs of neighbouring words."""

from dataclasses import dataclass

import numpy as np

from sentprune.compressors.methods.margin.problem import Keep, Vector


@dataclass(frozen=True)
class Chain:
    steps: Vector
    """`steps[i, j]` scores keeping position j next after i, and is -inf unless i < j.

    Token k has position k + 1; the first and last positions are the sentence's ends.
    """

    def best(self, bonus: Vector) -> Keep:
        steps = self._with(bonus)
        reached = _forward(steps)
        keep = np.zeros(len(steps), bool)
        position = len(steps) - 1
        while position:
            position = int((reached + steps[:, position]).argmax())
            keep[position] = True
        return keep[1:-1]

    def best_of_length(self, length: int) -> Keep:
        """The best compression of `length` tokens, or all if the sentence has fewer."""
        size = len(self.steps)
        reached = np.where(np.arange(size), -np.inf, 0.0)
        origins = []
        for _ in range(min(length, size - 2) + 1):
            options = reached[:, None] + self.steps
            origins.append(options.argmax(axis=0))
            reached = options.max(axis=0)
        keep = np.zeros(size, bool)
        position = size - 1
        for origin in reversed(origins):
            position = origin[position]
            keep[position] = True
        return keep[1:-1]

    def margins(self, bonus: Vector) -> Vector:
        steps = self._with(bonus)
        before, after = _forward(steps), _forward(steps[::-1, ::-1].T)[::-1]
        through = before[:, None] + steps + after
        # The best step from position i or earlier to position j or later.
        over = np.maximum.accumulate(np.maximum.accumulate(through)[:, ::-1], axis=1)[:, ::-1]
        return np.asarray((before + after)[1:-1] - over.diagonal(2))

    def _with(self, bonus: Vector) -> Vector:
        return self.steps + np.pad(bonus, 1)


def _forward(steps: Vector) -> Vector:
    """The best score of a path from the first position to each."""
    reached = np.zeros(len(steps))
    for position in range(1, len(steps)):
        reached[position] = (reached + steps[:, position]).max()
    return reached
