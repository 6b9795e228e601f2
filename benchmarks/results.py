"""A table of results, and its rendering for terminals, programs and papers."""

import csv
import io
import json
import math
import re
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from sentprune.errors import unknown_name
from sentprune.storage.delimited import defuse

FORMATS = ("table", "csv", "json", "markdown", "latex")
JSON_VERSION = 1
_LAST_CELL_WIDTH = 50
Cell = str | int | float | None

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)
# An underscore inside a word is plain text in Markdown, and feature names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Column:
    key: str
    """The name in CSV and JSON, which hold the values unrounded."""
    heading: str = ""
    """The name that people read; by default the key."""
    spec: str = ".3f"
    """How people see the column's floats."""

    def show(self, cell: Cell) -> str:
        if _plain(cell) is None:
            return "-"
        return format(cell, self.spec) if isinstance(cell, float) else printable(str(cell))


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    signature: str = ""

    @property
    def headings(self) -> list[str]:
        return [printable(column.heading or column.key) for column in self.columns]

    @property
    def shown_rows(self) -> list[list[str]]:
        return [[c.show(cell) for c, cell in zip(self.columns, r, strict=True)] for r in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold no text, and so align to the right."""
        return [not any(isinstance(r[i], str) for r in self.rows) for i in range(len(self.columns))]

    @property
    def footer(self) -> list[str]:
        return [printable(line) for line in (*self.notes, self.signature) if line]


def signature(**settings: object) -> str:
    """All that it takes to get a result again, as in `data:iris|folds:10|version:0.1.0`."""
    settings["version"] = version("sentprune")
    return "|".join(f"{key}:{value}" for key, value in settings.items() if value is not None)


def printable(text: str) -> str:
    """Names from data must not move the cursor or break a row."""
    return "".join(c if c.isprintable() else " " for c in text)


def check_format(output_format: str) -> None:
    if output_format not in FORMATS:
        raise unknown_name("format", output_format, FORMATS)


def render(tables: Sequence[ResultTable], output_format: str = "table") -> str:
    """JSON is one document; the other formats put an empty line between tables."""
    check_format(output_format)
    if output_format == "json":
        document = {"version": JSON_VERSION, "tables": [_as_json(table) for table in tables]}
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    renderer = {"table": _terminal, "csv": _csv, "markdown": _markdown, "latex": _latex}
    return "\n".join(map(renderer[output_format], tables))


def _plain(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, str) else int(cell)


def _as_json(table: ResultTable) -> dict[str, object]:
    keys = [column.key for column in table.columns]
    rows = [dict(zip(keys, map(_plain, row), strict=True)) for row in table.rows]
    return {"title": table.title, "signature": table.signature, "notes": table.notes, "rows": rows}


def _csv(table: ResultTable) -> str:
    text = io.StringIO()
    signed = [table.signature] if table.signature else []
    header = [*(column.key for column in table.columns), *(["signature"] if signed else [])]
    rows: list[Sequence[Cell]] = [header, *([*row, *signed] for row in table.rows)]
    csv.writer(text, lineterminator="\n").writerows(
        [defuse(printable(cell)) if isinstance(cell, str) else _plain(cell) for cell in row]
        for row in rows
    )
    return text.getvalue()


def _terminal(table: ResultTable) -> str:
    from rich.cells import cell_len

    rows = [table.headings, *table.shown_rows]
    rows = [line for row in rows for line in _wrap_last_cell(row)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    numeric = table.numeric

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = zip(cells, gaps, numeric, strict=True)
        return "  ".join(
            gap + cell if right else cell + gap for cell, gap, right in padded
        ).rstrip()

    title = printable(table.title)
    if sys.stdout.isatty():
        title = f"\x1b[1m{title}\x1b[0m"
    return "\n".join([title, *map(line, rows), *table.footer]) + "\n"


def _wrap_last_cell(cells: list[str]) -> list[list[str]]:
    """A long list at the end of a row goes on in the rows below."""
    parts = textwrap.wrap(
        cells[-1], _LAST_CELL_WIDTH, break_long_words=False, break_on_hyphens=False
    )
    if len(parts) < 2:
        return [cells]
    return [[*cells[:-1], parts[0]], *([""] * (len(cells) - 1) + [part] for part in parts[1:])]


def _markdown(table: ResultTable) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    header, *rows = [
        f"| {' | '.join(map(escape, cells))} |" for cells in (table.headings, *table.shown_rows)
    ]
    rule = "|" + "".join("---:|" if right else "---|" for right in table.numeric)
    footer = [f"\n{escape(line)}" for line in table.footer]
    return "\n".join([f"### {escape(printable(table.title))}\n", header, rule, *rows, *footer, ""])


def _latex(table: ResultTable) -> str:
    header, *rows = [
        " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"
        for cells in (table.headings, *table.shown_rows)
    ]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{printable(table.title).translate(_LATEX)}}}",
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in table.numeric)}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        *(rf"\par{{\footnotesize {line.translate(_LATEX)}}}" for line in table.footer),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
