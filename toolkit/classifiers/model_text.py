"""Fitted trees and linear models as Weka prints them, in the names of the data."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sentprune.classifiers.base import Floats
from sentprune.classifiers.encoding import term_names
from sentprune.classifiers.specs import BUILT_IN
from sentprune.classifiers.tree import Tree
from sentprune.datasets.table import Attribute


class TreeLine(NamedTuple):
    """A branch of a tree: its test, and then a leaf or further branches."""

    test: str
    leaf: str
    children: tuple["TreeLine", ...]


def model_text(estimator: Any) -> str | None:
    """A fitted classifier's tree, coefficients or counts; None if it has none to read.

    >>> import pandas as pd
    >>> from sentprune.classifiers.registry import make_classifier
    >>> sizes = pd.DataFrame({"size": [1, 2, 3, 7, 8]})
    >>> print(model_text(make_classifier("j48").fit(sizes, ["S", "S", "S", "L", "L"])))
    J48 pruned tree
    ------------------
    <BLANKLINE>
    size <= 3: S (3.0)
    size > 3: L (2.0)
    <BLANKLINE>
    Number of Leaves  :     2
    <BLANKLINE>
    Size of the tree :      3
    """
    if (write := _WRITERS.get(_name(estimator))) is None:
        return None
    lines = _zero_r(estimator) if len(estimator.classes_) == 1 else write(estimator)
    # Names come from files, and must not move a terminal's cursor.
    shown = ("".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines or ())
    return "\n".join(shown).rstrip() or None


def tree_branches(estimator: Any) -> tuple[TreeLine, ...] | None:
    """The branches from the root of a fitted j48 or lmt. A lone leaf has an empty test."""
    name = _name(estimator)
    if name not in ("j48", "lmt") or len(estimator.classes_) == 1:
        return None
    return _c45_branches(estimator) if name == "j48" else _lmt_branches(estimator)[0]


def _name(estimator: Any) -> str:
    path = f"{type(estimator).__module__}.{type(estimator).__name__}"
    return next((name for name, b in BUILT_IN.items() if path == f"{__package__}.{b.path}"), "")


def _class_names(estimator: Any) -> list[str]:
    names = estimator.class_names_
    if names and set(estimator.classes_.tolist()) <= set(range(len(names))):
        return [names[label] for label in estimator.classes_]
    return list(map(str, estimator.classes_))


def _number(value: float, decimals: int = 4) -> str:
    """With these decimals, or with more where they would hide a small number."""
    if 0 < abs(value) < 10 ** (1 - decimals):
        return f"{value:.3g}"
    return f"{value + 0.0:.{decimals}f}".rstrip("0").removesuffix(".")


def _tests(attribute: Attribute, threshold: float) -> list[str]:
    if math.isnan(threshold):
        return [f"{attribute.name} = {value}" for value in attribute.values or ()]
    return [f"{attribute.name} {sign} {_number(threshold, 6)}" for sign in ("<=", ">")]


def _branches(
    tree: Tree, tests: Callable[[int, float], list[str]], leaf: Callable[[int, bool], str]
) -> tuple[TreeLine, ...]:
    """`leaf` gets a node, and whether it stands in for a branch of its own that no row took."""

    def below(node: int) -> Iterator[TreeLine]:
        children = tree.children(node)
        for branch, test in enumerate(tests(tree.columns[node], tree.thresholds[node])):
            child = children.get(branch, node)
            if child != node and tree.columns[child] >= 0:
                yield TreeLine(test, "", tuple(below(child)))
            else:
                yield TreeLine(test, leaf(child, child == node), ())

    return tuple(below(0)) if tree.columns[0] >= 0 else (TreeLine("", leaf(0, False), ()),)


def _walk(branches: Sequence[TreeLine], depth: int = 0) -> Iterator[tuple[int, TreeLine]]:
    for branch in branches:
        yield depth, branch
        yield from _walk(branch.children, depth + 1)


def _tree_lines(branches: Sequence[TreeLine]) -> list[str]:
    return [
        "|   " * depth + each.test + (f": {each.leaf}" if each.leaf else "")
        for depth, each in _walk(branches)
    ]


def _tree(title: str, branches: Sequence[TreeLine]) -> list[str]:
    nodes = [branch for _, branch in _walk(branches)]
    leaves, size = sum(not node.children for node in nodes), len(nodes) + bool(nodes[0].test)
    counts = [f"Number of Leaves  :     {leaves}", "", f"Size of the tree :      {size}"]
    return [title, "-" * 18, "", *_tree_lines(branches), "", *counts]


def _c45_branches(estimator: Any) -> tuple[TreeLine, ...]:
    attributes, classes = estimator.named_attributes(), _class_names(estimator)

    def leaf(node: int, is_empty: bool) -> str:
        counts = estimator.tree_.models[node]
        rows, errors = (0, 0) if is_empty else (counts.sum(), counts.sum() - counts.max())
        wrong = f"/{round(float(errors), 2)}" if errors > 1e-6 else ""
        return f"{classes[counts.argmax()]} ({round(float(rows), 2)}{wrong})"

    return _branches(estimator.tree_, lambda column, cut: _tests(attributes[column], cut), leaf)


def _c45(estimator: Any) -> list[str]:
    title = f"J48 {'unpruned' if estimator.unpruned else 'pruned'} tree"
    return _tree(title, _c45_branches(estimator))


def _numbered(models: dict[int, str], prefix: str) -> Callable[[int, bool], str]:
    """A `leaf` for `_branches` that names each node's model, and records it in `models`."""
    return lambda node, _: models.setdefault(node, f"{prefix}{len(models) + 1}")


