"""Weka's ARFF format.

Neither scipy's reader nor liac-arff takes all of sparse rows, dates, strings and weights. A
candidate table keeps where each row came from in comments, which Weka skips.
"""

import itertools
import json
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from sentprune.datasets import frames
from sentprune.datasets.cells import Floats, as_dates, spell
from sentprune.datasets.frames import Batch, TableFile
from sentprune.datasets.java_dates import JavaDateFormat
from sentprune.datasets.table import Attribute, CandidateRow, Table, check_cells
from sentprune.errors import SentpruneError

VERSION = 1
_MARK = "sentprune-candidates "
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}'"]|[^ \t,{}%'"][^ \t,{}%]*""", re.DOTALL
)
_BARE = re.compile(r"[A-Za-z0-9_.+\-]+")
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|u([0-9a-fA-F]{4})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_ISO_DATES = "yyyy-MM-dd'T'HH:mm:ss"


class _Malformed(ValueError):
    """The cause and the fix; `_Reader.located` adds the file and the line."""


def _unescape(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(octal, 8) if octal else int(hexadecimal, 16))


def _unquote(token: str) -> str:
    return _ESCAPE.sub(_unescape, token[1:-1]) if token[0] in "'\"" else token


def _quote(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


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
        # An attribute's weight may end the line. Weka's classifiers that are here do not use it.
        if tokens[-3] == "{" and tokens[-1] == "}" and len(tokens) > 5:
            _number(tokens[-2])
            tokens = tokens[:-3]
        if self.kind == "{":
            if tokens[-1] != "}":
                raise _Malformed(f"the values of {self.name!r} do not end in }}. Close the list.")
            names = dict.fromkeys(map(_unquote, tokens[3:-1]))
            self.codes = {name: code for code, name in enumerate(names)}
        elif self.kind == "date":
            self.dates = JavaDateFormat(_unquote(tokens[3]) if len(tokens) > 3 else _ISO_DATES)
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
        return self.dates.parse(_unquote(token)) if self.kind == "date" else _number(token)

    def column(self, cells: Floats) -> Any:
        """What `read` gave, as the column of a DataFrame."""
        if self.kind not in ("{", "string"):
            return as_dates(cells) if self.kind == "date" else cells
        codes = np.where(cells < len(self.codes), cells, -1).astype(np.intp)
        nominal = pd.Categorical.from_codes(codes, list(self.codes))
        return nominal if self.kind == "{" else nominal.astype(object)


class _Reader:
    def __init__(self, lines: Iterable[str], path: Path) -> None:
        self.path, self.line, self.comment = path, 0, ""
        self.parser: str | None = None
        """What a candidate table was parsed with; None for other tables."""
        self.statements = self._statements(lines)

    @contextmanager
    def located(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise
        except ValueError as error:
            raise SentpruneError(f"{self.path}, line {self.line}: {error}") from None

    def _statements(self, lines: Iterable[str]) -> Iterator[list[str]]:
        for self.line, line in enumerate(lines, 1):
            content = line.removesuffix("\n")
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
            is_newer = origin["version"] > VERSION
            self.parser = "" if is_newer else str(origin["parser"])
        except (ValueError, LookupError, TypeError):
            raise _Malformed("sentprune's comment is damaged. Export the table again.") from None
        if is_newer:
            raise _Malformed("a newer sentprune wrote this table. Upgrade sentprune.")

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

    def rows(self, declared: list[_Declaration], count: int | None = None) -> TableFile:
        """The next `count` rows, or all that are left."""
        cells, weights, candidates = array("d"), [], []
        for tokens in itertools.islice(self.statements, count):
            weights.append(_pop_weight(tokens))
            cells.extend(_read_row(tokens, declared))
            if self.parser is not None:
                candidates.append(self._candidate())
        columns = np.array(cells).reshape(-1, len(declared)).T
        frame = pd.DataFrame(
            {each.name: each.column(column) for each, column in zip(declared, columns, strict=True)}
        )
        if set(weights) - {1.0}:
            frame.index = pd.MultiIndex.from_arrays(
                [frame.index, weights], names=["row", frames.WEIGHT]
            )
        texts = {each.name: "free text" for each in declared if each.kind == "string"}
        return TableFile(
            frames.annotate(frame, (), texts), {}, tuple(candidates) or None, self.parser or ""
        )

    def _candidate(self) -> CandidateRow:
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


def parse_arff(text: str, path: Path) -> TableFile:
    """The table in the whole text of a file."""
    lines = text.split("\n")
    reader = _Reader(lines, path)
    with reader.located():
        declared = reader.header()
        check_cells(path, (len(lines) - reader.line - 1) * len(declared))
        table = reader.rows(declared)
        weights = frames.weights_of(table.frame)
        if table.frame.empty or (weights is not None and not weights.any()):
            raise _Malformed("no row with a weight above zero follows @data. Add rows.")
    return table


def arff_batches(
    lines: Iterable[str], path: Path, attributes: Sequence[Attribute], size: int
) -> Iterator[Batch]:
    """The rows of a file, `size` at a time, with their columns read as `attributes`."""
    reader = _Reader(lines, path)
    with reader.located():
        declared = reader.header()
    names = [each.name for each in declared]
    frames.match_columns(names, [attribute.name for attribute in attributes], path)
    while True:
        with reader.located():
            frame = reader.rows(declared, size).frame
        if frame.empty:
            return
        texts = frame.astype(object).map(spell, na_action="ignore").where(frame.notna(), "")
        values = frames.encode(frame, attributes)
        yield Batch(names, texts.to_numpy().tolist(), values, frames.weights_of(frame))


def write_arff(table: Table, file: IO[str], *, credit: str = "") -> None:
    if table.candidates is not None:
        file.write(f"% {_MARK}{json.dumps({'version': VERSION, 'parser': table.parser})}\n")
        file.write("% A row's comment gives the candidate's sentence, kind and token positions.\n")
    if credit:
        file.write(f"% Labels: {credit}.\n")
    file.write(f"@relation {_quote(table.name)}\n\n")
    label = table.target
    while any(attribute.name == label for attribute in table.attributes):
        label += "_"
    spellings = []
    for attribute in (*table.attributes, Attribute(label, table.classes)):
        spellings.append([_quote(value) for value in attribute.values or ()])
        kind = f"{{{','.join(spellings[-1])}}}" if spellings[-1] else "numeric"
        file.write(f"@attribute {_quote(attribute.name)} {kind}\n")
    file.write("\n@data\n")
    for row, cells in enumerate(np.asarray(table.values)):
        values = [*cells.tolist(), table.labels[row]]
        line = ",".join(map(_token, values, spellings))
        if table.weights is not None:
            line += f",{{{_token(float(table.weights[row]), [])}}}"
        if table.candidates is not None:
            source = table.candidates[row]
            where = [source.sentence, source.kind, [int(token) for token in source.tokens]]
            line += f" % {json.dumps(where, separators=(',', ':'))}"
        file.write(line + "\n")


def _token(value: float, spellings: list[str]) -> str:
    if math.isnan(value):
        return "?"
    return spellings[int(value)] if spellings else repr(value).removesuffix(".0")
