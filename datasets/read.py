"""Reading a CSV or ARFF file: whole as a DataFrame, or a batch at a time for a model."""

import functools
import itertools
import math
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import pandas as pd

from sentprune.datasets.arff import arff_batches, parse_arff
from sentprune.datasets.csv_layout import find_layout, read_head
from sentprune.datasets.csv_table import csv_batches, parse_csv
from sentprune.datasets.frames import Batch, TableFile
from sentprune.datasets.table import MAX_CELLS, Attribute, check_cells
from sentprune.errors import warn
from sentprune.storage.files import open_text

_ARFF_HEADER = re.compile(r"[ \t]*@(relation|attribute)\s", re.IGNORECASE)
_BLOCK_CHARS = 1 << 22
_BATCH_ROWS = 20_000
_BATCH_CELLS = 500_000


def read_table(
    path: str | os.PathLike[str], *, header: bool = True, encoding: str | None = None
) -> pd.DataFrame:
    """Read a CSV or ARFF file, as people and spreadsheets save them, into a DataFrame.

    Nominal columns are categories, and numbers and dates are parsed however they are written. Every
    column is there, the class too. A `SentpruneWarning` names cells that could not be read and
    rows that are not data, such as totals.

    Parameters
    ----------
    path
        The file, which may be gzipped. Its cells may be divided by commas, semicolons, tabs, bars
        or spaces.
    header
        Whether a CSV file has a row of names. Without one they are "column 1", "column 2", ...
    encoding
        Such as "cp1252". By default UTF-8, or what a byte order mark declares.

    Returns
    -------
    pandas.DataFrame
        If the rows of an ARFF file have weights, those are the level "weight" of the index.

    Examples
    --------
    >>> import pathlib, sentprune
    >>> _ = pathlib.Path("fruit.csv").write_text("weight;colour\\n0,2 kg;red\\n1,5 kg;green\\n")
    >>> frame = sentprune.read_table("fruit.csv")
    >>> frame["weight"].tolist(), frame["colour"].cat.categories.tolist()
    ([0.2, 1.5], ['green', 'red'])
    """
    file = read_file(Path(path), header=header, encoding=encoding)
    for remark in file.remarks.values():
        warn(remark)
    return file.frame


def read_file(path: Path, *, header: bool = True, encoding: str | None = None) -> TableFile:
    """As `read_table`, with the remarks on its columns returned and not warned of."""
    if path.is_file() and path.stat().st_size > MAX_CELLS:
        with open_text(path, encoding) as file:  # count before taking any memory
            for _ in _blocks(file, path, ",;\t|"):
                pass
    with open_text(path, encoding) as file:
        head = read_head(file)
        if _is_arff(path, head):
            return parse_arff("".join([*head, *_blocks(file, path, ",")]), path)
        layout = find_layout(head, path, header=header)
        rest = _blocks(file, path, layout.dialect["delimiter"], len(layout.header))
        source = b"".join(map(str.encode, itertools.chain(head, rest)))
    return parse_csv(source, layout)


def read_batches(
    path: str | os.PathLike[str],
    attributes: Sequence[Attribute],
    *,
    header: bool = True,
    encoding: str | None = None,
) -> Iterator[Batch]:
    """Stream a file of any length, with its columns matched by name to a model's `attributes`."""
    path = Path(path)
    with open_text(path, encoding) as file:
        head = read_head(file)
        lines = itertools.chain(head, file)
        if _is_arff(path, head):
            yield from arff_batches(lines, path, attributes, _batch_size(len(attributes)))
        else:
            layout = find_layout(head, path, header=header)
            yield from csv_batches(lines, layout, attributes, _batch_size(len(layout.header)))


def _batch_size(width: int) -> int:
    return max(100, min(_BATCH_ROWS, _BATCH_CELLS // width))


def _is_arff(path: Path, head: list[str]) -> bool:
    return ".arff" in map(str.lower, path.suffixes[-2:]) or any(map(_ARFF_HEADER.match, head))


def _blocks(file: TextIO, path: Path, separators: str, width: float = math.inf) -> Iterator[str]:
    """The rest of a file, up to the limit on cells. The commonest of `separators` divides them."""
    size, uncounted = 0, []
    counts = dict.fromkeys(f"\n{separators}", 0)
    for block in iter(functools.partial(file.read, _BLOCK_CHARS), ""):
        size += len(block)
        uncounted.append(block)
        if size > MAX_CELLS:  # a cell takes at least one character
            for text, mark in itertools.product(uncounted, counts):
                counts[mark] += text.count(mark)
            uncounted.clear()
            lines, *divisions = counts.values()
            # Text inside quotes can raise either estimate, but seldom both.
            check_cells(path, min((lines + 1) * width, lines + max(divisions)))
        yield block
