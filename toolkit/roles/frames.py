"""A predicate with its arguments, each named by its head word."""

from dataclasses import dataclass

from sentprune.syntax.sentence import Sentence


@dataclass(frozen=True)
class Argument:
    head: int
    role: str
    """A0 to A4, or a modifier such as AM-TMP."""


@dataclass(frozen=True)
class Frame:
    predicate: int
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Annotated:
    """A parsed sentence with its true frames: what the labeller learns from and is scored on."""

    sentence: Sentence
    frames: tuple[Frame, ...]
