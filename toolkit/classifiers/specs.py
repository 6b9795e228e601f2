"""A classifier with its parameters as text, such as `j48:confidence=0.1`.

One table gives each built-in classifier's class, parameters, grid for tuning, and Weka's options.
"""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sentprune.errors import SentpruneError

_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}


@dataclass(frozen=True)
class Parameter:
    """A parameter of a built-in classifier, under the name that its class takes."""

    name: str
    meaning: str
    kind: type = int
    low: float = 1
    high: float = 1_000_000
    weka: str = ""
    """Weka's option for it."""
    grid: tuple[Any, ...] = ()
    """What tuning tries. None stands for the default."""

    def check(self, value: Any, classifier: str) -> Any:
        """The value as this parameter's type."""
        if self.kind is bool:
            allowed, rule = value in (True, False), "true or false"
        else:
            number = type(value) in (int, float) and self.low <= value <= self.high
            allowed = number and self.kind(value) == value
            what = "a whole number" if self.kind is int else "a number"
            rule = f"{what} from {self.low:g} to {self.high:,.10g}"
        if not allowed:
            raise SentpruneError(f"{classifier}'s {self.name} must be {rule}, not {value!r}.")
        return self.kind(value)


@dataclass(frozen=True)
class BuiltIn:
    path: str
    """The class, which is imported on demand so that no classifier pays for another's libraries."""
    weka: str = ""
    parameters: tuple[Parameter, ...] = ()


def _leaf_size(meaning: str, *grid: int) -> Parameter:
    return Parameter("leaf_size", meaning, weka="-M", grid=(None, *grid))


_C = Parameter("C", "the cost of an error", float, 1e-6, weka="-C", grid=(None, 0.1, 10.0))
_EXPONENT = "the kernel's exponent"
_ITERATIONS = Parameter("iterations", "rounds of boosting", weka="-I", grid=(None, 10, 100))
BUILT_IN = {
    "lr": BuiltIn(
        "logistic.Logistic",
        "functions.Logistic",
        (Parameter("ridge", "the penalty", float, 0, weka="-R", grid=(None, 0.1, 3.0, 100.0)),),
    ),
    "smo-npk": BuiltIn(
        "smo.NormalisedPolynomialSMO",
        "functions.SMO",
        (_C, Parameter("exponent", _EXPONENT, int, 1, 20, "-E", (None, 4))),
    ),
    "cvr": BuiltIn(
        "m5p.ClassificationViaRegression",
        "meta.ClassificationViaRegression",
        (_leaf_size("the fewest rows to split", 16, 64),),
    ),
    "lmt": BuiltIn(
        "lmt.LogisticModelTree",
        "trees.LMT",
        (_leaf_size("the most rows not to split", 60), _ITERATIONS),
    ),
    "smo-linear": BuiltIn(
        "smo.LinearSMO", "functions.SMO", (_C, Parameter("exponent", _EXPONENT, int, 1, 20, "-E"))
    ),
    "smo-rbf": BuiltIn(
        "smo.RadialSMO",
        "functions.SMO",
        (
            Parameter("C", _C.meaning, float, 1e-6, weka="-C", grid=(None, 10.0)),
            Parameter("gamma", "the kernel's narrowness", float, 1e-9, 1e6, "-G", (None, 0.1, 1.0)),
        ),
    ),
    "simple-logistic": BuiltIn(
        "logitboost.SimpleLogistic", "functions.SimpleLogistic", (_ITERATIONS,)
    ),
    "j48": BuiltIn(
        "c45.C45",
        "trees.J48",
        (
            Parameter("confidence", "lower prunes more", float, 1e-6, 0.5, "-C", (None, 0.05)),
            _leaf_size("the fewest rows in a leaf", 5, 15),
            Parameter("unpruned", "keep the whole tree", bool, weka="-U"),
        ),
    ),
    "random-forest": BuiltIn(
        "standard.RandomForest",
        "trees.RandomForest",
        (
            Parameter("trees", "how many", high=10_000, weka="-I"),
            Parameter("features", "columns tried at a split", weka="-K"),
            Parameter("depth", "the most tests on a path", weka="-depth", grid=(None, 4, 10)),
        ),
    ),
    "naive-bayes": BuiltIn(
        "naive_bayes.NaiveBayes",
        "bayes.NaiveBayes",
        (Parameter("smoothing", "added to each count", float, 1e-9, grid=(None, 0.1, 10.0)),),
    ),
    "ibk": BuiltIn(
        "standard.NearestNeighbour",
        "lazy.IBk",
        (
            Parameter("k", "neighbours", weka="-K", grid=(None, 3, 7, 15)),
            Parameter("weighted", "nearer neighbours count more", bool, weka="-I"),
        ),
    ),
    "mlp": BuiltIn(
        "standard.MultilayerPerceptron",
        "functions.MultilayerPerceptron",
        (
            Parameter("hidden", "units in the layer", high=4096, weka="-H", grid=(None, 4, 32)),
            Parameter("learning_rate", "the step", float, 1e-9, 1, "-L"),
            Parameter("epochs", "the most passes", weka="-N"),
        ),
    ),
    "adaboost": BuiltIn(
        "standard.AdaBoost",
        "meta.AdaBoostM1",
        (Parameter("iterations", "stumps", high=10_000, weka="-I", grid=(None, 30, 100)),),
    ),
    "bagging": BuiltIn(
        "standard.Bagging",
        "meta.Bagging",
        (
            Parameter("trees", "how many", high=10_000, weka="-I", grid=(None, 30)),
            Parameter("leaf_size", "the fewest rows in a leaf", grid=(None, 10)),
        ),
    ),
    "zero-r": BuiltIn("base.ZeroR", "rules.ZeroR"),
    "gradient-boosting": BuiltIn(
        "gradient_boosting.GradientBoosting",
        parameters=(
            Parameter("rounds", "trees a class", high=10_000),
            Parameter("leaves", "the most in a tree", low=2, high=10_000, grid=(None, 4)),
            Parameter("learning_rate", "each tree's weight", float, 1e-9, 1, grid=(None, 0.03)),
        ),
    ),
}
_KERNELS = {
    "smo-npk": "NormalizedPolyKernel",
    "smo-linear": "PolyKernel",
    "smo-rbf": "RBFKernel",
}


