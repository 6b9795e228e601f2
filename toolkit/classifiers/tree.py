"""The shape that C4.5, M5P and logistic model trees share: nodes while growing, arrays after."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from sentprune.classifiers.base import Floats, Ints

# Deeper trees come only from degenerate data, and would overflow Python's stack.
MAX_DEPTH = 200
MULTIWAY = math.nan


@dataclass(eq=False)
class Node:
    model: Floats
    """The coefficients of the linear model that the node predicts from."""
    column: int = -1
    threshold: float = MULTIWAY
    """Values above it take branch 1 and the others branch 0; if multiway, a code is its branch."""
    children: dict[int, Self] = field(default_factory=dict)
    """By branch. A row whose branch has no child stops at this node."""

    def breadth_first(self) -> list[Self]:
        nodes = [self]
        for node in nodes:
            nodes.extend(child for _, child in sorted(node.children.items()))
        return nodes


def branches(cells: Floats, threshold: float) -> Iterator[tuple[int, Ints]]:
    """Each branch that some of `cells` take, and their positions. Missing cells take none."""
    if not math.isnan(threshold):
        sides = (np.nonzero(cells <= threshold)[0], np.nonzero(cells > threshold)[0])
        yield from ((branch, side) for branch, side in enumerate(sides) if len(side))
        return
    order = cells.argsort(kind="stable")
    codes = cells[order]
    starts = [0, *(np.nonzero(codes[1:] != codes[:-1])[0] + 1).tolist(), len(codes)]
    for start, end in itertools.pairwise(starts):
        if start == end or math.isnan(codes[start]):
            return
        yield int(codes[start]), order[start:end]


class Tree:
    """A finished tree. Nodes are numbered breadth first, so that edge i leads to node i + 1."""

    _BRANCHES = 1 << 32

    def __init__(
        self,
        models: ArrayLike,
        columns: ArrayLike,
        thresholds: ArrayLike,
        shares: ArrayLike,
        origins: Sequence[tuple[int, int]],
    ) -> None:
        """Each argument has an entry a node. `origins` are the parent and the branch from it."""
        self.models, self.columns = np.array(models), np.array(columns)
        self.thresholds = np.array(thresholds)
        # How much of a row comes to a node when the value that its parent tests is missing.
        self.shares = np.array(shares)
        edges = [parent * self._BRANCHES + branch for parent, branch in origins[1:]]
        self.edges = np.array([*edges, len(self.columns) * self._BRANCHES], np.int64)

    @classmethod
    def of(cls, root: Node) -> Self:
        nodes = root.breadth_first()
        origins = [(i, branch) for i, node in enumerate(nodes) for branch in sorted(node.children)]
        return cls(
            [node.model for node in nodes],
            [node.column if node.children else -1 for node in nodes],
            [node.threshold for node in nodes],
            np.ones(len(nodes)),
            [(-1, 0), *origins],
        )

    def route(self, values: Floats) -> tuple[Ints, Ints, Floats]:
        """Rows, the nodes at which they stop, and how much of the row stops there."""
        rows = np.arange(len(values))
        nodes, shares = np.zeros_like(rows), np.ones(len(rows))
        stopped = []
        for _ in range(MAX_DEPTH + 1):
            cells, thresholds = values[rows, self.columns[nodes]], self.thresholds[nodes]
            missing = np.isnan(cells)
            branch = np.where(np.isnan(thresholds) & ~missing, cells, cells > thresholds)
            key = nodes * self._BRANCHES + np.where(self.columns[nodes] < 0, 0, branch).astype(int)
            first = np.searchsorted(self.edges, key)
            last = np.searchsorted(self.edges, key + np.where(missing, self._BRANCHES, 1))
            ways = last - first
            stopped.append((rows[ways == 0], nodes[ways == 0], shares[ways == 0]))
            if not ways.any():
                break
            nodes = np.arange(ways.sum()) + np.repeat(last - np.cumsum(ways), ways) + 1
            rows, shares = np.repeat(rows, ways), np.repeat(shares, ways)
            shares *= np.where(np.repeat(missing, ways), self.shares[nodes], 1)
        rows, nodes, shares = map(np.concatenate, zip(*stopped, strict=True))
        return rows, nodes, shares

    def children(self, node: int) -> dict[int, int]:
        """The node's children, by branch."""
        first, last = self.edges.searchsorted([node * self._BRANCHES, (node + 1) * self._BRANCHES])
        return {int(self.edges[edge] % self._BRANCHES): edge + 1 for edge in range(first, last)}

    def models_of(self, values: Floats) -> Iterator[tuple[Floats, Ints]]:
        """Each model that rows without missing values reach, and those rows."""
        rows, nodes, _ = self.route(values)
        for node, positions in branches(nodes.astype(float), MULTIWAY):
            yield self.models[node], rows[positions]
