"""Tables and findings as text: for the terminal, for programs and for papers."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from sentprune.benchmarks.report.findings import Finding
from sentprune.benchmarks.report.tables import Cell, ResultTable, plain, printable
from sentprune.errors import unknown_name
from sentprune.storage.delimited import defuse

FORMATS = ("table", "csv", "json", "markdown", "latex")
JSON_VERSION = 1
_WRAP_WIDTH = 50

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)
# An underscore inside a word is plain text in Markdown, and feature names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def check_format(output_format: str) -> None:
    if output_format not in FORMATS:
        raise unknown_name("format", output_format, FORMATS)


def render(parts: Sequence[ResultTable | Finding], output_format: str = "table") -> str:
    """JSON is one document; the other formats put an empty line between the parts.

    CSV has no place for findings, and leaves them out.
    """
    check_format(output_format)
    tables = [part for part in parts if isinstance(part, ResultTable)]
    if output_format == "json":
        return _json(tables, [part for part in parts if isinstance(part, Finding)])
    if output_format == "csv":
        return "\n".join(map(_csv, tables))
    as_table, as_finding = {
        "table": (_terminal_table, _terminal_finding),
        "markdown": (_markdown_table, _markdown_finding),
        "latex": (_latex_table, _latex_finding),
    }[output_format]
    return "\n".join(as_finding(p) if isinstance(p, Finding) else as_table(p) for p in parts)


def _json(tables: Sequence[ResultTable], findings: Sequence[Finding]) -> str:
    def entry(table: ResultTable) -> dict[str, object]:
        keys = [column.key for column in table.columns]
        return {
            "title": table.title,
            "signature": table.signature,
            "notes": table.notes,
            "rows": [dict(zip(keys, map(plain, row), strict=True)) for row in table.rows],
        }

    document: dict[str, object] = {"version": JSON_VERSION, "tables": list(map(entry, tables))}
    if findings:
        document["findings"] = [" ".join(finding.lines) for finding in findings]
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _csv(table: ResultTable) -> str:
    text = io.StringIO()
    signed = [table.signature] if table.signature else []
    header = [*(column.key for column in table.columns), *(["signature"] if signed else [])]
    rows: list[Sequence[Cell]] = [header, *([*row, *signed] for row in table.rows)]
    csv.writer(text, lineterminator="\n").writerows(
        [defuse(printable(cell)) if isinstance(cell, str) else plain(cell) for cell in row]
        for row in rows
    )
    return text.getvalue()


def _terminal_table(table: ResultTable) -> str:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), header_style="")
    rows = table.shown_rows
    for column, (heading, numeric) in enumerate(zip(table.headings, table.numeric, strict=True)):
        width = _width([heading, *(cells[column] for cells in rows.values())])
        grid.add_column(Text(heading), justify="right" if numeric else "left", width=width)
    for row, cells in rows.items():
        shown = [Text(c, "bold" if table.is_bold(row, i) else "") for i, c in enumerate(cells)]
        if row in table.marked:
            grid.add_row(*shown, Text(f"← {printable(table.mark)}"), style="green")
        else:
            grid.add_row(*shown)
    footer = (Text(line, "dim") for line in _footer(table))
    return _draw(Text(printable(table.title), "bold"), grid, *footer)


def _width(cells: Sequence[str]) -> int:
    """Long text wraps, but never inside a word."""
    longest_word = max((cell_len(word) for cell in cells for word in cell.split()), default=1)
    return max(longest_word, min(max(map(cell_len, cells)), _WRAP_WIDTH))


def _terminal_finding(finding: Finding) -> str:
    answer, *rest = finding.lines
    return _draw(Text(answer, "bold"), *map(Text, rest))


def _draw(*parts: RenderableType) -> str:
    # The console has no edge, because rich would cut digits off to fit a table in.
    text = io.StringIO()
    console = Console(
        file=text, width=1 << 20, force_terminal=sys.stdout.isatty(), force_jupyter=False
    )
    for part in parts:
        console.print(part)
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines())


def _footer(table: ResultTable, *more: str) -> list[str]:
    return [printable(line) for line in (*more, *table.notes, table.signature) if line]


def _typeset(
    table: ResultTable, escape: Callable[[str], str], bold: Callable[[str], str]
) -> tuple[list[str], list[list[str]], list[str]]:
    """The headings, rows and footer in a markup language."""
    rows = [
        [bold(escape(c)) if table.is_bold(row, i) else escape(c) for i, c in enumerate(cells)]
        for row, cells in table.shown_rows.items()
    ]
    footer = _footer(table, f"Names in bold: {table.mark}." if table.marked else "")
    return list(map(escape, table.headings)), rows, list(map(escape, footer))


def _escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _markdown_table(table: ResultTable) -> str:
    headings, rows, footer = _typeset(table, _escape_markdown, lambda text: f"**{text.strip()}**")
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    lines.insert(1, "|" + "".join("---:|" if right else "---|" for right in table.numeric))
    title = f"### {_escape_markdown(printable(table.title))}\n"
    return "\n".join([title, *lines, *(f"\n{line}" for line in footer), ""])


def _markdown_finding(finding: Finding) -> str:
    answer, *rest = map(_escape_markdown, finding.lines)
    return "\n\n".join([f"**{answer}**", *rest]) + "\n"


def _escape_latex(text: str) -> str:
    return text.translate(_LATEX)


def _latex_table(table: ResultTable) -> str:
    headings, rows, footer = _typeset(table, _escape_latex, lambda text: rf"\textbf{{{text}}}")
    header, *body = [" & ".join(cells) + r" \\" for cells in (headings, *rows)]
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape_latex(printable(table.title))}}}",
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in table.numeric)}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        *(rf"\par{{\footnotesize {line}}}" for line in footer),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_finding(finding: Finding) -> str:
    """As comments, so that a paper which inputs the tables gains no paragraph."""
    return "".join(f"% {_escape_latex(line)}\n" for line in finding.lines)