@dataclass(frozen=True)
class Spec:
    """The name of a classifier, and the parameters that differ from its defaults."""

    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        settings = (f"{key}={_spell(value)}" for key, value in self.parameters.items())
        return ":".join([self.name, *settings])


def split_specs(listed: str | None) -> list[str]:
    """The classifiers in a comma-separated list, in which commas may part parameters too.

    >>> split_specs("j48:confidence=0.1,leaf_size=5, ibk:k=3,lr")
    ['j48:confidence=0.1:leaf_size=5', 'ibk:k=3', 'lr']
    """
    specs: list[str] = []
    for piece in filter(None, map(str.strip, (listed or "").split(","))):
        if specs and "=" in piece.partition(":")[0]:
            specs[-1] += f":{piece}"
        else:
            specs.append(piece)
    return list(dict.fromkeys(specs))


def parse_spec(spec: str) -> Spec:
    """A built-in classifier's parameters are checked here, and a plugin's when it is made.

    >>> parse_spec("smo-rbf:c=10:gamma=0.5")
    Spec(name='smo-rbf', parameters={'C': 10.0, 'gamma': 0.5})
    """
    name, *settings = (part.strip() for part in spec.replace(",", ":").split(":"))
    parameters = {}
    for setting in filter(None, settings):
        key, equals, text = (part.strip() for part in setting.partition("="))
        key, value = key.replace("-", "_"), _value(text) if equals else True
        if name in BUILT_IN:
            parameter = _parameter(name, key)
            key, value = parameter.name, parameter.check(value, name)
        if key in parameters:
            raise SentpruneError(
                f"{spec} sets {key} twice. To compare values, name {name} once for each."
            )
        parameters[key] = value
    return Spec(name, parameters)


def _parameter(name: str, key: str) -> Parameter:
    known = BUILT_IN[name].parameters
    for parameter in known:
        if key.casefold() == parameter.name.casefold():
            return parameter
    listed = ", ".join(f"{each.name} ({each.meaning})" for each in known)
    fix = f"It takes {listed}, as in {name}:{known[0].name}=VALUE." if known else "It takes none."
    raise SentpruneError(f"{name} has no parameter {key!r}. {fix}")


def _value(text: str) -> Any:
    for convert in (int, float):
        try:
            number = convert(text)
        except ValueError:
            continue
        return text if isinstance(number, float) and math.isnan(number) else number
    return _WORDS.get(text.casefold(), text)


def _spell(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def tuning_grid(spec: str) -> list[str]:
    """The specs that tuning tries, with `spec` first. What `spec` sets stays fixed.

    >>> tuning_grid("j48:leaf_size=5")
    ['j48:leaf_size=5', 'j48:leaf_size=5:confidence=0.05']
    """
    given = parse_spec(spec)
    known = BUILT_IN[given.name].parameters if given.name in BUILT_IN else ()
    free = [each for each in known if each.grid and each.name not in given.parameters]
    grid = [spec]
    for values in list(itertools.product(*(each.grid for each in free)))[1:]:
        changed = {
            p.name: value for p, value in zip(free, values, strict=True) if value is not None
        }
        grid.append(str(Spec(given.name, {**given.parameters, **changed})))
    return grid


def weka_options(spec: str) -> list[str]:
    """Weka's class, below `weka.classifiers`, and its options for the same classifier.

    >>> weka_options("j48:confidence=0.1")
    ['trees.J48', '-C', '0.1']
    """
    given = parse_spec(spec)
    if given.name not in BUILT_IN or not BUILT_IN[given.name].weka:
        theirs = ", ".join(name for name, each in BUILT_IN.items() if each.weka)
        raise SentpruneError(f"Weka has no {given.name}. Choose from: {theirs}.")
    options: list[str] = []
    kernel: list[str] = []
    defaults = {"smo-npk": {"exponent": 2}, "random-forest": {"trees": 100}}.get(given.name, {})
    for key, value in {**defaults, **given.parameters}.items():
        if not (flag := _parameter(given.name, key).weka):
            raise SentpruneError(f"Weka's {given.name} has nothing like {key}. Leave it out.")
        words = [flag] * value if isinstance(value, bool) else [flag, _spell(value)]
        (kernel if key in ("exponent", "gamma") else options).extend(words)
    if given.name in _KERNELS:
        kind = f"weka.classifiers.functions.supportVector.{_KERNELS[given.name]}"
        options += ["-K", " ".join([kind, *kernel])]
    if given.name == "cvr" and options:
        options = ["-W", "weka.classifiers.trees.M5P", "--", *options]
    return [BUILT_IN[given.name].weka, *options]