def _lmt_branches(estimator: Any) -> tuple[tuple[TreeLine, ...], dict[int, str]]:
    attributes = estimator.named_attributes()
    models: dict[int, str] = {}
    leaf = _numbered(models, "LM_")
    branches = _branches(estimator.tree_, lambda c, cut: _tests(attributes[c], cut), leaf)
    return branches, models


def _logistic_model_tree(estimator: Any) -> list[str]:
    branches, models = _lmt_branches(estimator)
    lines = _tree("Logistic model tree", branches)
    for node, name in models.items():
        lines += ["", f"{name}:", *_class_functions(estimator, estimator.tree_.models[node])[:-1]]
    return lines


def _class_functions(estimator: Any, model: Floats) -> list[str]:
    """LogitBoost's function for each class. As in Weka, they sum to zero."""
    terms = estimator.indicators_.unscaled(model - model.mean(axis=0), estimator.cardinalities_)
    names, lines = term_names(estimator.named_attributes()), []
    for label, (*slopes, intercept) in zip(_class_names(estimator), terms, strict=True):
        parts = [f"[{n}] * {_number(s, 2)}" for n, s in zip(names, slopes, strict=True) if s]
        parts.insert(0, _number(intercept, 2))
        lines += [f"Class {label} :", *(f"{part} +" for part in parts[:-1]), parts[-1], ""]
    return lines


def _simple_logistic(estimator: Any) -> list[str]:
    return ["SimpleLogistic:", "", *_class_functions(estimator, estimator.model_)]


