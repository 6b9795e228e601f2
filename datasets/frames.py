"""DataFrames as the coded values that classifiers take, and back. Names do the matching."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from sentprune.datasets import cells
from sentprune.datasets.cells import Floats
from sentprune.datasets.table import Attribute, CandidateRow, CodedValues, ColumnError

NOTATION = "sentprune_notation"
"""The key in a DataFrame's `attrs` of each column's `unit` and `date_format` in its file."""
UNUSABLE = "sentprune_unusable"
"""The key in `attrs` of the columns that their file shows to be no features, with the reasons."""
NO_NAME = "no name"
WEIGHT = "weight"
"""The level of a DataFrame's index that holds an ARFF file's weights, so they follow the rows."""
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_DATE_KINDS = ("datetime64", "datetime", "date")


@dataclass(frozen=True)
class TableFile:
    """What a CSV or ARFF file holds."""

    frame: pd.DataFrame
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By column, how cells that are not plainly of its type were read."""
    candidates: tuple[CandidateRow, ...] | None = None
    parser: str = ""


@dataclass(frozen=True)
class Batch:
    """Some rows of a file, for a model to classify."""

    names: Sequence[str]
    """All the file's columns."""
    rows: Sequence[Sequence[str]]
    """The cells as the file has them."""
    values: CodedValues
    weights: Floats | None = None


