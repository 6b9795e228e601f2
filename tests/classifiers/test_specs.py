import inspect

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from sentprune.classifiers import classifier
from sentprune.classifiers.base import class_scores
from sentprune.classifiers.registry import BUILT_IN, make_classifier
from sentprune.classifiers.specs import parse_spec, tuning_grid, weka_options
from sentprune.errors import SentpruneError

QUICK = {"random-forest": {"trees": 3}, "gradient-boosting": {"rounds": 3}, "mlp": {"epochs": 5}}
OTHER = {"confidence": 1e-6, "leaf_size": 60, "features": 1, "depth": 1, "learning_rate": 0.5}


@pytest.mark.parametrize("name", [name for name in BUILT_IN if BUILT_IN[name].parameters])
def test_each_parameter_changes_the_model(name, mixed):
    labels = (
        (mixed.labels == 1) ^ (np.nan_to_num(mixed.values[:, 2]) > 0) ^ (np.arange(150) % 9 == 0)
    )

    def scores(**changes):
        settings = {**QUICK.get(name, {}), **({"k": 5} if name == "ibk" else {}), **changes}
        spec = ":".join([name, *(f"{key}={value}" for key, value in settings.items())])
        return class_scores(make_classifier(spec).fit(mixed.values, labels), mixed.values)

    default = scores()
    for each in BUILT_IN[name].parameters:
        value = True if each.kind is bool else OTHER.get(each.name, 4)
        assert not np.array_equal(scores(**{each.name: value}), default), each.name


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_parameter_is_listed_and_the_grid_is_small(name):
    taken = set(inspect.signature(type(make_classifier(name))).parameters)
    listed = {each.name for each in BUILT_IN[name].parameters}
    assert taken - {"cardinalities", "random_state"} == listed
    grid = tuning_grid(name)
    assert grid[0] == name
    assert (name == "zero-r") + len({repr(make_classifier(spec)) for spec in grid}) in range(2, 7)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("j48:depth=3", r"It takes confidence \(lower prunes more\), leaf_size"),
        ("j48:confidence=0.9", "a number from 1e-06 to 0.5, not 0.9"),
        ("j48:confidence=nan", "not 'nan'"),
        ("j48:confidence", "not True"),
        ("ibk:k=2.5", "a whole number"),
        ("ibk:k=1:k=3", "sets k twice"),
        ("zero-r:k=1", "It takes none"),
        ("j84:k=1", "Unknown classifier 'j84'"),
    ],
)
def test_a_wrong_parameter_is_explained(spec, message):
    with pytest.raises(SentpruneError, match=message):
        make_classifier(spec)


def test_a_plugin_takes_its_estimators_parameters():
    @classifier
    def cart():
        return DecisionTreeClassifier()

    tree = make_classifier("cart:max_depth=2:criterion=entropy", seed=7).estimator
    assert (tree.max_depth, tree.criterion, tree.random_state) == (2, "entropy", 7)
    with pytest.raises(SentpruneError, match="Did you mean 'max_depth'"):
        make_classifier("cart:maxdepth=2")


def test_weka_gets_the_same_parameters():
    assert str(parse_spec("smo-npk:c=2, exponent=3")) == "smo-npk:C=2:exponent=3"
    *options, kernel = weka_options("smo-npk:C=2:exponent=3")
    assert (options, kernel[-25:]) == (
        ["functions.SMO", "-C", "2", "-K"],
        "NormalizedPolyKernel -E 3",
    )
    assert weka_options("j48:unpruned") == ["trees.J48", "-U"]
