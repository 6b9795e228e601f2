"""The type of a column of text: numbers, dates and gaps as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N"}
)
# These are gaps only among numbers and dates: elsewhere "None" is a value like any other.
_NO_NUMBER = frozenset({*map(str.casefold, MISSING), "none", "nat", "-", "--", "–", "—", "."})
FEW_VALUES = 20
ISO_DATES = "ISO8601"

_DIGITS = {
    point: re.compile(
        rf"(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}}|\d+)"
        rf"(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_QUANTITY = re.compile(
    r"(?P<sign>[+-]?)(?:(?P<currency>[A-Z]{0,2}[$€£¥₹]|CHF|EUR|GBP|USD) ?(?P<late_sign>-?))?"
    r"(?P<digits>[\d.,][\d.,'’ ]*?(?:[eE][+-]?\d+)?)(?P<last_sign>-?)"
    r" ?(?P<unit>[%$€£¥₹]|°[CF]?|[^\W\d_]{1,8}[23]?(?:/[^\W\d_]{1,5}[23]?)?)?"
)
# The minus sign, and the full-width digits and marks that East Asian keyboards type.
_AS_ASCII = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
# Beside a bare 500, "10k" is no ten of anything.
_MULTIPLIERS = frozenset({"k", "m", "b", "mn", "bn", "mio"})
_DATE_LIKE = re.compile(r"(?:\d{1,4}|[A-Za-z]{3,9})[-./ ]\w{1,9}[-./, ]+\d")
_DAYS = (
    *("%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %d, %Y", "%B %d, %Y", "%b-%d-%Y"),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_SAMPLE = 200

Floats = NDArray[np.float64]


def clean(cell: str) -> str:
    """Without invisible marks and spare white space, and with accents composed."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(cell.split())


def is_gap(cell: str) -> bool:
    """Whether the cell, among numbers or dates, says that there is none."""
    return cell.casefold() in _NO_NUMBER


def parse_quantity(cell: str, point: str) -> tuple[float, str] | None:
    """The cell's number and unit, where `point` is the decimal mark and the other groups digits.

    >>> parse_quantity("(1.234,5 €)", ","), parse_quantity("75 kg", ".")
    ((-1234.5, '€'), (75.0, 'kg'))
    >>> parse_quantity("12.5%", "."), parse_quantity("1,5", ".")
    ((0.125, '%'), None)
    """
    text = (cell if cell.isascii() else cell.translate(_AS_ASCII)).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if len(text) > 60 or not (parts := _QUANTITY.fullmatch(text)):
        return (math.inf, "") if _INFINITY.fullmatch(text) else None
    if not _DIGITS[point].fullmatch(parts["digits"]):
        return None
    value = float(re.sub(rf"[^\d{point}eE+-]", "", parts["digits"]).replace(",", "."))
    if "-" in (parts["sign"], parts["late_sign"], parts["last_sign"]):
        value = -value
    unit = (parts["currency"] or "") + (parts["unit"] or "")
    return value / 100 if unit == "%" else value, unit


def is_number(cell: str) -> bool:
    return any(parse_quantity(cell, point) for point in ".,")


def is_date(cell: str) -> bool:
    return bool(_DATE_LIKE.match(cell)) and bool(_date_formats([cell]))


def spell(value: Any) -> str:
    """A value's name. A whole number has the same name as an integer and as a float.

    >>> spell(2.0), spell(2), spell(2.5), spell(True)
    ('2', '2', '2.5', 'True')
    """
    if isinstance(value, float | np.floating) and value.is_integer() and math.fabs(value) < 1e21:
        return str(int(value))
    return str(value)


def decimal_votes(cells: Sequence[str]) -> Counter[str]:
    """For the point and the comma, how many cells are numbers only with that decimal mark."""
    votes = Counter[str]()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [point for point in ".," if parse_quantity(cell, point)]
            votes.update(marks if len(marks) == 1 else ())
    return votes


@dataclass(frozen=True)
class Reading:
    """Distinct cells read as numbers or as dates."""

    numbers: Floats
    """NaN for a gap or a stray. A date is milliseconds since 1970, as in Weka."""
    strays: NDArray[np.bool_]
    """The cells that are neither of this type nor a gap."""
    unit: str = ""
    date_format: str = ""
    doubts: dict[int, str] = field(default_factory=dict)
    """The first cell that could be read in two ways, and what to do about it."""


