"""Sentences whose deletable phrases are marked with what their loss costs."""

import json
import re
import zlib
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text

_BRACE = re.compile(r"(\{[123!] |\})")
_HELD_OUT_ONE_IN = 10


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
        """Whether the shipped encoder never learnt from it, so that a classifier can."""
        return is_held_out(self.text)


def is_held_out(text: str) -> bool:
    return zlib.crc32(text.encode()) % _HELD_OUT_ONE_IN == 0


def parse_marks(marked: str, genre: str = "") -> Marked:
    """Read one marked sentence.

    >>> parse_marks("It closed {2 on Friday}.").text
    'It closed on Friday.'
    """
    text, phrases, opened = "", [], []
    for piece in _BRACE.split(marked):
        if piece == "}":
            if not opened:
                raise ValueError("a } closes nothing")
            index = opened.pop()
            phrases[index] = phrases[index]._replace(end=len(text))
        elif _BRACE.fullmatch(piece):
            opened.append(len(phrases))
            phrases.append(Phrase(len(text), len(text), _GRADES[piece[1]]))
        else:
            text += piece
    if opened:
        raise ValueError("a mark is never closed")
    return Marked(text, tuple(phrases), genre)


def read_marks(path: Path) -> list[Marked]:
    """Read a marked sentence a line, or JSON Lines with the keys `marked` and maybe `genre`."""
    sentences = []
    with open_text(path) as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if not line:
                continue
            try:
                record = json.loads(line) if line.startswith('{"') else {"marked": line}
                sentences.append(parse_marks(record["marked"], str(record.get("genre", ""))))
            except (ValueError, KeyError, TypeError) as error:
                raise SentpruneError(
                    f"{path}, line {number}, is not a marked sentence ({error}). "
                    "Write it like: It closed {2 on Friday}."
                ) from None
    if not any(sentence.phrases for sentence in sentences):
        raise SentpruneError(f"{path} has no marks. Write them like: It closed {{2 on Friday}}.")
    return sentences
