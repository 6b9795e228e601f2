"""A run's tables and plots: printed as each is ready, and saved as files and one HTML page."""

import base64
import sys
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path

from sentprune.benchmarks.plots import Plot
from sentprune.benchmarks.results import ResultTable, check_format, render
from sentprune.storage.files import check_writable, write_text


@dataclass
class Report:
    output_format: str
    folder: Path | None
    parts: dict[str, ResultTable | Plot] = field(default_factory=dict)
    """By the stem of their files."""
    details: list[ResultTable] = field(default_factory=list)
    """For JSON and the page only."""

    def __post_init__(self) -> None:
        """Refuse now what would otherwise fail after all the work."""
        check_format(self.output_format)
        if self.folder:
            check_writable(self.folder / "report.html")

    def add(self, stem: str, part: ResultTable | Plot) -> None:
        self.show(part)
        self.parts[stem] = part

    def show(self, part: ResultTable | Plot) -> None:
        if self.output_format in ("csv", "json"):
            return
        if isinstance(part, Plot):
            text = part.text() if self.output_format == "table" else ""
        else:
            # In a terminal, once is enough for a signature that the tables share.
            signed = any(isinstance(each, ResultTable) for each in self.parts.values())
            repeated = self.output_format == "table" and signed
            text = render([replace(part, signature="") if repeated else part], self.output_format)
        if text:
            print("\n" * bool(self.parts) + text, end="", flush=True)

    def finish(self, main: ResultTable) -> None:
        """`main` is the one table that CSV output can hold."""
        tables = {stem: part for stem, part in self.parts.items() if isinstance(part, ResultTable)}
        everything = render([*tables.values(), *self.details], "json")
        if self.output_format in ("csv", "json"):
            print(everything if self.output_format == "json" else render([main], "csv"), end="")
        if self.folder is None:
            return
        for stem, part in self.parts.items():
            if isinstance(part, Plot):
                part.write(self.folder / stem)
            else:
                write_text(self.folder / f"{stem}.csv", render([part], "csv"))
        write_text(self.folder / "results.json", everything)
        write_text(self.folder / "report.html", self._page(main))
        print(f"Wrote {self.folder / 'report.html'}", file=sys.stderr)

    def _page(self, main: ResultTable) -> str:
        import jinja2

        source = files(__package__).joinpath("report.html").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        images = {
            stem: base64.b64encode(part.image("svg")).decode()
            for stem, part in self.parts.items()
            if isinstance(part, Plot)
        }
        return str(
            template.render(main=main, parts=self.parts, images=images, details=self.details)
        )