def read_numbers(cells: Sequence[str], point: str | None, *, semicolons: bool = False) -> Reading:
    """Distinct clean cells as numbers of one unit.

    The cells' own decimal mark wins over `point`, which is their file's, or None if it shows none.
    `semicolons` between cells suggest a language in which 1.234 may be over a thousand.
    """
    numbers = pd.to_numeric(pd.Series(cells, dtype=object), errors="coerce").to_numpy(float, True)
    plain = ~np.isnan(numbers)
    typed = [i for i in np.flatnonzero(~plain).tolist() if not is_gap(cells[i])]
    sample = [*np.flatnonzero(plain)[:_SAMPLE].tolist(), *typed]
    votes = decimal_votes([cells[i] for i in sample])
    mark = votes.most_common(1)[0][0] if votes else point
    other = "." if mark == "," else ","
    if mark == ",":
        typed += [i for i in np.flatnonzero(plain).tolist() if "." in cells[i]]

    doubts: dict[int, str] = {}
    for i in sample if mark is None or len(votes) > 1 else ():
        either = parse_quantity(cells[i], "."), parse_quantity(cells[i], ",")
        if all(either) and either[0] != either[1] and ("," in cells[i] or semicolons or votes):
            doubts[i] = (
                "could be a decimal or thousands: write numbers without thousands separators"
            )
            break

    strays, units = np.zeros(len(cells), bool), {}
    for i in typed:
        quantity = parse_quantity(cells[i], mark or ".") or parse_quantity(cells[i], other)
        numbers[i], units[i] = quantity or (math.nan, "")
        strays[i] = quantity is None
    unit = _common_unit(cells, units, int(np.isfinite(numbers).sum()))
    for i, own in units.items():
        if own and own.casefold() != unit.casefold():
            numbers[i], strays[i] = math.nan, True
    return Reading(numbers, strays, unit, doubts=doubts)


def _common_unit(cells: Sequence[str], units: dict[int, str], numbers: int) -> str:
    """The unit of most of the `numbers`, unless the letters look like parts of codes."""
    marked = [i for i, unit in units.items() if unit]
    if not marked:
        return ""
    unit = Counter(units[i] for i in marked).most_common(1)[0][0]
    count = sum(units[i].casefold() == unit.casefold() for i in marked)
    if not unit[-1].isalnum():
        return unit
    is_code = len(unit) == 1 and numbers <= 5 and not any(" " in cells[i] for i in marked)
    is_multiplier = unit.casefold() in _MULTIPLIERS and count < numbers
    is_ordinal = unit in ("st", "nd", "rd", "th")
    return "" if is_code or is_multiplier or is_ordinal or 2 * count < numbers else unit


def read_dates(cells: Sequence[str], preferred: str = "") -> Reading:
    """Distinct clean cells as dates, in the format that reads most. `preferred` breaks a tie."""
    likely = np.array([bool(_DATE_LIKE.match(cell)) for cell in cells], bool)
    texts = pd.Series(cells, dtype=object).where(likely)
    readings = {
        each: milliseconds(pd.to_datetime(texts, format=each, errors="coerce", utc=True))
        for each in _date_formats(texts.dropna().iloc[:5].tolist())
    }
    counts = {each: int(np.isfinite(dates).sum()) for each, dates in readings.items()}
    best = [each for each in readings if counts[each] == max(counts.values())]
    best = [preferred] if preferred in best else best
    dates = readings[best[0]] if best else np.full(len(cells), np.nan)
    differing = np.flatnonzero(np.abs(readings[best[-1]] - dates) > 0) if best else np.empty(0, int)
    advice = "has a day and a month that could be swapped: write dates as 2024-12-31"
    doubts = dict.fromkeys(differing[:1].tolist(), advice)
    strays = np.isnan(dates) & ~np.array([is_gap(cell) for cell in cells], bool)
    return Reading(dates, strays, date_format=best[0] if best else "", doubts=doubts)


def _date_formats(cells: Sequence[str]) -> list[str]:
    """The formats under which any of a few cells is a date."""
    times = _TIMES if any(":" in cell for cell in cells) else _TIMES[:1]
    formats = [ISO_DATES, *(day + time for day in _DAYS for time in times)] if cells else []
    return [
        each
        for each in formats
        if pd.to_datetime(list(cells), format=each, errors="coerce", utc=True).notna().any()
    ]


def milliseconds(moments: Any) -> Floats:
    """A Series of dates as numbers, as in Weka. Without a time zone a date is taken for UTC."""
    since = pd.to_datetime(moments, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.asarray(np.where(np.isnat(since), np.nan, since.astype(np.int64) / 1000))


def as_dates(numbers: Floats) -> NDArray[np.datetime64]:
    """The inverse of `milliseconds`."""
    return np.asarray(numbers.round().astype("timedelta64[ms]") + np.datetime64(0, "ms"))


def factorize(column: Any) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's position among a column's values, or -1 for a gap; and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories.tolist()
    positions, found = pd.factorize(column)
    return positions, found.tolist()


def distinct_cells(column: Any) -> tuple[NDArray[np.intp], list[str]]:
    """For each row its position among the column's distinct clean cells, and those cells."""
    codes, found = factorize(column)
    cleaned = np.array([*(clean(spell(cell)) for cell in found), ""], object)
    occurs = np.zeros(len(cleaned), bool)
    occurs[codes] = True
    merged = np.zeros(len(cleaned), np.intp)
    merged[occurs], cells = pd.factorize(cleaned[occurs])
    return merged[codes], cells.tolist()
