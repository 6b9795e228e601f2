"""Dates in the patterns of Java's SimpleDateFormat, which ARFF files declare."""

import re
from datetime import UTC, datetime, timedelta

_FIELD = re.compile(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", re.DOTALL)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERIC = "yYMLdDHkKhmsSwWFu"
_ZONE = r"(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|(?:[A-Za-z]+ )+Time|[A-Za-z]{1,5}"
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?")
# Hours east of Greenwich. Where an abbreviation has two meanings, this is Java's for English.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST, Hawaii Standard Time",
        -9: "AKST, Alaska Standard Time",
        -8: "PST, AKDT, Pacific Standard Time, Alaska Daylight Time",
        -7: "MST, PDT, Mountain Standard Time, Pacific Daylight Time",
        -6: "CST, MDT, Central Standard Time, Mountain Daylight Time",
        -5: "EST, CDT, COT, PET, Eastern Standard Time, Central Daylight Time",
        -4: "AST, EDT, CLT, Atlantic Standard Time, Eastern Daylight Time",
        -3.5: "NST",
        -3: "ADT, ART, BRT, CLST, Atlantic Daylight Time",
        -2.5: "NDT",
        -2: "BRST",
        0: "Z, UTC, GMT, WET, Coordinated Universal Time, Greenwich Mean Time",
        1: "CET, MET, BST, WEST, WAT, Central European Standard Time, Central European Time, "
        "British Summer Time",
        2: "CEST, MEST, EET, CAT, SAST, Central European Summer Time, Eastern European Time, "
        "Eastern European Standard Time",
        3: "EEST, MSK, EAT, IDT, TRT, Eastern European Summer Time, Moscow Standard Time",
        5: "PKT",
        5.5: "India Standard Time",
        7: "ICT, WIB",
        8: "HKT, SGT, AWST, PHT, MYT, China Standard Time",
        9: "JST, KST, Japan Standard Time",
        9.5: "ACST",
        10: "AEST, Australian Eastern Standard Time",
        10.5: "ACDT",
        11: "AEDT, Australian Eastern Daylight Time",
        12: "NZST, New Zealand Standard Time",
        13: "NZDT, New Zealand Daylight Time",
    }.items()
    for name in names.upper().split(", ")
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class JavaDateFormat:
    """Reads dates as milliseconds since 1970. One without a time zone is taken for UTC.

    >>> JavaDateFormat("d MMM yyyy HH:mm:ss.S z").parse("1 Jan 1970 01:00:02.5 CET")
    2005.0

    Both the constructor and `parse` raise a ValueError that gives the cause and the fix.
    """

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        fields = list(_FIELD.finditer(pattern))
        self._fields = [field[0] for field in fields if field[2]]
        following = [*(field[0] for field in fields[1:]), ""]
        self._regex = re.compile("".join(map(_expression, fields, following)), re.ASCII)

    def parse(self, text: str) -> float:
        unreadable = ValueError(f"{text!r} is not a date like {self.pattern}. Correct it.")
        if not (found := self._regex.match(text)):  # Java too passes over what follows a date
            raise unreadable
        parts = {field[0]: part for field, part in zip(self._fields, found.groups(), strict=True)}
        zone = _offset(parts.get("z") or parts.get("Z") or parts.get("X") or "Z")
        try:
            moment = self._local_time(parts)
            return (moment - zone - _EPOCH) / timedelta(milliseconds=1)
        except (ValueError, OverflowError):
            raise unreadable from None

    def _local_time(self, parts: dict[str, str]) -> datetime:
        year = parts.get("y") or parts.get("Y") or "1970"
        if len(year) == 2 and "yyyy" not in self.pattern.lower():
            earliest = datetime.now(UTC).year - 80
            year = str(earliest + (int(year) - earliest) % 100)
        month = parts.get("M") or parts.get("L") or "1"
        hour = int(parts.get("H", 0)) + int(parts.get("k", 0)) % 24
        if "h" in parts or "K" in parts:
            afternoon = parts.get("a", "").upper() == "PM"
            hour = int(parts.get("h") or parts["K"]) % 12 + 12 * afternoon
        start = datetime(
            int(year),
            int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
            int(parts.get("d", 1)),
            hour,
            int(parts.get("m", 0)),
            int(parts.get("s", 0)),
            1000 * int(parts.get("S", 0)),
            UTC,
        )
        return start + timedelta(0 if "d" in parts else int(parts.get("D", 1)) - 1)


def _is_numeric(field: str) -> bool:
    return bool(field) and field[0] in _NUMERIC and not (field[0] in "ML" and len(field) > 2)


def _expression(field: re.Match[str], following: str) -> str:
    if field[1] is not None:
        return re.escape(field[1].replace("''", "'") or "'")
    if not field[2]:
        return re.escape(field[0])
    if _is_numeric(field[0]) and field[2] not in "wWFu":
        # The pattern's length counts only where another number follows at once.
        return rf" *(\d{{{len(field[0])}}})" if _is_numeric(following) else r" *(\d{1,9})"
    if field[2] in "MLEaG":
        return r" *([A-Za-z]+)"
    if field[2] in "zZX":
        return rf" *({_ZONE})"
    raise ValueError(f"the date field {field[0]!r} is not supported. Use yyyy-MM-dd'T'HH:mm:ss.")


def _offset(zone: str) -> timedelta:
    if offset := _OFFSET.fullmatch(zone):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return -size if offset[1] == "-" else size
    if zone.upper() not in _ZONES:
        raise ValueError(f"the time zone {zone!r} is unknown or ambiguous. Write it as GMT+05:30.")
    return timedelta(hours=_ZONES[zone.upper()])
