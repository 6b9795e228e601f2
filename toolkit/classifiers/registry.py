"""Classifiers by name: the built-in ones, and those that plugins add."""

import contextlib
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sentprune.classifiers.specs import BUILT_IN, Spec, parse_spec
from sentprune.errors import SentpruneError, unknown_name

__all__ = [
    "BUILT_IN",
    "PAPER_CLASSIFIERS",
    "check_classifier_name",
    "classifier",
    "classifier_names",
    "make_classifier",
    "pack_plugin",
    "seeded",
    "unpack_plugin",
]

Factory = TypeVar("Factory", bound=Callable[..., Any])

PAPER_CLASSIFIERS = ("lr", "smo-npk", "cvr", "lmt")
_plugins: dict[str, Callable[..., Any]] = {}


def classifier(factory: Factory) -> Factory:
    """Register a function that returns a scikit-learn classifier, under the function's name.

    The classifier sees numbers in [0, 1]: missing values filled, nominals as indicators. A
    function with a `cardinalities` parameter gets the raw table instead: nominals as codes, NaN
    for missing. Underscores in the name become hyphens.

    Parameters
    ----------
    factory
        Returns a new, unfitted estimator each time.

    Examples
    --------
    >>> from sklearn.ensemble import ExtraTreesClassifier
    >>> @classifier
    ... def extra_trees():
    ...     return ExtraTreesClassifier()
    >>> make_classifier("extra-trees:n_estimators=20").estimator
    ExtraTreesClassifier(n_estimators=20, random_state=1)
    """
    name = factory.__name__.replace("_", "-")
    earlier = _plugins.get(name, factory)
    if name in BUILT_IN or earlier.__module__ != factory.__module__:
        raise SentpruneError(f"There is a classifier named {name!r} already. Rename the function.")
    _plugins[name] = factory
    return factory


def classifier_names() -> list[str]:
    return [*BUILT_IN, *_plugins]


def check_classifier_name(spec: str) -> None:
    """Refuse an unknown classifier, and parameters that a built-in one does not take."""
    if (name := parse_spec(spec).name) not in classifier_names():
        raise unknown_name("classifier", name, classifier_names(), "add one with --plugin")


def make_classifier(spec: str, cardinalities: Sequence[int] | None = None, seed: int = 1) -> Any:
    """Make an unfitted scikit-learn estimator that takes numeric, nominal and missing values.

    Parameters
    ----------
    spec
        A classifier's name, which parameters may follow: "j48" or "j48:confidence=0.1".
    cardinalities
        Only for a plain matrix of codes: each column's number of values, or 0 for a number. A
        DataFrame needs none, and nor do the `values` of a loaded table.
    seed
        The seed of its random choices.

    Examples
    --------
    >>> import pandas as pd
    >>> fruit = pd.DataFrame({"colour": ["red", "green", "red", "green", None]})
    >>> tree = make_classifier("j48").fit(fruit, ["ripe", "hard", "ripe", "hard", "hard"])
    >>> tree.predict(pd.DataFrame({"colour": ["red"]})).tolist()
    ['ripe']
    """
    check_classifier_name(spec)
    parsed = parse_spec(spec)
    sizes = None if cardinalities is None else tuple(cardinalities)
    if parsed.name in BUILT_IN:
        module, _, kind = f"{__package__}.{BUILT_IN[parsed.name].path}".rpartition(".")
        built_in = getattr(importlib.import_module(module), kind)
        return seeded(built_in(sizes, **parsed.parameters), seed)

    from sentprune.classifiers.encoding import OnCodes, OnIndicators

    factory = _plugins[parsed.name]
    make = functools.partial(_from_plugin, factory, parsed, seed)
    if "cardinalities" not in inspect.signature(factory).parameters:
        return OnIndicators(sizes, make())
    return OnCodes(sizes, make if sizes is None else make(cardinalities=sizes))


def seeded(estimator: Any, seed: int) -> Any:
    """The estimator, with `seed` for each `random_state` that was left at None."""
    unseeded = [
        key
        for key, value in estimator.get_params().items()
        if key.rpartition("__")[2] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else estimator


def _from_plugin(factory: Callable[..., Any], spec: Spec, seed: int, **arguments: Any) -> Any:
    try:
        with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
            estimator = factory(**arguments)
    except (Exception, SystemExit) as error:
        raise SentpruneError(
            f"The plugin classifier {spec.name!r} raised {type(error).__name__}: {error}. Fix it."
        ) from error
    methods = ("fit", "predict", "get_params")
    if isinstance(estimator, type) or not all(hasattr(estimator, method) for method in methods):
        raise SentpruneError(
            f"The plugin classifier {spec.name!r} returned {type(estimator).__name__}. "
            "Return an instance of a scikit-learn classifier."
        )
    for key in spec.parameters:
        if key not in estimator.get_params():
            raise unknown_name(f"parameter of {spec.name}", key, estimator.get_params())
    return seeded(estimator.set_params(**spec.parameters) if spec.parameters else estimator, seed)


def pack_plugin(spec: str) -> bytes:
    """A plugin classifier with its code, for this run's own workers. It is never stored."""
    if (name := parse_spec(spec).name) not in _plugins:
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
