"""A fitted `lr` or `gradient-boosting` classifier as plain arrays, which numpy alone can run.

Importing scikit-learn takes longer than compressing a page, so a model file holds this form.

Boosted trees are run as in QuickScorer (Lucchese et al. 2015). Each column's values fall into bins,
and each bin has a bit mask of the leaves that such a value can reach. The masks of a row's bins
have one leaf of each tree in common.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sentprune.errors import check_version

VERSION = 1
_WORD_BITS = 32
_MASKS_PER_BATCH = 1 << 17

Floats = NDArray[np.float64]
Arrays = dict[str, NDArray[Any]]


class PortableClassifier:
    """Gives the probabilities of the estimator that `export_classifier` made it from.

    It takes the same matrix: a nominal value is a code, and a missing one is NaN.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = dict(arrays)
        self.classes_ = arrays["classes"]
        self._cardinalities = arrays["cardinalities"]
        self.n_features_in_ = len(self._cardinalities)
        # A column has an entry for each code or range between thresholds, and a last for missing.
        self._thresholds = np.split(arrays["thresholds"], np.cumsum(arrays["threshold_counts"]))
        sizes = np.where(self._cardinalities, self._cardinalities, arrays["threshold_counts"] + 1)
        self._missing = np.cumsum(sizes + 1) - 1
        self._first = self._missing - sizes

    def predict(self, values: ArrayLike) -> NDArray[Any]:
        return np.asarray(self.classes_[self.predict_proba(values).argmax(axis=1)])

    def predict_proba(self, values: ArrayLike) -> Floats:
        matrix = np.asarray(values, np.float64)
        if matrix.ndim != 2 or matrix.shape[1] != self.n_features_in_:
            raise ValueError(f"Expected rows of {self.n_features_in_} values, not {matrix.shape}.")
        entries = self._entries(matrix)
        if "masks" in self._arrays:
            scores = self._tree_scores(entries)
        else:
            scores = np.nan_to_num(matrix) @ self._arrays["slopes"]
            for column in entries:
                scores += self._arrays["effects"][column]
        scores += self._arrays["intercepts"]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def _entries(self, matrix: Floats) -> NDArray[np.intp]:
        """Columns by rows: the entry of each value."""
        entries = np.empty(matrix.shape[::-1], np.intp)
        for column, (cells, size) in enumerate(zip(matrix.T, self._cardinalities, strict=True)):
            if size:
                known, places = (cells >= 0) & (cells < size), cells
            else:
                known, places = ~np.isnan(cells), self._thresholds[column].searchsorted(cells)
            entries[column] = np.where(known, self._first[column] + places, self._missing[column])
        return entries

    def _tree_scores(self, entries: NDArray[np.intp]) -> Floats:
        masks, leaves = self._arrays["masks"], self._arrays["leaves"]
        bins = self._arrays["bins"][entries]
        scores = np.empty((bins.shape[1], len(self.classes_)))
        starts = np.arange(len(leaves)) * leaves.shape[1]
        step = max(1, _MASKS_PER_BATCH // len(leaves))
        for first in range(0, len(scores), step):
            reached = masks[bins[0, first : first + step]]
            for column in bins[1:, first : first + step]:
                reached &= masks[column]
            # The one bit's position; a word without a bit gives 32, where the leaves hold a zero.
            positions = np.bitwise_count(reached - np.uint32(1))
            scores[first : first + step] = leaves.take(starts + positions) @ self._arrays["votes"]
        return scores

    def to_bytes(self) -> bytes:
        """Uncompressed, since a model file compresses its members."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, array in {"version": np.array(VERSION), **self._arrays}.items():
                # Unlike numpy.savez this stores no date, so equal models are equal bytes.
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, array, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError on damaged data."""
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as stored:
                arrays = dict(stored)
            check_version("This model", "classifier", int(arrays.pop("version")), VERSION)
            model = cls(arrays)
            model.predict_proba(np.full((1, model.n_features_in_), np.nan))
        except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError) as error:
            raise ValueError("the classifier's arrays are damaged") from error
        return model


def export_classifier(estimator: Any) -> PortableClassifier | None:
    """A fitted classifier as arrays, or None unless it is an `lr` or a `gradient-boosting`.

    >>> from sentprune.classifiers.registry import make_classifier
    >>> fitted = make_classifier("lr", [2]).fit([[0], [0], [1], [1]], ["no", "no", "yes", "yes"])
    >>> export_classifier(fitted).predict([[1]]).tolist()
    ['yes']
    """
    exporters = {
        f"{__package__}.logistic.Logistic": _linear_arrays,
        f"{__package__}.gradient_boosting.GradientBoosting": _tree_arrays,
    }
    export = exporters.get(f"{type(estimator).__module__}.{type(estimator).__name__}")
    if export is None or len(estimator.classes_) < 2:
        return None
    shared = {
        "classes": np.array(estimator.classes_.tolist()),
        "cardinalities": estimator.cardinalities_,
    }
    return PortableClassifier(shared | export(estimator))


def _one_column(width: int, column: int, cells: ArrayLike) -> Floats:
    """Rows that are missing everywhere but in `column`, and a last one that is all missing."""
    rows = np.full((np.size(cells) + 1, width), np.nan)
    rows[:-1, column] = cells
    return rows


