"""Fitted estimators as bytes, through skops: loading builds listed types and runs no code."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn
import skops.io
from sklearn.exceptions import InconsistentVersionWarning

from sentprune.classifiers.specs import BUILT_IN
from sentprune.errors import SentpruneError

_TREE = "sklearn.tree._tree.Tree"
_BOOSTED_TREE = "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor"
# On top of what skops trusts itself: plain values, arrays and scikit-learn's public estimators.
_TRUSTED = [
    *(f"{__package__}.{each.path}" for each in BUILT_IN.values()),
    f"{__package__}.encoding.Indicators",
    f"{__package__}.encoding.OnCodes",
    f"{__package__}.encoding.OnIndicators",
    f"{__package__}.m5p.ModelTree",
    f"{__package__}.tree.Tree",
    _TREE,
    _BOOSTED_TREE,
    "functools.partial",
    "numpy.dtype",
    "sklearn.model_selection._split.StratifiedKFold",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.utils.validation.check_array",
]


def dump_estimator(estimator: Any) -> bytes:
    try:
        data: bytes = skops.io.dumps(estimator)
    except (TypeError, skops.io.exceptions.UnsupportedTypeException) as error:
        raise SentpruneError(
            f"This classifier cannot be saved ({error}). Choose another."
        ) from error
    _refuse_untrusted(data, "This classifier cannot be saved: it holds")
    return data


def load_estimator(data: bytes) -> Any:
    """Raises ValueError and its like on damaged data: see `storage.model_file.reporting_damage`."""
    try:
        with warnings.catch_warnings():
            # Stored estimators keep their form within one minor version.
            minor = re.escape(".".join(sklearn.__version__.split(".")[:2]))
            same_minor = rf"Trying to unpickle estimator \w+ from version {minor}\D"
            warnings.filterwarnings("ignore", same_minor, InconsistentVersionWarning)
            estimator = skops.io.loads(data, trusted=_TRUSTED)
    except skops.io.exceptions.UntrustedTypesFoundException:
        _refuse_untrusted(data, "This model was not loaded: it holds")
        raise
    _check_trees(estimator, 0, set())
    return estimator


def _refuse_untrusted(data: bytes, lead: str) -> None:
    if others := sorted(set(skops.io.get_untrusted_types(data=data)) - set(_TRUSTED)):
        raise SentpruneError(
            f"{lead} {', '.join(others)}, and loading that could run code. "
            "Use a built-in classifier, or one of scikit-learn's own."
        )


def _parts(holder: Any) -> Iterator[Any]:
    if isinstance(holder, list | tuple):
        yield from holder
    elif isinstance(holder, dict):
        yield from holder.values()
    elif isinstance(holder, np.ndarray):
        yield from holder.flat if holder.dtype == object else ()
    elif not isinstance(holder, type):
        yield from getattr(holder, "__dict__", {}).values()


def _check_trees(holder: Any, columns: int, seen: set[int]) -> None:
    """scikit-learn follows a tree's indices unchecked, so a wrong one would crash the process."""
    kind = f"{type(holder).__module__}.{type(holder).__name__}"
    if kind == _TREE:
        if not 0 < holder.node_count <= holder.capacity:
            raise ValueError("a tree has the wrong number of nodes")
        left, right = holder.children_left, holder.children_right
        _check_nodes(left != -1, left, right, holder.feature, columns)
    elif kind == _BOOSTED_TREE:
        nodes = holder.nodes
        inner = nodes["is_leaf"] == 0
        _check_nodes(inner, nodes["left"], nodes["right"], nodes["feature_idx"], columns)
        sets = nodes["bitset_idx"][inner & (nodes["is_categorical"] != 0)]
        if np.any(sets >= len(holder.raw_left_cat_bitsets)):
            raise ValueError("a tree names a set of categories that it lacks")
    elif id(holder) not in seen:
        seen.add(id(holder))
        columns = getattr(holder, "__dict__", {}).get("n_features_in_", columns)
        for part in _parts(holder):
            _check_trees(part, columns, seen)


def _check_nodes(inner: Any, left: Any, right: Any, feature: Any, columns: int) -> None:
    own = np.arange(len(inner))
    sound = (np.minimum(left, right) > own) & (np.maximum(left, right) < len(inner))
    if not len(inner) or not np.all((sound & (feature >= 0) & (feature < columns))[inner]):
        raise ValueError("a tree points outside itself")