def named(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with text for column names, each of which must stand once."""
    names = pd.Index([str(name) for name in frame.columns])
    if names.has_duplicates:
        raise ColumnError(f"Two columns are named {names[names.duplicated()][0]!r}. Rename one.")
    return frame if names.equals(frame.columns) else frame.set_axis(names, axis=1)


def weights_of(frame: pd.DataFrame) -> Floats | None:
    if frame.index.names != ["row", WEIGHT]:
        return None
    return np.asarray(frame.index.get_level_values(WEIGHT), float)


def kind_of_column(column: pd.Series) -> str:
    """One of nominal (declared, or true and false), numeric, date and text."""
    if column.dtype.kind in "iuf":
        return "numeric"
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "nominal"
    inferred = types.infer_dtype(column, skipna=True)
    if inferred == "boolean":
        return "nominal"
    if inferred in _DATE_KINDS:
        return "date"
    return "numeric" if inferred in (*_NUMBER_KINDS, "timedelta64", "timedelta") else "text"


def is_free_text(values: int, rows: int) -> bool:
    """Whether so many distinct `values` in so many `rows` are too many for categories."""
    return values > max(cells.FEW_VALUES, 0.9 * rows)


def attribute_of(column: pd.Series) -> Attribute:
    """Categories keep their order, and other values are sorted."""
    name, kind = str(column.name), kind_of_column(column)
    if kind in ("numeric", "date"):
        unit, date_format = _notation(column)
        return Attribute(
            name, None, unit, date_format or (cells.ISO_DATES if kind == "date" else "")
        )
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = list(map(cells.spell, column.cat.categories))
    else:
        values = sorted(map(cells.spell, column.dropna().unique()))
    return Attribute(name, tuple(dict.fromkeys(values)) or None)


def _notation(column: pd.Series) -> tuple[str, str]:
    unit, date_format = column.attrs.get(NOTATION, {}).get(column.name, ("", ""))
    return unit, date_format


def attributes_of(frame: pd.DataFrame) -> tuple[Attribute, ...]:
    return tuple(attribute_of(column) for _, column in named(frame).items())


def encode(rows: Any, attributes: Sequence[Attribute]) -> CodedValues:
    """The values of `attributes` in a DataFrame or in `CodedValues`, matched by name.

    A value that an attribute does not list counts as missing. Other columns are passed over.

    >>> frame = pd.DataFrame({"id": [7, 8, 9], "colour": ["red", "teal", "blue"]})
    >>> encode(frame, [Attribute("colour", ("blue", "green", "red"))]).tolist()
    [[2.0], [nan], [0.0]]
    """
    if isinstance(rows, CodedValues):
        if rows.attributes == tuple(attributes):
            for own, attribute in zip(rows.attributes or (), attributes, strict=True):
                check_notation(attribute, own.unit, own.date_format)
            return rows
        rows = to_frame(rows, rows.attributes or ())
    frame = named(rows)
    names = match_columns(list(frame.columns), [attribute.name for attribute in attributes])
    values = np.empty((len(frame), len(attributes)), order="F")
    for position, (name, attribute) in enumerate(zip(names, attributes, strict=True)):
        column = frame[name]
        nominal = attribute.values is not None
        values[:, position] = codes(column, attribute) if nominal else _numbers(column, attribute)
    return CodedValues(np.ascontiguousarray(values), attributes)


def match_columns(names: Sequence[str], wanted: Sequence[str], where: object = "") -> list[str]:
    """Each wanted column's name among `names`: its own, or the only one to differ just in case."""
    exact, taken = set(names), set(wanted)
    loose: dict[str, list[str]] = {}
    for name in names:
        if name not in taken:
            loose.setdefault(cells.clean(name).casefold(), []).append(name)
    found = [
        [name] if name in exact else loose.get(cells.clean(name).casefold(), []) for name in wanted
    ]
    if absent := [repr(name) for name, each in zip(wanted, found, strict=True) if len(each) != 1]:
        more = f" and {len(absent) - 10} more" if len(absent) > 10 else ""
        raise ColumnError(
            f"{where or 'The table'} lacks the column{'s' * (len(absent) > 1)} "
            f"{', '.join(absent[:10])}{more}, which the model was fitted on. "
            "Add or rename what is missing."
        )
    return [each[0] for each in found]


def codes(column: pd.Series, attribute: Attribute) -> Floats:
    """The position of each cell among the attribute's values, or NaN."""
    positions, found = cells.factorize(column)
    exact = {value: code for code, value in enumerate(attribute.values or ())}
    names = list(map(cells.spell, found))
    matched = list(map(exact.get, names))
    if None in matched:
        unit, _ = _notation(column)
        by_meaning = {_meaning(value): code for value, code in reversed(exact.items())}
        matched = [
            by_meaning.get(_meaning(f"{name} {unit}")) if code is None else code
            for name, code in zip(names, matched, strict=True)
        ]
    return np.asarray(np.array([*matched, None], float)[positions])


def _meaning(value: str) -> Hashable:
    """What survives a parser: 01 may come back as 1.0, and TRUE as True or 1."""
    text = cells.clean(value)
    if text.casefold() in ("true", "false"):
        text = "1" if text.casefold() == "true" else "0"
    is_long = sum(map(str.isdigit, text)) > 15  # a double would merge neighbouring ids
    return text if is_long else cells.parse_quantity(text, ".") or text


def _numbers(column: pd.Series, attribute: Attribute) -> Floats:
    kind = kind_of_column(column)
    unit, date_format = _notation(column)
    if kind == "date":
        numbers, date_format = cells.milliseconds(column), cells.ISO_DATES
    elif types.is_timedelta64_dtype(column):
        numbers = column.dt.total_seconds().to_numpy(float) * 1000
    elif kind == "numeric" or types.is_bool_dtype(column):
        numbers = column.to_numpy(float, na_value=np.nan)
    else:
        positions, texts = cells.distinct_cells(column)
        reading = read_like(texts, attribute, None)
        strays = dict.fromkeys(np.flatnonzero(reading.strays).tolist(), "is no number")
        for position, fault in (strays | reading.doubts).items():
            raise ColumnError(
                f"The model takes numbers in the column {attribute.name!r}, "
                f"where {texts[position]!r} {fault}. Correct it."
            )
        numbers, unit, date_format = reading.numbers[positions], reading.unit, reading.date_format
    if not np.isnan(numbers).all():
        check_notation(attribute, unit, date_format)
    return np.where(np.isinf(numbers), np.nan, numbers)


def read_like(
    texts: Sequence[str], attribute: Attribute, point: str | None, *, semicolons: bool = False
) -> cells.Reading:
    """Distinct cells as values of a numeric attribute, which may have come from dates."""
    numbers = cells.read_numbers(texts, point, semicolons=semicolons)
    if not numbers.strays.any():
        return numbers
    dates = cells.read_dates(texts, attribute.date_format)
    return dates if dates.strays.sum() < numbers.strays.sum() else numbers


def check_notation(attribute: Attribute, unit: str, date_format: str) -> None:
    """Refuse numbers that mean something other than the attribute's."""
    if bool(date_format) != bool(attribute.date_format):
        found, fitted = ("dates", "numbers") if date_format else ("numbers", "dates")
        raise ColumnError(
            f"The column {attribute.name!r} holds {found}, and the model was fitted on {fitted}. "
            "Convert it."
        )
    if unit and attribute.unit and unit.casefold() != attribute.unit.casefold():
        raise ColumnError(
            f"The column {attribute.name!r} is in {unit}, and the model was fitted on "
            f"{attribute.unit}. Convert it."
        )


def to_frame(values: Any, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """Coded values as a DataFrame of numbers and categories.

    >>> to_frame([[1.0], [0.0]], [Attribute("colour", ("blue", "red"))])["colour"].tolist()
    ['red', 'blue']
    """
    columns = {}
    for attribute, column in zip(attributes, np.asarray(values, float).T, strict=True):
        if attribute.values is None:
            columns[attribute.name] = column
        else:
            known = (column >= 0) & (column < len(attribute.values))
            positions = np.where(known, column, -1).astype(np.intp)
            columns[attribute.name] = pd.Categorical.from_codes(positions, list(attribute.values))
    return annotate(pd.DataFrame(columns), attributes, {})


def annotate(
    frame: pd.DataFrame, attributes: Sequence[Attribute], unusable: dict[str, str]
) -> pd.DataFrame:
    """Keep in the frame's `attrs` what its types cannot say."""
    notation = {
        each.name: (each.unit, each.date_format)
        for each in attributes
        if each.unit or each.date_format
    }
    frame.attrs = {
        key: notes for key, notes in ((NOTATION, notation), (UNUSABLE, unusable)) if notes
    }
    return frame
