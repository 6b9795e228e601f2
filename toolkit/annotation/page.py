"""One self-contained HTML page of questions, and the batch that it belongs to."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from sentprune.annotation.answers import VERSION, Answers
from sentprune.errors import SentpruneError
from sentprune.storage.files import open_text, read_text, write_text

_HEAD_CHARS = 400
_BATCH = re.compile(r'(?:name="sentprune-batch" content=|"batch": ?)"((?:label|rate)-\w+)"')
_DATA = re.compile(r'<script type="application/json" id="(\w+)">(.*?)</script>', re.DOTALL)


@dataclass(frozen=True)
class Item:
    parts: Sequence[str]
    """The original sentence in stretches that are in turn plain and struck out."""
    shorter: str


def batch_id(kind: str, content: object) -> str:
    """The same questions give the same id. The prefix keeps spreadsheets from seeing a number."""
    return f"{kind}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]}"


def write_page(
    path: Path,
    batch: str,
    items: Sequence[Item],
    *,
    number: int = 1,
    language: str = "",
    record: object = None,
) -> None:
    """`record` is carried along for `read_page`, and not shown."""
    templates = files(__package__) / "templates"
    script = (templates / "page.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    loader = jinja2.PackageLoader(__package__)
    template = jinja2.Environment(loader=loader, autoescape=True).get_template(
        f"{batch.partition('-')[0]}.html"
    )
    page = {"version": VERSION, "batch": batch, "number": number, "stem": path.stem}
    html = template.render(
        page=page | {"items": [asdict(item) for item in items]},
        record=record,
        language=language,
        style=(templates / "page.css").read_text("utf-8"),
        script=script,
        script_hash=f"sha256-{digest}",
    )
    write_text(path, html + "\n")


def read_page(path: Path) -> tuple[list[Item], Any]:
    """The items as the page shows them, and its record."""
    data = dict(_DATA.findall(read_text(path)))
    return [Item(**item) for item in json.loads(data["page"])["items"]], json.loads(data["record"])


def batch_of(path: Path) -> str | None:
    """The batch of a page or of a rating key; None for any other file."""
    try:
        with open_text(path, errors="replace") as file:
            found = _BATCH.search(file.read(_HEAD_CHARS))
    except SentpruneError:
        return None
    return found[1] if found else None


def check_replaceable(path: Path, batch: str) -> None:
    """Answers are of no use without their page or key, so another batch's is never replaced."""
    if path.is_file() and batch_of(path) != batch:
        raise SentpruneError(
            f"{path} exists and is not of this batch; answers may depend on it. "
            "Delete it first, or write somewhere else."
        )


def find_beside(answers: Sequence[Answers], pattern: str) -> Path | None:
    """The page or key of the batch that most of `answers` share, near them or in this folder."""
    batches = [each.batch for each in answers]
    wanted = max(batches, key=batches.count)
    folders = dict.fromkeys([*(each.path.parent for each in answers), Path()])
    nearby = (path for folder in folders for path in sorted(folder.glob(pattern)))
    return next((path for path in nearby if batch_of(path) == wanted), None)
