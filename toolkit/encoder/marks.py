"""Sentences whose deletable phrases are marked with what their loss costs."""

import json
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text

_BRACE = re.compile(r"(\{[123!]\s|\})")
_MARK = re.compile(r"\{[123!]\s[^{}]*[^\W\d]{2}[^{}]*\}")
_EXAMPLE = "It closed {2 on Friday}."
_HELD_OUT_ONE_IN = 10

T = TypeVar("T")


class Grade(IntEnum):
    """What deleting some words costs a reader, from nothing to the grammar."""

    PADDING = 0
    DETAIL = 1
    CONTENT = 2
    ESSENTIAL = 3
    CORE = 4


_GRADES = dict(zip("123!", Grade, strict=False))


class Phrase(NamedTuple):
    """A marked span of characters."""

    start: int
    end: int
    grade: Grade


@dataclass(frozen=True)
class Marked:
    """A sentence, and its phrases with each one before those inside it."""

    text: str
    phrases: tuple[Phrase, ...]
    genre: str = ""

    @property
    def is_held_out(self) -> bool:
        """Whether the recipe keeps it from the encoder, so that a classifier can learn from it."""
        return digest(self.text) % _HELD_OUT_ONE_IN == 0


def digest(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def parse_marks(marked: str, genre: str = "") -> Marked:
    """Read one marked sentence.

    >>> parse_marks("It closed {2 on Friday}.").text
    'It closed on Friday.'
    """
    text = ""
    phrases: list[Phrase] = []
    opened: list[int] = []
    for piece in _BRACE.split(marked):
        if piece == "}":
            if not opened:
                raise ValueError("a } closes nothing")
            index = opened.pop()
            phrases[index] = phrases[index]._replace(end=len(text))
        elif _BRACE.fullmatch(piece):
            opened.append(len(phrases))
            phrases.append(Phrase(len(text), len(text), _GRADES[piece[1]]))
        elif "{" in piece:
            raise ValueError("a { is not followed by 1, 2, 3 or ! and a space")
        else:
            text += piece
    if opened:
        raise ValueError("a mark is never closed")
    return Marked(text, tuple(phrases), genre)


def read_marks(path: Path, encoding: str | None = None) -> list[Marked]:
    """Read a marked sentence a line, or JSON Lines with the keys `marked` and maybe `genre`."""

    def parse(record: dict[str, str]) -> Marked:
        return parse_marks(record["marked"], str(record.get("genre", "")))

    sentences = _read(path, encoding, "marked", parse, f"Write it like: {_EXAMPLE}")
    if not any(sentence.phrases for sentence in sentences):
        raise SentpruneError(f"{path} has no marks. Write them like: {_EXAMPLE}")
    return sentences


def read_prose(path: Path, encoding: str | None = None) -> list[str]:
    """Read a sentence a line, or JSON Lines with the key `text`."""
    return _read(
        path, encoding, "text", lambda each: str(each["text"]), "Give one sentence a line."
    )


def looks_like_marks(head: str) -> bool:
    """Whether the start of a file has marks in a quarter of its lines."""
    if "@data" in head.lower():  # ARFF's sparse rows look the same
        return False
    lines = [line for line in head.splitlines() if line.strip()]
    return 4 * sum(bool(_MARK.search(line)) for line in lines) > len(lines)


def _read(
    path: Path, encoding: str | None, key: str, parse: Callable[[dict[str, str]], T], fix: str
) -> list[T]:
    with open_text(path, encoding) as file:
        lines = [line.strip() for line in file]
    found, is_json = [], any(line.startswith('{"') for line in lines)
    for number, line in enumerate(lines, 1):
        try:
            if line:
                found.append(parse(json.loads(line) if is_json else {key: line}))
        except json.JSONDecodeError:
            raise SentpruneError(
                f"{path}, line {number}, is not JSON like its other lines. Mend or remove it."
            ) from None
        except (ValueError, KeyError, TypeError) as error:
            cause = f"it has no {key!r}" if isinstance(error, KeyError) else error
            raise SentpruneError(f"Cannot read {path}, line {number}: {cause}. {fix}") from None
    return found
