"""Reading sentences and their compressions from the files that people have."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sentprune.datasets.pairs import Pair
from sentprune.datasets.tagged import read_tagged
from sentprune.errors import SentpruneError
from sentprune.storage.delimited import read_rows, sniff
from sentprune.storage.files import read_text

_SOURCE_NAMES = ("original", "original_sent", "text", "sentence", "source")
_TARGET_NAMES = (
    "compressed",
    "compression",
    "reduced_sent",
    "summaries",
    "summary",
    "references",
    "target",
)
_ID_NAMES = ("id", "original_sent_id")
_ELEMENT = re.compile(r"<(original|compressed)\s+id=\"?([^>\"]*)\"?>(.*?)</\1>", re.DOTALL)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]')
_ARFF = re.compile(r"^[ \t]*@(?:relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_HEADER_LINES = 20
_SPACE = re.compile(r"\s*")


def read_pairs(path: Path, *, encoding: str | None = None) -> list[Pair]:
    """Pairs from TSV, CSV, JSON Lines, Google's release or Clarke and Lapata's.

    Rows with the same id and sentence are one pair with several references.
    """
    text = read_text(path, encoding)
    opening = text.lstrip()[:1]
    if opening == "{" and all(
        f'"{key}"' in text.lstrip().partition("\n")[0] for key in ("tokens", "keep")
    ):
        return read_tagged(path, encoding=encoding)
    if _JSON.match(text):
        rows = [_pair(record, where) for where, record in _json_records(text, path)]
    elif opening == "<" and _ELEMENT.search(text):
        rows = list(_elements(text, path))
    else:
        rows = [_pair(record, where) for where, record in _delimited_records(text, path)]
    if not rows:
        raise SentpruneError(f"{path} holds no pairs. Give a sentence and its compression a row.")
    return _merged(rows)


def looks_like_pairs(head: str) -> bool:
    """Whether a file that starts with `head` holds pairs, and not a table of attributes."""
    if _JSON.match(head) or (head.lstrip().startswith("<") and "<original" in head):
        return True
    if _ARFF.search(head):
        return False
    lines = [line for line in head.split("\n")[:_HEADER_LINES] if line.strip()]
    dialect = sniff("\n".join(lines))
    dialect["strict"] = False
    rows = [next(csv.reader([line], **dialect)) for line in lines]
    names = [[cell.strip().lower() for cell in row] for row in rows]
    # "text,target" is as likely a table whose class is called target.
    if any(_names_both_sides([name for name in row if name != "target"]) for row in names):
        return True
    return 2 * sum(
        len(row) == 2 and all(" " in cell.strip() for cell in row) for row in rows
    ) > len(rows)


def _names_both_sides(header: list[str]) -> bool:
    return all(not set(header).isdisjoint(names) for names in (_SOURCE_NAMES, _TARGET_NAMES))


def _merged(rows: Iterable[Pair]) -> list[Pair]:
    references: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        references.setdefault((row.id, row.text), []).extend(row.references)
    pairs: dict[str, Pair] = {}
    for number, ((given, text), found) in enumerate(references.items(), 1):
        name = given or str(number)
        while name in pairs:
            name = f"{name}#{number}"
        pairs[name] = Pair(name, text, tuple(found))
    return list(pairs.values())


def _pair(record: Mapping[str, Any], where: str) -> Pair:
    fields = {name.strip().lower(): value for name, value in record.items()}
    if isinstance(fields.get("graph"), dict) and isinstance(fields.get("compression"), dict):
        fields = {
            "text": fields["graph"].get("sentence"),
            "target": fields["compression"].get("text"),
        }
    identifier, source, target = (
        next((fields[name] for name in names if name in fields), "")
        for names in (_ID_NAMES, _SOURCE_NAMES, _TARGET_NAMES)
    )
    references = target if isinstance(target, list) else [target]
    if not references or not all(isinstance(v, str) and v.strip() for v in (source, *references)):
        raise SentpruneError(
            f"{where} lacks a sentence or its compression. "
            "Give both, as text, under the names original and compressed."
        )
    return Pair(str(identifier).strip(), source.strip(), tuple(r.strip() for r in references))


def _json_records(text: str, path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """JSON objects one after another, on one line each or pretty-printed, or a list of them."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise SentpruneError(
                f"{path}, line {error.lineno} is not JSON ({error.msg}). Correct that line."
            ) from None
        for record in value if isinstance(value, list) else [value]:
            yield f"{path}, line {line}", record if isinstance(record, dict) else {}
        line += text.count("\n", start, position)


def _elements(text: str, path: Path) -> Iterator[Pair]:
    originals: dict[str, str] = {}
    for kind, identifier, body in _ELEMENT.findall(text):
        if kind == "original":
            originals[identifier] = body.strip()
        elif identifier in originals:
            yield Pair(identifier, originals[identifier], (body.strip(),))
        else:
            raise SentpruneError(
                f"{path} has no <original> before the compression {identifier}. Add it."
            )


def _delimited_records(text: str, path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    rows = list(read_rows(text, path))
    for position, (_, cells) in enumerate(rows):
        header = [cell.strip().lower() for cell in cells]
        if _names_both_sides(header):
            rows = rows[position + 1 :]
            break
    else:
        header = ["original", "compressed"]
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SentpruneError(
                f"{path}, line {line} has {len(cells)} fields, not {len(header)}. Name the columns "
                "original and compressed in a header, and quote text that holds the separator."
            )
        yield f"{path}, line {line}", dict(zip(header, cells, strict=False))
