"""Numbers and dates as spreadsheets spell them."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime

_DECORATION = re.compile(r"^[$€£¥] ?| ?[$€£¥%]$|(?<=^-)[$€£¥]")
_ACCOUNTANTS_MINUS = re.compile(r"\((.*)\)|(.*\d)-")
_NUMBER = {
    point: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}}|\d+)"
        rf"(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_DATE_LIKE = re.compile(r"(?:\d{1,4}|[A-Za-z]{3,9})[-./ ]\w{1,9}[-./, ]+\d")
_ISO = "ISO 8601"
_DAYS = (
    *(
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d/%m/%y",
        "%m/%d/%y",
        "%d-%m-%Y",
        "%m-%d-%Y",
    ),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"),
)
_LAYOUTS = (_ISO, *(day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S")))
_SAMPLED_DATES = 5


def parse_number(cell: str, point: str) -> float | None:
    """The cell's value where `point` is the decimal mark, and the other mark groups thousands.

    >>> parse_number("(1.234,5 €)", ","), parse_number("12.5%", "."), parse_number("1,5", ".")
    (-1234.5, 0.125, None)
    """
    text = cell.replace("−", "-").removeprefix("'")
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    text = _DECORATION.sub("", text)
    if not _NUMBER[point].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\d{point}eE+-]", "", text).replace(",", "."))
    return None if math.isinf(value) else value / 100 if "%" in cell else value


def milliseconds(moment: datetime) -> float:
    """A date as a number, as in Weka. Without a time zone it is taken for UTC."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000


def read_dates(cells: Sequence[str]) -> tuple[dict[str, float], bool]:
    """The dates under the layout that reads most cells, and whether another reads as many."""
    likely = [cell for cell in cells if _DATE_LIKE.match(cell)]
    layouts = [layout for layout in _LAYOUTS if _dates(likely[:_SAMPLED_DATES], layout)]
    readings = [_dates(likely, layout) for layout in layouts]
    best = max(readings, key=len, default={})
    return best, any(len(other) == len(best) and other != best for other in readings)


def _dates(cells: Sequence[str], layout: str) -> dict[str, float]:
    dates = {}
    for cell in cells:
        try:
            moment = (
                datetime.fromisoformat(cell) if layout == _ISO else datetime.strptime(cell, layout)
            )
        except ValueError:
            continue
        dates[cell] = milliseconds(moment)
    return dates
