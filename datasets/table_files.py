"""Reading a labelled table from an ARFF or CSV file."""

import re
from pathlib import Path

from sentprune.datasets.arff import parse_arff
from sentprune.datasets.columns import make_table
from sentprune.datasets.csv_table import parse_csv
from sentprune.datasets.table import Table
from sentprune.storage.files import read_text

_ARFF_HEADER = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)


def looks_like_arff(text: str) -> bool:
    return bool(_ARFF_HEADER.search(text, 0, 1 << 16))


def read_table(path: Path, target: str | None = None, group: str | None = None) -> Table:
    """`target` names the class column, by default the last; `group` ties rows to one fold."""
    text = read_text(path)
    is_arff = ".arff" in map(str.lower, path.suffixes[-2:]) or looks_like_arff(text)
    sheet = parse_arff(text, path) if is_arff else parse_csv(text, path)
    return make_table(path, sheet, target, group)
