"""A run's findings, tables and pictures: printed when ready, and saved as files and a page."""

import html
import sys
from dataclasses import replace
from pathlib import Path

from sentprune.benchmarks.report.charts import (
    ConfusionGrid,
    Intervals,
    Listing,
    RankDiagram,
    TreeDiagram,
)
from sentprune.benchmarks.report.findings import Finding
from sentprune.benchmarks.report.formats import check_format, render
from sentprune.benchmarks.report.plots import Plot
from sentprune.benchmarks.report.tables import ResultTable, printable
from sentprune.storage.files import check_writable, write_text

PAGE = "report.html"
Part = ResultTable | Plot | Intervals | ConfusionGrid | RankDiagram | TreeDiagram | Listing


class Report:
    """Collects what a run shows. Without a format it prints nothing, and without a folder it
    writes nothing.
    """

    def __init__(self, output_format: str | None = None, folder: Path | None = None) -> None:
        # Refuse now what would otherwise fail after all the work.
        if output_format is not None:
            check_format(output_format)
        if folder:
            check_writable(folder / PAGE)
        self.output_format, self.folder = output_format, folder
        self.title = ""
        """The line above the answer; by default the first table's title."""
        self.findings: list[Finding] = []
        self.parts: dict[str, Part] = {}
        """By the stem of their files."""
        self.details: list[Part] = []
        self._attachments: dict[str, ResultTable] = {}
        self._headings: dict[str, str] = {}
        self._heading = ""
        self._printed_signatures: set[str] = set()
        self._has_printed = False

    def state(self, finding: Finding, *, first: bool = False) -> None:
        """The page opens with the findings, whenever they were stated."""
        self.findings.insert(0 if first else len(self.findings), finding)
        self.show(finding)

    def section(self, heading: str) -> None:
        """Put the parts that follow under a heading of the page."""
        self._heading = heading

    def add(self, stem: str, part: Part, *, printed: bool = True) -> None:
        self.parts[stem], self._headings[stem] = part, self._heading
        if printed:
            self.show(part)

    def add_detail(self, part: Part, *, printed: bool = False) -> None:
        """Add a part that is folded away at the page's end, and has no file."""
        self.details.append(part)
        if printed:
            self.show(part)

    def attach(self, stem: str, table: ResultTable) -> None:
        """Add a table that is too long to read, as a CSV file alone."""
        self._attachments[stem] = table

    def finish(self, main: ResultTable) -> None:
        """Print what had to wait, and save. `main` is the one table that CSV output can hold."""
        if self.output_format == "csv":
            print(render([main], "csv"), end="")
        elif self.output_format == "json":
            print(self.json(), end="")
        if self.folder:
            self.save(self.folder)

    def save(self, folder: Path) -> None:
        from sentprune.benchmarks.report.images import write_images

        for stem, part in (self.parts | self._attachments).items():
            if isinstance(part, TreeDiagram | Listing):
                write_text(folder / f"{stem}.txt", _as_text(part))
            else:
                table = part if isinstance(part, ResultTable) else part.table()
                write_text(folder / f"{stem}.csv", render([table], "csv"))
            if isinstance(part, Plot):
                write_images(part, folder / stem)
        write_text(folder / "results.json", self.json())
        write_text(folder / PAGE, self.html())
        print(f"Wrote {folder / PAGE}", file=sys.stderr)

    def json(self) -> str:
        return render([*self.findings, *self.tables], "json")

    def html(self) -> str:
        from sentprune.benchmarks.report.page import render_page

        sections: dict[str, dict[str, Part]] = {}
        for stem, part in self.parts.items():
            sections.setdefault(self._headings[stem], {})[stem] = part
        title = self.title or next((table.title for table in self.tables), "sentprune")
        return render_page(title, self.findings, sections, self.details)

    def notebook_html(self) -> str:
        """The page in a frame, which keeps its styles and the notebook's apart."""
        style = "width: 100%; height: 44rem; border: 0; resize: vertical"
        return (
            f'<iframe title="Report" style="{style}" srcdoc="{html.escape(self.html())}"></iframe>'
        )

    @property
    def tables(self) -> list[ResultTable]:
        return [p for p in (*self.parts.values(), *self.details) if isinstance(p, ResultTable)]

    def show(self, part: Part | Finding) -> None:
        """Print a part now, if it has a form in the output format and need not wait."""
        if self.output_format is None or self.output_format in ("csv", "json"):
            return
        if isinstance(part, ResultTable) and self.output_format == "table":
            # In a terminal, once is enough for a signature that tables share.
            repeated = part.signature in self._printed_signatures
            self._printed_signatures.add(part.signature)
            part = replace(part, signature="") if repeated else part
        if isinstance(part, ResultTable | Finding):
            text = render([part], self.output_format)
        elif isinstance(part, Plot) and self.output_format == "table" and part.text:
            text = _as_text(part)
        elif isinstance(part, TreeDiagram | Listing):
            # Markdown reads indented lines as code, and LaTeX skips comments.
            prefix = {"table": "", "markdown": "    ", "latex": "% "}[self.output_format]
            text = "".join(prefix + line for line in _as_text(part).splitlines(keepends=True))
        else:
            return
        print("\n" * self._has_printed + text, end="", flush=True)
        self._has_printed = True


def _as_text(part: Plot | TreeDiagram | Listing) -> str:
    lines = [part.title, *part.text.expandtabs().splitlines(), *part.notes]
    return "".join(printable(line) + "\n" for line in lines)
