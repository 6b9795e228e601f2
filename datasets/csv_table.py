"""CSV files as DataFrames. pandas parses them; `cells` reads the columns that it leaves as text."""

import contextlib
import csv
import functools
import io
import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sentprune.datasets import cells, frames
from sentprune.datasets.cells import FEW_VALUES, MISSING, Floats, Reading
from sentprune.datasets.csv_layout import Layout, may_be_totals
from sentprune.datasets.frames import Batch, TableFile
from sentprune.datasets.table import Attribute, CodedValues
from sentprune.errors import SentpruneError, warn

# Above this a double no longer tells neighbouring whole numbers apart.
_EXACT = 2.0**53
_MAX_STRAY_SHARE = 0.1

Locate = Callable[[int], str]
"""Gives the file and line of a row."""


@dataclass(frozen=True)
class _TypedColumn:
    values: Any
    attribute: Attribute
    remark: str = ""
    unusable: str = ""


def parse_csv(source: bytes, layout: Layout) -> TableFile:
    """The table in the whole text of a file, given as UTF-8 with newlines for line ends."""
    frame = _parse_body(source, layout)

    @functools.cache
    def lines() -> list[int]:
        return [line for line, _ in layout.body(_lines(source))]

    def locate(row: int) -> str:
        return f"{layout.path}, line {lines()[row]}"

    if _ends_in_sums(frame):
        layout.warnings[f"{locate(len(frame) - 1)} is left out: it sums the rows above."] = None
        frame = frame.iloc[:-1]
    names = layout.names
    unnamed = [
        n for n, cell in zip(names, layout.header, strict=True) if layout.header_line and not cell
    ]
    frame = frame.set_axis(names, axis=1)
    numbers = frame.select_dtypes("number")
    typed = {
        name: _type_column(name, frame[name], layout, locate)
        for name in frame.columns.difference(numbers.columns, sort=False)
    }
    others = pd.DataFrame({name: each.values for name, each in typed.items()}, frame.index)
    frame = pd.concat([numbers, others], axis=1)[names]
    frame = frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])

    for message in layout.warnings:
        warn(message)
    unusable = {name: each.unusable for name, each in typed.items() if each.unusable}
    unusable |= {name: frames.NO_NAME for name in unnamed if name in frame}
    return TableFile(
        frames.annotate(frame, [each.attribute for each in typed.values()], unusable),
        {name: each.remark for name, each in typed.items() if each.remark},
    )


def _lines(source: bytes) -> Iterable[str]:
    return io.TextIOWrapper(io.BytesIO(source), "utf-8", newline="\n")


def _parse_body(source: bytes, layout: Layout) -> pd.DataFrame:
    """The rows of data, with plain numbers parsed and all else as text.

    Most files go straight to pandas. Where its result shows signs of rows that are not data, or
    are short (it fills those without a word), `Layout.body` goes through the file first.
    """
    body = source.split(b"\n", layout.first_line - 1)[-1]
    with contextlib.suppress(pd.errors.ParserError):
        frame = _parse(body, layout.dialect, layout)
        if _is_tidy(frame, body, layout):
            return frame
        if len(frame) == sum(1 for _ in layout.body(_lines(source))):
            return frame
    tidied = io.StringIO(newline="")
    csv.writer(tidied).writerows(row for _, row in layout.body(_lines(source)))
    if not tidied.tell():
        raise SentpruneError(f"{layout.path} has no rows of data. Add some.")
    return _parse(tidied.getvalue().encode(), {"delimiter": ","}, layout)


def _parse(body: bytes, dialect: dict[str, Any], layout: Layout) -> pd.DataFrame:
    """Raises a ParserError if the rows are wider or narrower than the header."""
    # Without evidence, a point between semicolons must come to `cells`, which may doubt it.
    point = layout.point or ("," if layout.semicolons else ".")
    width = len(layout.header)
    plain = [column for column in range(width) if layout.is_plain(column, point)]
    read = functools.partial(
        pd.read_csv,
        sep=r"\s+" if dialect["delimiter"] == " " else dialect["delimiter"],
        quoting=dialect.get("quoting", csv.QUOTE_MINIMAL),
        skipinitialspace=True,
        header=None,
        decimal=point,
        keep_default_na=False,
    )
    words = {column: set(layout.sample[column]) for column in set(range(width)) - set(plain)}
    few = len(layout.sample[0]) / 2
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such a column is read again
        frame = read(
            io.BytesIO(body),
            dtype={column: "category" if len(words[column]) < few else object for column in words},
            na_values=sorted(MISSING),
        )
    if frame.shape[1] != width:
        raise pd.errors.ParserError("the first row has another width")
    frame = frame.copy()  # joins the columns of one type, which makes a wide table far quicker
    numbers = frame.select_dtypes("number")
    inexact = numbers.columns[np.maximum(numbers.max(), -1.0 * numbers.min()) >= _EXACT]
    with_na = [column for column, found in words.items() if all(map(_is_code, found - MISSING))]
    again = {*set(plain).difference(numbers.columns), *inexact}
    again.update(column for column in with_na if frame[column].hasnans)
    if again:
        columns = sorted(again)
        frame[columns] = read(io.BytesIO(body), usecols=columns, dtype=object, na_filter=False)
    return frame


