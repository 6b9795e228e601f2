"""A sentence with its reference compressions, and the same after parsing and alignment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sentprune.syntax.sentence import Sentence


@dataclass(frozen=True)
class Pair:
    id: str
    text: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    pair: Pair
    sentence: Sentence
    keep: NDArray[np.bool_]
    """Which tokens stay: a row for each reference that is a pure deletion, a column a token."""
