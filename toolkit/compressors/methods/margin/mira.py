"""MIRA (Crammer and Singer, 2003) with one constraint a step, and averaging."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from sentprune.compressors.methods.margin.problem import Keep, Problem, Vector


def mira(
    examples: Sequence[tuple[Problem, Keep]], size: int, max_step: float, seed: int
) -> Iterator[Vector]:
    """The averaged weights after each pass over `examples`, without end.

    The loss is the number of tokens wrongly kept or dropped. Each step makes the smallest change
    after which the reference leads the compression with the highest score plus loss by that loss.
    """
    weights = np.zeros(size)
    # The average is `weights - lag / steps`, which spares adding up every step's weights.
    lag, steps = np.zeros(size), 0
    order, shuffler = list(examples), random.Random(seed)
    while True:
        shuffler.shuffle(order)
        for problem, gold in order:
            rival = problem.decoder(weights).best(np.where(gold, -1.0, 1.0))
            if loss := int((rival != gold).sum()):
                (right, plus), (wrong, minus) = problem.features(gold), problem.features(rival)
                numbers, places = np.unique(np.concatenate([right, wrong]), return_inverse=True)
                change = np.bincount(places, np.concatenate([plus, -minus]))
                shortfall, norm = loss - weights[numbers] @ change, change @ change
                if shortfall > 0 and norm > 0:
                    update = min(max_step, shortfall / norm) * change
                    weights[numbers] += update
                    lag[numbers] += steps * update
            steps += 1
        yield weights - lag / steps