def _is_code(value: str) -> bool:
    """Whether NA could be another of its kind: North America, beside EU and AS."""
    return len(value) == 2 and value.isalpha() and value.isupper()


def _is_tidy(frame: pd.DataFrame, body: bytes, layout: Layout) -> bool:
    first, last = frame.iloc[:, 0], frame.iloc[:, -1]
    labels = first.unique().tolist() if first.dtype.kind == "O" else []
    few_labels = labels if len(labels) < 10_000 else labels[-10:]
    return (
        len(frame) == body.count(b"\n", 0, len(body) - 1) + 1
        and not last.hasnans
        and not (last.dtype.kind == "O" and last.isin(["", layout.header[-1]]).any())
        and not may_be_totals([*few_labels, *frame.iloc[-1]])
    )


def _ends_in_sums(frame: pd.DataFrame) -> bool:
    """Whether the last row is the sum of the others, in whatever language it says so."""
    numbers = frame.select_dtypes("number")
    if len(frame) < 4 or numbers.empty:
        return False
    last = numbers.iloc[-1].dropna()
    # One column settles it for nearly every file, and spares summing them all.
    for columns in (last.index[-1:], last.index):
        if not np.allclose(numbers[columns].iloc[:-1].sum(), last[columns], rtol=1e-6):
            return False
    above = numbers[last.index].iloc[:-1]
    telling = int(((above.count() > 2) & (last.abs() > above.abs().max())).sum())
    words = frame.drop(columns=numbers.columns)
    is_new = all(
        pd.isna(cell) or not cell or cell not in set(words[c].iloc[:-1])
        for c, cell in words.iloc[-1].items()
    )
    return is_new and telling >= (1 if words.shape[1] else 2)


def _type_column(name: str, column: pd.Series, layout: Layout, locate: Locate) -> _TypedColumn:
    positions, texts = cells.distinct_cells(column)
    counts = np.bincount(positions)

    def first(cell: int) -> str:
        row = int(np.argmax(positions == cell))
        return f"{locate(row)}: {texts[cell]!r} in the column {name!r}"

    reading = _read_values(texts, layout)
    if reading is None:
        return _type_words(name, positions, texts)
    for cell, doubt in reading.doubts.items():
        why = "ambiguous dates" if reading.date_format else "ambiguous numbers"
        return _TypedColumn(
            _as_text(positions, texts), Attribute(name), f"{first(cell)} {doubt}.", why
        )

    remark = ""
    if (faulty := reading.strays | np.isinf(reading.numbers)).any():
        kind = "a date" if reading.date_format else "a number"
        stray = int(np.argmax(faulty))
        cause = f"{first(stray)} is not {kind} like the others"
        if not _are_slips(reading, counts, texts):
            return _type_mixed(name, positions, texts, reading, cause)
        remark = _counted_as_missing(cause, int(counts[faulty].sum()))
    numbers = np.where(faulty, np.nan, reading.numbers)[positions]
    attribute = Attribute(name, None, reading.unit, reading.date_format)
    if reading.date_format:
        return _TypedColumn(cells.as_dates(numbers), attribute, remark)
    whole = np.all((numbers % 1 == 0) & (np.abs(numbers) < _EXACT))
    return _TypedColumn(numbers.astype(np.int64) if whole else numbers, attribute, remark)


