"""A sentence's ground network: every grounding as a polynomial in the keep decisions."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.methods.margin.problem import Inference, Keep, Vector
from sentprune.compressors.methods.mln.inference import Edge, Elimination, IntegerProgram, plan
from sentprune.compressors.methods.mln.logic import Formula
from sentprune.compressors.methods.mln.predicates import Evidence
from sentprune.syntax.sentence import Sentence

Binding = tuple[str, str]
"""A formula's name and the values of its plus variables: the owner of one weight."""


class GroundNetwork:
    """Its terms are each token's x[i], then each edge's x[i]·x[j]; constants are left out."""

    def __init__(
        self,
        sentence: Sentence,
        formulae: Mapping[str, Formula],
        number_of: Callable[[Binding], int | None],
    ) -> None:
        self.length = len(sentence)
        evidence = Evidence(sentence)
        edges: dict[Edge, int] = {}
        entries: list[int] = []
        for name, formula in formulae.items():
            neither, second, first, both = formula.truth
            joint = both - first - second + neither
            for values, i, j in formula.groundings(evidence):
                number = number_of((name, values))
                if number is None:
                    continue
                if i == j:
                    entries += number, i, both - neither
                    continue
                edge = edges.setdefault((i, j) if i < j else (j, i), len(edges))
                entries += number, i, first - neither, number, j, second - neither
                entries += number, self.length + edge, joint
        table = np.array(entries, np.intp).reshape(-1, 3)
        self._numbers, self._terms, self._factors = table[table[:, 2] != 0].T
        self.edges = list(edges)
        self._buckets = plan(self.length, self.edges)

    def features(self, keep: Keep) -> tuple[NDArray[np.intp], Vector]:
        ends = np.array(self.edges, np.intp).reshape(-1, 2)
        active = np.concatenate([keep, keep[ends].all(axis=1)])[self._terms]
        return self._numbers[active], self._factors[active].astype(float)

    def potentials(self, weights: Vector) -> tuple[Vector, Vector]:
        """The coefficients of the tokens' terms and of the edges'."""
        parts = weights[self._numbers] * self._factors
        totals = np.bincount(self._terms, parts, self.length + len(self.edges)).astype(float)
        return totals[: self.length], totals[self.length :]

    def decoder(self, weights: Vector) -> Inference:
        if self._buckets is None:
            return IntegerProgram(self.edges, *self.potentials(weights))
        return Elimination(self._buckets, *self.potentials(weights))