def _linear_arrays(estimator: Any) -> Arrays:
    """Each entry's effect on the scores, against a row in which everything is missing."""
    indicators, sizes = estimator.indicators_, estimator.cardinalities_
    weights = estimator.model_[:, :-1].T
    blank = indicators.sparse(np.full((1, len(sizes)), np.nan)) @ weights
    slopes = np.zeros((len(sizes), weights.shape[1]))
    slopes[indicators.plain] = weights[: len(indicators.plain)] / indicators.span[:, None]
    slopes[sizes > 0] = 0
    effects = [
        indicators.sparse(_one_column(len(sizes), column, np.arange(size or 1))) @ weights - blank
        for column, size in enumerate(sizes)
    ]
    return {
        "thresholds": np.empty(0),
        "threshold_counts": np.zeros_like(sizes),
        "slopes": slopes,
        "effects": np.vstack(effects),
        "intercepts": blank[0] + estimator.model_[:, -1],
    }


def _tree_arrays(estimator: Any) -> Arrays:
    boosted, sizes = estimator.estimator_, estimator.cardinalities_
    classes = len(estimator.classes_)
    trees = [tree for each_round in boosted._predictors for tree in each_round]
    sources = estimator.input_columns()

    # For each column of the table: its splits, and the leaves to the left and right of each.
    splits: list[list[tuple[Any, Any, slice, NDArray[np.uint32], NDArray[np.uint32]]]]
    splits = [[] for _ in sizes]
    voters: list[int] = []
    leaves, all_leaves = [], []
    for number, tree in enumerate(trees):
        values = tree.nodes["value"][tree.nodes["is_leaf"] == 1]
        count = -(-len(values) // _WORD_BITS)
        words = slice(len(voters), len(voters) + count)
        below = _leaf_masks(tree.nodes, count)
        for node in tree.nodes[tree.nodes["is_leaf"] == 0]:
            sides = below[node["left"]], below[node["right"]]
            splits[sources[node["feature_idx"]]].append((tree, node, words, *sides))
        leaves.append(np.pad(values, (0, count * _WORD_BITS - len(values))).reshape(count, -1))
        # Of two classes only the second has trees.
        voters += [number % classes if classes > 2 else 1] * count
        all_leaves.append(below[0])

    thresholds, bins, masks = [], [], []
    bin_count = 0
    for column, (size, own) in enumerate(zip(sizes, splits, strict=True)):
        cuts = np.unique([] if size else [split[1]["num_threshold"] for split in own])
        cuts = cuts[np.isfinite(cuts)]
        cells = np.arange(size) if size else np.append(cuts, np.finfo(float).max)
        inputs = estimator.tree_inputs(_one_column(len(sizes), column, cells))
        turns = np.array([*_turns_left(own, inputs), np.ones(len(inputs), bool)])
        _, examples, bin_of_entry = np.unique(
            np.packbits(turns, axis=0), return_index=True, return_inverse=True, axis=1
        )
        reachable = np.tile(np.concatenate(all_leaves), (len(examples), 1))
        for (_, _, words, left, right), goes_left in zip(own, turns[:, examples], strict=False):
            reachable[:, words] &= ~np.where(goes_left[:, None], right, left)
        thresholds.append(cuts)
        bins.append(bin_count + bin_of_entry.ravel())
        masks.append(reachable)
        bin_count += len(reachable)

    baseline = boosted._baseline_prediction.ravel()
    return {
        "thresholds": np.concatenate(thresholds),
        "threshold_counts": np.array([len(cuts) for cuts in thresholds]),
        "bins": np.concatenate(bins).astype(np.int32),
        "masks": np.vstack(masks),
        "leaves": np.pad(np.vstack(leaves), ((0, 0), (0, 1))),
        "votes": np.eye(classes)[voters],
        "intercepts": baseline if classes > 2 else np.append(0, baseline),
    }


def _leaf_masks(nodes: NDArray[Any], words: int) -> NDArray[np.uint32]:
    """For each node, a bit for each leaf below it. Children come after their parents."""
    below = np.zeros((len(nodes), words), np.uint32)
    for leaf, position in enumerate(np.flatnonzero(nodes["is_leaf"]).tolist()):
        below[position, leaf // _WORD_BITS] = 1 << leaf % _WORD_BITS
    for position in np.flatnonzero(nodes["is_leaf"] == 0)[::-1]:
        below[position] = below[nodes["left"][position]] | below[nodes["right"][position]]
    return below


def _turns_left(splits: list[Any], inputs: Floats) -> Iterator[NDArray[np.bool_]]:
    """For each split, which rows of `inputs` go left."""
    for tree, node, *_ in splits:
        cells = inputs[:, node["feature_idx"]]
        if node["is_categorical"]:
            codes = np.nan_to_num(cells).astype(np.intp)
            words = tree.raw_left_cat_bitsets[node["bitset_idx"]]
            left = (words[codes // _WORD_BITS] >> codes % _WORD_BITS) & 1 == 1
        else:
            left = cells <= node["num_threshold"]
        yield np.where(np.isnan(cells), bool(node["missing_go_to_left"]), left)