def _read_values(texts: list[str], layout: Layout) -> Reading | None:
    """The cells as numbers or dates; None if they are words, or ids too long for a double."""
    if all(map(cells.is_gap, texts)):
        return None
    sample = [text for text in texts[:: 1 + len(texts) // 200] if not cells.is_gap(text)]
    if any(len(text) > 15 for text in sample) and all(map(str.isdigit, sample)):
        return None
    readings = []
    if 4 * sum(map(cells.is_number, sample)) >= len(sample):
        readings.append(cells.read_numbers(texts, layout.point, semicolons=layout.semicolons))
    if all(reading.strays.any() for reading in readings):
        readings += [cells.read_dates(texts)] if any(map(cells.is_date, sample[:5])) else []
    return min(readings, key=lambda reading: reading.strays.sum(), default=None)


def _are_slips(reading: Reading, counts: NDArray[np.intp], texts: list[str]) -> bool:
    """Whether the strays are slips or words for a gap, and not levels such as 1, 2 and "more"."""
    known = np.isfinite(reading.numbers)
    # A spreadsheet's errors, such as #DIV/0!, are never levels.
    words = reading.strays & ~np.array([text[:1] + text[-1:] in ("#!", "#?") for text in texts])
    if not known.any() or known.sum() < words.sum():
        return False
    if known.sum() <= FEW_VALUES and (counts[words] > 1).any():
        return False
    few = max(1, _MAX_STRAY_SHARE * counts[known].sum())
    return bool(counts[words].sum() <= few or (words.sum() <= 3 and known.sum() > FEW_VALUES))


def _counted_as_missing(cause: str, count: int) -> str:
    others = f" So do {count - 1:,} more of its cells." if count > 1 else ""
    return f"{cause}, and counts as missing.{others}"


def _type_mixed(
    name: str,
    positions: NDArray[np.intp],
    texts: list[str],
    reading: Reading,
    cause: str,
) -> _TypedColumn:
    if len(texts) > max(FEW_VALUES, len(positions) / 2):
        why = f"a mix of {'dates' if reading.date_format else 'numbers'} and text"
        return _TypedColumn(_as_text(positions, texts), Attribute(name), unusable=why)
    typed = _type_words(name, positions, texts)
    if len(texts) <= FEW_VALUES and 2 * reading.strays[positions].sum() > len(positions):
        return typed
    return replace(typed, remark=f"{cause}, so the column is read as nominal.")


def _type_words(name: str, positions: NDArray[np.intp], texts: list[str]) -> _TypedColumn:
    values, remark = sorted(set(texts) - MISSING), ""
    if not values:
        return _TypedColumn(np.full(len(positions), np.nan), Attribute(name))
    if "NA" in texts and len(values) > 1 and all(map(_is_code, values)):
        values = sorted([*values, "NA"])
        remark = f"NA in the column {name!r} is read as a code like the others, not as missing."
    codes = pd.Index(values, dtype=object).get_indexer(texts)[positions]
    if frames.is_free_text(len(values), int((codes >= 0).sum())):
        return _TypedColumn(_as_text(positions, texts), Attribute(name))
    spellings: dict[str, str] = {}
    for value in values if len(values) <= FEW_VALUES else ():
        if (other := spellings.setdefault(value.casefold(), value)) != value:
            remark = f"{other!r} and {value!r} in the column {name!r} count as two values."
    return _TypedColumn(pd.Categorical.from_codes(codes, values), Attribute(name), remark)


def _as_text(positions: NDArray[np.intp], texts: list[str]) -> Any:
    return pd.Series([None if text in MISSING else text for text in texts]).array[positions]


def csv_batches(
    lines: Iterable[str], layout: Layout, attributes: Sequence[Attribute], size: int
) -> Iterator[Batch]:
    """The rows of a file, `size` at a time, with their columns read as `attributes`."""
    names = layout.names
    wanted = frames.match_columns(names, [each.name for each in attributes], layout.path)
    places = {name: position for position, name in enumerate(names)}
    readers = [_ColumnReader(attribute, layout) for attribute in attributes]
    body = layout.body(lines)
    while batch := list(itertools.islice(body, size)):
        numbers, rows = zip(*batch, strict=True)
        texts = np.array(rows, object)
        columns = [
            reader.read(texts[:, places[name]], numbers)
            for reader, name in zip(readers, wanted, strict=True)
        ]
        yield Batch(names, rows, CodedValues(np.column_stack(columns), attributes))
    for message in (*layout.warnings, *(each.remark() for each in readers if each.strays)):
        warn(message)


class _ColumnReader:
    """Reads one column, batch after batch, as an attribute that a model knows."""

    def __init__(self, attribute: Attribute, layout: Layout) -> None:
        self.attribute, self.layout = attribute, layout
        self.strays, self._cause = 0, ""

    def remark(self) -> str:
        return _counted_as_missing(self._cause, self.strays)

    def read(self, column: NDArray[Any], lines: Sequence[int]) -> Floats:
        attribute, layout = self.attribute, self.layout
        positions, texts = cells.distinct_cells(column)

        def first(cell: int) -> str:
            line = lines[int(np.argmax(positions == cell))]
            return f"{layout.path}, line {line}: {texts[cell]!r} in the column {attribute.name!r}"

        if attribute.values is not None:
            numbers = frames.codes(pd.Series(texts, dtype=object), attribute)
            faulty = np.isnan(numbers) & ~np.array([text in MISSING for text in texts])
            fault = "is not a value that the model knows"
        else:
            reading = frames.read_like(texts, attribute, layout.point, semicolons=layout.semicolons)
            for cell, doubt in reading.doubts.items():
                raise SentpruneError(f"{first(cell)} {doubt}.")
            if np.isfinite(reading.numbers).any():
                frames.check_notation(attribute, reading.unit, reading.date_format)
            # Later batches may be too few dates to tell day from month.
            date_format = reading.date_format or attribute.date_format
            self.attribute = replace(attribute, date_format=date_format)
            faulty = reading.strays | np.isinf(reading.numbers)
            numbers, fault = np.where(faulty, np.nan, reading.numbers), "is not a number"
        if faulty.any():
            self._cause = self._cause or f"{first(int(np.argmax(faulty)))} {fault}"
            self.strays += int(faulty[positions].sum())
        return numbers[positions]
