"""The `feature` decorator and the registry that it fills."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

import numpy as np

from sentprune.errors import SentpruneError, unknown_name
from sentprune.storage.plugins import running_plugins
from sentprune.syntax.candidates import Candidate

Kind = Literal["numeric", "boolean", "nominal"]
Value = float | bool | str | None
F = TypeVar("F", bound=Callable[[Candidate], Value])

_TYPES: dict[str, tuple[type, ...]] = {
    "numeric": (numbers.Real,),
    "boolean": (bool, np.bool_),
    "nominal": (str,),
}
_EXPECTED = {"numeric": "a finite number", "boolean": "True or False", "nominal": "a string"}


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    kind: Kind
    function: Callable[[Candidate], Any]

    @property
    def description(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    @property
    def is_plugin(self) -> bool:
        return not self.function.__module__.startswith(f"{__package__}.")

    def values(self, candidates: Sequence[Candidate]) -> list[Any]:
        """The feature of each candidate; None is a missing value."""
        if self.is_plugin:
            with running_plugins():
                return [self._checked_value(candidate) for candidate in candidates]
        return list(map(self.function, candidates))

    def _checked_value(self, candidate: Candidate) -> Any:
        try:
            value = self.function(candidate)
        except Exception as error:
            raise self._fault(f"raised {type(error).__name__} ({error})", candidate) from error
        if value is not None and (
            not isinstance(value, _TYPES[self.kind])
            or (isinstance(value, numbers.Real) and math.isinf(value))
        ):
            what = f"returned {value!r:.40}, not {_EXPECTED[self.kind]},"
            raise self._fault(what, candidate)
        return value

    def _fault(self, what: str, candidate: Candidate) -> SentpruneError:
        file = getattr(self.function, "__globals__", {}).get("__file__", "its plugin")
        return SentpruneError(
            f"The {self.kind} feature {self.name!r} {what} on {candidate.text!r:.60}. "
            f"Fix it in {file}."
        )


_features: dict[str, Feature] = {}


def feature(*, kind: Kind, group: str = "plugin", name: str | None = None) -> Callable[[F], F]:
    """Register a function of a candidate as a feature.

    Parameters
    ----------
    kind
        "numeric" for a number, "boolean" for True or False, "nominal" for a string. Any of them
        may return None for a missing value.
    group
        The heading under which `sentprune features` lists it.
    name
        By default the function's name.

    Examples
    --------
    >>> @feature(kind="boolean")
    ... def has_digit(candidate: Candidate) -> bool:
    ...     return any(character.isdigit() for character in candidate.text)
    >>> get_feature("has_digit").kind
    'boolean'
    """
    if kind not in get_args(Kind):
        raise unknown_name("feature kind", kind, get_args(Kind))

    def register(function: F) -> F:
        new = Feature(name or function.__name__, group, kind, function)
        old = _features.get(new.name)
        if old and old.function.__module__ != function.__module__:
            raise SentpruneError(f"There is a feature named {new.name!r} already. Rename yours.")
        _features[new.name] = new
        return function

    return register


def all_features() -> list[Feature]:
    return list(_features.values())


def get_feature(name: str) -> Feature:
    if name not in _features:
        raise unknown_name("feature", name, _features, "load its plugin with --plugin FILE")
    return _features[name]
