"""Weka's ARFF format.

Neither scipy's reader nor liac-arff takes all of sparse rows, dates, strings and weights. A
candidate table keeps where each row came from in comments, which Weka skips.
"""

import json
import math
import re
from array import array
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO

import numpy as np

from sentprune.datasets.cells import milliseconds
from sentprune.datasets.columns import Column, Sheet, check_cells
from sentprune.datasets.table import Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError

VERSION = 1
_MARK = "sentprune-candidates "
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}'"]|[^ \t,{}%'"][^ \t,{}%]*""", re.DOTALL
)
_BARE = re.compile(r"[A-Za-z0-9_.+\-]+")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_DATE_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
# Java's date patterns, longest first, as strptime writes them.
_DATE_CODES = {
    "yyy": "%Y", "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j",
    "EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p",
    "Z": "%z", "X": "%z", "z": "%Z", "%": "%%",
}  # fmt: skip


class _Malformed(Exception):
    """The cause and the fix; `parse_arff` adds the file and the line."""


def _unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(
        lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _CONTROLS.get(m[1], m[1]),
        token[1:-1],
    )


def _quote(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def _strptime_code(field: re.Match[str]) -> str:
    if field[1] is not None:
        return field[1].replace("%", "%%") or "'"
    for pattern, code in _DATE_CODES.items():
        if field[0].startswith(pattern):
            return code
    raise _Malformed(f"the date field {field[0]!r} is not supported. Use yyyy-MM-dd'T'HH:mm:ss.")


def _number(token: str) -> float:
    try:
        value = float(_unquote(token))
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise _Malformed(f"{token} is not a finite number. Correct it, or write ? for missing.")
    return value


class _Declaration:
    """One @attribute line, and how to read the values under it."""

    def __init__(self, tokens: list[str], line: int) -> None:
        if len(tokens) < 3:
            raise _Malformed("@attribute lacks a name or a type. Give both.")
        self.name, self.kind, self.line = _unquote(tokens[1]), tokens[2].lower(), line
        self.codes: dict[str, int] = {}
        if self.kind == "{":
            if tokens[-1] != "}":
                raise _Malformed(f"the values of {self.name!r} do not end in }}. Close the list.")
            names = dict.fromkeys(map(_unquote, tokens[3:-1]))
            self.codes = {name: code for code, name in enumerate(names)}
        elif self.kind == "date":
            self.pattern = _unquote(tokens[3]) if len(tokens) > 3 else "yyyy-MM-dd'T'HH:mm:ss"
            self.format = _DATE_FIELD.sub(_strptime_code, self.pattern)
        elif self.kind == "relational":
            raise _Malformed(f"{self.name!r} is relational (multi-instance). Flatten it first.")
        elif self.kind not in ("numeric", "real", "integer", "string"):
            raise _Malformed(
                f"{self.name!r} has the unknown type {tokens[2]!r}. "
                "Use numeric, string, date or {a,b}, and quote a name that has spaces."
            )

    def read(self, token: str) -> float:
        if token == "?":
            return math.nan
        if self.kind == "{":
            if (code := self.codes.get(_unquote(token))) is None:
                raise _Malformed(
                    f"{token} is not a value of {self.name!r}. Declare it on line {self.line}."
                )
            return code
        if self.kind == "string":
            return self.codes.setdefault(_unquote(token), len(self.codes))
        if self.kind != "date":
            return _number(token)
        try:
            moment = datetime.strptime(_unquote(token), self.format)
        except (ValueError, re.error):
            raise _Malformed(f"{token} is not a date like {self.pattern}. Correct it.") from None
        return milliseconds(moment)

    def column(self, cells: np.ndarray) -> Column:
        values = tuple(self.codes) if self.kind in ("{", "string") else None
        unusable = "free text" if self.kind == "string" else "no values" if values == () else ""
        return Column(Attribute(self.name, values), cells, self.line, unusable)


class _Reader:
    def __init__(self, text: str) -> None:
        self.line = 0
        self.comment = ""
        self.origin: dict[str, str] | None = None
        self.statements = self._statements(text)

    def _statements(self, text: str) -> Iterator[list[str]]:
        for self.line, content in enumerate(text.split("\n"), 1):
            tokens = _TOKEN.findall(content)
            self.comment = tokens.pop()[1:].strip() if tokens and tokens[-1][0] == "%" else ""
            if "'" in tokens or '"' in tokens:
                raise _Malformed(
                    "a quotation mark is never closed. Close it, or escape it with \\."
                )
            if tokens:
                yield tokens
            elif self.comment.startswith(_MARK):
                self._read_origin()

    def _read_origin(self) -> None:
        try:
            origin = json.loads(self.comment.removeprefix(_MARK))
            if origin["version"] > VERSION:
                raise _Malformed("a newer sentprune wrote this table. Upgrade sentprune.")
            self.origin = {"parser": str(origin["parser"])}
        except (ValueError, LookupError, TypeError):
            raise _Malformed("sentprune's comment is damaged. Export the table again.") from None

    def header(self) -> list[_Declaration]:
        declared: dict[str, _Declaration] = {}
        for tokens in self.statements:
            keyword = tokens[0].lower()
            if keyword == "@attribute":
                start = self.line
                while "{" in tokens and "}" not in tokens:  # a list may run over several lines
                    more = next(self.statements, ["@"])
                    if more[0].startswith("@"):
                        self.line = start
                        break
                    tokens += more
                new = _Declaration(tokens, start)
                if declared.setdefault(new.name, new) is not new:
                    raise _Malformed(f"{new.name!r} is declared twice. Rename one.")
            elif keyword == "@data" and declared:
                return list(declared.values())
            elif keyword != "@relation":
                raise _Malformed(f"expected @attribute, not {tokens[0][:40]!r}. Check the header.")
        raise _Malformed("the file ends before @data. Check that it is a whole ARFF file.")

    def candidate(self) -> CandidateRow:
        try:
            sentence, kind, tokens = json.loads(self.comment)
            return CandidateRow(str(sentence), str(kind), tuple(map(int, tokens)))
        except (ValueError, TypeError):
            raise _Malformed(
                "the row's comment does not say which candidate it is. "
                f"Export the table again, or delete the line '% {_MARK}...'."
            ) from None


def _read_row(tokens: list[str], declared: list[_Declaration]) -> list[float]:
    if tokens[0] != "{":
        if len(tokens) != len(declared):
            raise _Malformed(
                f"the row has {len(tokens)} values for {len(declared)} attributes. "
                "Write ? for a missing value, and quote one that has spaces or commas."
            )
        return [column.read(token) for column, token in zip(declared, tokens, strict=True)]
    row = [0.0] * len(declared)
    if tokens[-1] != "}" or len(tokens) % 2:
        raise _Malformed("the sparse row is malformed. Write it as {index value, index value}.")
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not index.isdecimal() or len(index) > 9 or int(index) >= len(declared):
            raise _Malformed(f"{index} is no attribute's index. Use 0 to {len(declared) - 1}.")
        row[int(index)] = declared[int(index)].read(token)
    return row


def _pop_weight(tokens: list[str]) -> float:
    if len(tokens) < 4 or tokens[-3] != "{" or tokens[-1] != "}":
        return 1.0
    weight = _number(tokens[-2])
    if not weight >= 0:
        raise _Malformed(f"the weight {tokens[-2]} is not zero or more. Correct it.")
    del tokens[-3:]
    return weight


def parse_arff(text: str, path: Path) -> Sheet:
    reader = _Reader(text)
    cells, weights, candidates = array("d"), [], []
    try:
        declared = reader.header()
        check_cells(path, text.count("\n") - reader.line, len(declared))
        for tokens in reader.statements:
            weights.append(_pop_weight(tokens))
            cells.extend(_read_row(tokens, declared))
            if reader.origin:
                candidates.append(reader.candidate())
        if not any(weights):
            raise _Malformed("no row with a weight above zero follows @data. Add rows.")
    except _Malformed as error:
        raise SentpruneError(f"{path}, line {reader.line}: {error}") from None
    columns = np.frombuffer(cells).reshape(-1, len(declared)).T
    return Sheet(
        [declaration.column(column) for declaration, column in zip(declared, columns, strict=True)],
        None if set(weights) == {1.0} else np.array(weights),
        tuple(candidates) if len(candidates) == len(weights) else None,
        reader.origin["parser"] if reader.origin else "",
    )


def write_arff(table: Table, file: IO[str]) -> None:
    if table.candidates is not None:
        file.write(f"% {_MARK}{json.dumps({'version': VERSION, 'parser': table.parser})}\n")
        file.write("% A row's comment gives the candidate's sentence, kind and token positions.\n")
    file.write(f"@relation {_quote(table.name)}\n\n")
    label = "class"
    while any(attribute.name == label for attribute in table.attributes):
        label += "_"
    spellings = []
    for attribute in (*table.attributes, Attribute(label, table.classes)):
        spellings.append([_quote(value) for value in attribute.values or ()])
        kind = f"{{{','.join(spellings[-1])}}}" if spellings[-1] else "numeric"
        file.write(f"@attribute {_quote(attribute.name)} {kind}\n")
    file.write("\n@data\n")
    for row in range(len(table)):
        values = [*table.values[row].tolist(), table.labels[row]]
        line = ",".join(map(_spell, values, spellings))
        if table.weights is not None:
            line += f",{{{_spell(float(table.weights[row]), [])}}}"
        if table.candidates is not None:
            source = table.candidates[row]
            where = [source.sentence, source.kind, [int(token) for token in source.tokens]]
            line += f" % {json.dumps(where, separators=(',', ':'))}"
        file.write(line + "\n")


def _spell(value: float, spellings: list[str]) -> str:
    if math.isnan(value):
        return "?"
    return spellings[int(value)] if spellings else repr(value).removesuffix(".0")
