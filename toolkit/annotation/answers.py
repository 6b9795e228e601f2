"""The CSV file that a page saves, read back even after a spreadsheet has saved it again."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentprune.errors import SentpruneError, check_version, warn
from sentprune.storage.delimited import read_rows
from sentprune.storage.files import read_text

VERSION = 1
AnswerValues = Mapping[str, int]
"""The value of each way, in lower case, to write an answer."""

_COLUMNS = ("version", "batch", "page", "name", "item")
_ZERO_DECIMALS = re.compile(r"(?<=\d)[.,]0{1,2}$")
_THOUSANDS = re.compile(r"(?<=\d)[,.'\s](?=\d{3}$)")
_UNDECODED = re.compile(r"[\udc80-\udcff]")


@dataclass(frozen=True)
class Answers:
    path: Path
    batch: str
    page: int
    name: str
    values: Mapping[int, tuple[int, ...]]
    """By item, from 0: a value for each question. Items not fully answered are absent."""

    def has_name_of(self, other: "Answers") -> bool:
        names = self.name.casefold(), other.name.casefold()
        if sum(bool(_UNDECODED.search(name)) for name in names) != 1:
            return names[0] == names[1]
        # One file was saved in an unknown encoding, so only the plain letters can be compared.
        first, second = (name.encode("ascii", "ignore") for name in names)
        return first == second and bool(first.strip())

    def check_covers(self, item_count: int) -> None:
        if self.values and max(self.values) >= item_count:
            raise SentpruneError(
                f"{self.path} has an item {max(self.values) + 1}, and its page only {item_count}. "
                "Save the file from the page again."
            )
        if len(self.values) < item_count:
            warn(
                f"{self.path} is unfinished: {self.name} answered {len(self.values)} of "
                f"{item_count}. Those answers are used."
            )


def holds_answers(path: Path, questions: Sequence[str], encoding: str | None = None) -> bool:
    """Whether some line of the file names the columns that a page saves."""
    lines = _read(path, encoding).lower().splitlines()
    return any({*_COLUMNS, *questions} <= set(re.findall(r"\w+", line)) for line in lines)


def read_answers(
    path: Path, questions: Sequence[str], scale: AnswerValues, encoding: str | None = None
) -> Answers:
    wanted = (*_COLUMNS, *questions)
    header: list[str] = []
    owners: dict[tuple[str, int, str], str] = {}
    values: dict[int, tuple[int, ...]] = {}
    for line, written in read_rows(_read(path, encoding), path):
        # Cell by cell: a full-width quotation mark in a sentence must not become one of CSV's.
        cells = [unicodedata.normalize("NFKC", cell) for cell in written]
        lowered = [cell.strip().lower() for cell in cells]
        if set(wanted) <= set(lowered):
            header = lowered
            continue
        row = dict(zip(header, map(str.strip, cells), strict=False))
        if not any(row.get(column) for column in wanted[1:]):
            continue
        where = f"{path}, line {line}"
        check_version(where, "answer", _whole_number(row, "version", where), VERSION)
        name = " ".join(row.get("name", "").split())
        owner = (row.get("batch", "").lower(), _whole_number(row, "page", where), name.casefold())
        owners.setdefault(owner, name)
        if len(owners) > 1:
            raise SentpruneError(
                f"{where} has another batch, page or name than the rows above it. "
                "Keep each person's answers in a file of their own."
            )
        item = _whole_number(row, "item", where) - 1
        given = [_value(row, question, scale, where) for question in questions]
        if item in values:
            raise SentpruneError(f"{where} answers item {item + 1} again. Delete one of the rows.")
        if None not in given:
            values[item] = tuple(value for value in given if value is not None)
    if not owners:
        raise SentpruneError(
            f"{path} holds no answers under the columns {', '.join(wanted)}. "
            "Give the CSV files that the pages saved."
        )
    (((batch, page, _), name),) = owners.items()
    return Answers(path, batch, page, name, values)


def refuse_duplicates(
    answers: Sequence[Answers], is_same: Callable[[Answers, Answers], bool], fix: str
) -> None:
    for first, second in itertools.combinations(answers, 2):
        if is_same(first, second):
            raise SentpruneError(
                f"{second.path} ({second.name}, {len(second.values)} answers) is a duplicate of "
                f"{first.path} ({first.name}, {len(first.values)} answers). {fix}"
            )


def _read(path: Path, encoding: str | None) -> str:
    """Ids and answers are ASCII, so any encoding will do. Names stay as distinct as their bytes."""
    return read_text(path, encoding, errors="surrogateescape")


def _plain(cell: str) -> str:
    """Undo a spreadsheet's number formats."""
    return _THOUSANDS.sub("", _ZERO_DECIMALS.sub("", cell.lower()))


def _whole_number(row: Mapping[str, str], column: str, where: str) -> int:
    cell = _plain(row.get(column, ""))
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", cell):
        raise SentpruneError(
            f"{where} has {cell[:20]!r} under {column}, not a number from 1. Correct that row."
        )
    return int(cell)


def _value(row: Mapping[str, str], column: str, scale: AnswerValues, where: str) -> int | None:
    cell = row.get(column, "")
    if cell and _plain(cell) not in scale:
        raise SentpruneError(
            f"{where} has {cell[:20]!r} under {column}. Write one of {', '.join(scale)}."
        )
    return scale.get(_plain(cell))
