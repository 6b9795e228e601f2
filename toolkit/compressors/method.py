"""The one interface of all compression methods."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sentprune.datasets.pairs import Pair
from sentprune.encoder.costs import CostEncoder
from sentprune.errors import SentpruneError, unknown_name
from sentprune.storage.model_file import ModelFile, reporting_damage
from sentprune.syntax.parser import DEFAULT_PARSER
from sentprune.syntax.sentence import Sentence

SHIPPED_MODELS = Path(__file__).parent / "models"
DEFAULT_MODEL = "subtree"
_COSTS = "costs/"
# Imported on demand, so that one method never pays for another's libraries.
METHODS = {
    "subtree": "subtree.Subtree",
    "mln": "mln.method.MarkovLogic",
    "mln-no-srl": "mln.method.MarkovLogicWithoutRoles",
    "mcdonald": "mcdonald.McDonald",
    "lstm": "lstm.method.Lstm",
    "neural": "neural.method.Neural",
}


@dataclass(frozen=True)
class Choice:
    """A method's verdict on one sentence, token by token."""

    keep: NDArray[np.bool_]
    scores: NDArray[np.float64]
    """Finite, and on the scale of log-odds: above zero speaks for keeping the token."""
    priorities: NDArray[np.float64] | None = None
    """What a character of each token is worth under a budget, if not what its score says."""


@dataclass(frozen=True)
class Training:
    """What `sentprune train` hands to a method."""

    data: str
    train: Sequence[Pair]
    dev: Sequence[Pair]
    """For thresholds and stopping; held out from `train`."""
    parser: str = DEFAULT_PARSER
    seed: int = 1
    ratio: float | None = None
    """The character ratio to aim for on `dev`; None means that of its references."""
    epochs: int | None = None
    classifier: str | None = None
    features: Sequence[str] = field(default_factory=tuple)
    start_from: str | None = None
    """A model or an encoder to fine-tune."""


class Method(ABC):
    parser: str = DEFAULT_PARSER
    data: str = ""
    reads_trees: bool = True
    """If not, it does as well with any parser."""
    cost_encoder: CostEncoder | None = None
    """One that was fine-tuned for this model, in place of the shipped one."""
    needs_entities: bool = False
    """Named entities take a third of the parser's time, so they are found only on request."""

    @abstractmethod
    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        """The words to keep in each sentence, by the method's own algorithm. None is empty."""

    @classmethod
    @abstractmethod
    def train(cls, training: Training) -> Self: ...

    @abstractmethod
    def to_file(self) -> ModelFile: ...

    @classmethod
    @abstractmethod
    def from_file(cls, file: ModelFile) -> Self: ...


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    module, _, attribute = METHODS[name].rpartition(".")
    found: type[Method] = getattr(
        importlib.import_module(f"{__package__}.methods.{module}"), attribute
    )
    return found


def shipped_models() -> list[str]:
    return sorted(path.stem for path in SHIPPED_MODELS.glob("*.model"))


def model_path(model: str | Path) -> Path:
    """The file of a shipped model's name, or the path itself."""
    if isinstance(model, str) and model in shipped_models():
        return SHIPPED_MODELS / f"{model}.model"
    path = Path(model)
    if not path.exists() and not path.suffix and len(path.parts) <= 1:
        raise unknown_name("model", str(model), shipped_models(), "give the path of a model file")
    return path


def load_method(model: str | Path) -> Method:
    path = model_path(model)
    file = ModelFile.read(path)
    if file.method == "classifier":
        raise SentpruneError(f"{path} classifies tables. Use it with sentprune predict.")
    with reporting_damage(path):
        return restore_method(file)


def restore_method(file: ModelFile) -> Method:
    method = method_class(file.method).from_file(file)
    method.parser, method.data = file.parser, file.data
    own = {
        name.removeprefix(_COSTS): body
        for name, body in file.members.items()
        if name.startswith(_COSTS)
    }
    method.cost_encoder = CostEncoder.from_members(own) if own else None
    return method


def store_method(method: Method) -> ModelFile:
    """The method's file, with its own cost encoder if it has one."""
    file = method.to_file()
    if method.cost_encoder:
        members = method.cost_encoder.to_members()
        file.members |= {_COSTS + name: body for name, body in members.items()}
    return file
