"""Classifiers by name: the built-in ones, and those that plugins add."""

import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sentprune.errors import SentpruneError, unknown_name

Factory = TypeVar("Factory", bound=Callable[..., Any])

PAPER_CLASSIFIERS = ("lr", "smo-npk", "cvr", "lmt")
# Imported on demand, so that one classifier never pays for another's libraries.
BUILT_IN = {
    "lr": "logistic.Logistic",
    "smo-npk": "smo.NormalisedPolynomialSMO",
    "cvr": "m5p.ClassificationViaRegression",
    "lmt": "lmt.LogisticModelTree",
    "smo-linear": "smo.LinearSMO",
    "smo-rbf": "smo.RadialSMO",
    "simple-logistic": "logitboost.SimpleLogistic",
    "j48": "c45.C45",
    "random-forest": "standard.RandomForest",
    "naive-bayes": "naive_bayes.NaiveBayes",
    "ibk": "standard.NearestNeighbour",
    "mlp": "standard.MultilayerPerceptron",
    "adaboost": "standard.AdaBoost",
    "bagging": "standard.Bagging",
    "zero-r": "base.ZeroR",
    "gradient-boosting": "gradient_boosting.GradientBoosting",
}
_plugins: dict[str, Callable[..., Any]] = {}


def classifier(factory: Factory) -> Factory:
    """Register a function that returns a scikit-learn classifier, under the function's name.

    The classifier sees numbers in [0, 1]: missing values filled, nominals as indicators. A
    function with a `cardinalities` parameter gets the raw table instead: nominals as codes, NaN
    for missing. Underscores in the name become hyphens.

    >>> from sklearn.ensemble import ExtraTreesClassifier
    >>> @classifier
    ... def extra_trees():
    ...     return ExtraTreesClassifier()
    >>> classifier_names()[-1]
    'extra-trees'
    """
    name = factory.__name__.replace("_", "-")
    earlier = _plugins.get(name, factory)
    if name in BUILT_IN or earlier.__module__ != factory.__module__:
        raise SentpruneError(f"There is a classifier named {name!r} already. Rename the function.")
    _plugins[name] = factory
    return factory


def classifier_names() -> list[str]:
    return [*BUILT_IN, *_plugins]


def built_in_types() -> list[str]:
    return [f"{__package__}.{path}" for path in BUILT_IN.values()]


def check_classifier_name(name: str) -> None:
    if name not in classifier_names():
        raise unknown_name("classifier", name, classifier_names(), "add one with --plugin")


def make_classifier(name: str, cardinalities: Sequence[int], seed: int = 1) -> Any:
    """An unfitted estimator for the `values` of a table with these `cardinalities`."""
    check_classifier_name(name)
    if name in _plugins:
        estimator = _from_plugin(name, tuple(cardinalities))
    else:
        module, _, kind = f"{__package__}.{BUILT_IN[name]}".rpartition(".")
        estimator = getattr(importlib.import_module(module), kind)(tuple(cardinalities))
    unseeded = [
        key
        for key, value in estimator.get_params().items()
        if key.rpartition("__")[2] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else estimator


def _from_plugin(name: str, cardinalities: tuple[int, ...]) -> Any:
    from sentprune.classifiers.encoding import OnIndicators

    factory = _plugins[name]
    raw = "cardinalities" in inspect.signature(factory).parameters
    try:
        estimator = factory(cardinalities=cardinalities) if raw else factory()
    except Exception as error:
        raise SentpruneError(
            f"The plugin classifier {name!r} raised {type(error).__name__}: {error}. Fix it."
        ) from error
    methods = ("fit", "predict", "get_params")
    if isinstance(estimator, type) or not all(hasattr(estimator, method) for method in methods):
        raise SentpruneError(
            f"The plugin classifier {name!r} returned {type(estimator).__name__}. "
            "Return an instance of a scikit-learn classifier."
        )
    return estimator if raw else OnIndicators(cardinalities, estimator)


def pack_plugin(name: str) -> bytes:
    """A plugin classifier with its code, for this run's own workers. It is never stored."""
    if name not in _plugins:
        return b""
    import cloudpickle

    module = sys.modules.get(_plugins[name].__module__)
    if module and not module.__spec__:  # run from a file: a worker could not import it
        cloudpickle.register_pickle_by_value(module)
    return bytes(cloudpickle.dumps({name: _plugins[name]}))


def unpack_plugin(packed: bytes) -> None:
    if packed:
        import cloudpickle

        _plugins.update(cloudpickle.loads(packed))