def _grid(corner: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    table = [[corner, *headings], *rows]
    widths = [max(map(len, column)) for column in itertools.zip_longest(*table, fillvalue="")]
    lines = [
        "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in table
    ]
    return [lines[0], "=" * len(lines[0]), *lines[1:]]


def _logistic(estimator: Any) -> list[str]:
    *classes, reference = _class_names(estimator)
    model = estimator.model_[:-1] - estimator.model_[-1]
    terms = estimator.indicators_.unscaled(model, estimator.cardinalities_).T
    names = [*term_names(estimator.named_attributes()), "Intercept"]
    used = [(name, row) for name, row in zip(names, terms, strict=True) if row.any()]
    odds = [(name, np.exp(row.clip(max=700))) for name, row in used if name != "Intercept"]
    return [
        f"Logistic Regression with ridge parameter of {estimator.ridge:g}",
        f"Coefficients, against the class {reference}...",
        *_grid("Variable", classes, [[name, *map(_number, row)] for name, row in used]),
        "",
        "Odds Ratios...",
        *_grid("Variable", classes, [[name, *map(_ratio, row)] for name, row in odds]),
    ]


def _ratio(odds: float) -> str:
    return f"{odds:.4g}" if odds >= 1e6 else _number(odds)


def _linear_machine(estimator: Any) -> list[str] | None:
    if estimator.exponent != 1:
        return None
    classes, names = _class_names(estimator), estimator.coef_names_
    machines = estimator.indicators_.spread(estimator._linear_model(), estimator.cardinalities_)
    lines = ["SMO", "", "Kernel used:", "  Linear Kernel: K(x,y) = <x,y>"]
    for (first, second), (*weights, bias) in zip(estimator.pairs_, machines, strict=True):
        lines += ["", f"Classifier for classes: {classes[first]}, {classes[second]}", ""]
        lines += ["Machine linear: showing attribute weights, not support vectors.", ""]
        used = [(name, weight) for name, weight in zip(names, weights, strict=True) if weight]
        for position, (name, weight) in enumerate(used):
            lines.append(f" {'+' if position else ' '} {weight:12.4f} * (normalized) {name}")
        lines.append(f" {'-' if bias < 0 else '+'} {abs(bias):12.4f}")
    return lines


def _model_trees(estimator: Any) -> list[str]:
    lines = ["Classification via Regression"]
    for label, tree in zip(_class_names(estimator), estimator.trees_, strict=True):
        lines += ["", f"Classifier for class {label}:", ""]
        lines += _model_tree(tree, estimator.named_attributes())
    return lines


def _model_tree(regression: Any, attributes: Sequence[Attribute]) -> list[str]:
    def term(column: int, threshold: float) -> str:
        attribute = attributes[column]
        if attribute.values is None:
            return attribute.name
        values = [attribute.values[code] for code in regression.codes_above(column, threshold)]
        return f"{attribute.name}={','.join(values)}"

    def tests(column: int, threshold: float) -> list[str]:
        is_nominal = attributes[column].values is not None
        return _tests(Attribute(term(column, threshold)), 0.5 if is_nominal else threshold)

    models: dict[int, str] = {}
    branches = _branches(regression.tree, tests, _numbered(models, "LM"))
    lines = ["M5 pruned model tree:", "(using smoothed linear models)", "", *_tree_lines(branches)]
    names = [term(int(column), threshold) for column, threshold in regression.terms]
    for node, name in models.items():
        *slopes, intercept = regression.tree.models[node]
        parts = [(slope, f" * {n}") for slope, n in zip(slopes, names, strict=True) if slope]
        lines += ["", f"{name}:"]
        for value, factor in (*parts, (round(intercept, 9), "")):
            lines.append(f"    {'-' if value < 0 else '+'} {_number(abs(value))}{factor}")
    return lines


def _naive_bayes(estimator: Any) -> list[str]:
    prior = np.exp(estimator.log_prior_)
    rows = [["", *(f"({share:.2f})" for share in prior / prior.sum())]]
    for attribute, estimate in zip(estimator.named_attributes(), estimator.estimates_, strict=True):
        labels = attribute.values or ("mean", "std. dev.")
        figures = np.exp(estimate) if attribute.values else estimate
        rows.append([attribute.name])
        rows += [[f"  {n}", *map(_number, row)] for n, row in zip(labels, figures, strict=False)]
    return ["Naive Bayes Classifier", "", *_grid("Attribute", _class_names(estimator), rows)]


def _zero_r(estimator: Any) -> list[str]:
    commonest = 0 if len(estimator.classes_) == 1 else estimator.prior_.argmax()
    return [f"ZeroR predicts class value: {_class_names(estimator)[commonest]}"]


_WRITERS: dict[str, Callable[[Any], list[str] | None]] = {
    "j48": _c45,
    "lmt": _logistic_model_tree,
    "cvr": _model_trees,
    "lr": _logistic,
    "simple-logistic": _simple_logistic,
    "smo-linear": _linear_machine,
    "naive-bayes": _naive_bayes,
    "zero-r": _zero_r,
}
READABLE = tuple(_WRITERS)
"""The classifiers whose models have a text."""
