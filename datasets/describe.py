"""What a table holds, and what a benchmark would make of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sentprune.datasets import frames
from sentprune.datasets.cells import spell
from sentprune.datasets.columns import Roles, assign_roles, class_attribute
from sentprune.datasets.copies import identical_rows
from sentprune.datasets.load import is_table_file, load_table
from sentprune.datasets.read import read_file
from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError

_SHOWN_VALUES = 5
_SHOWN_CHARS = 24


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    """Numeric, nominal, date or text."""
    use: str
    """Feature, class, group, or why it is left out."""
    missing: int
    distinct: int
    values: str
    """The range of a number or a date, or the commonest values."""


@dataclass(frozen=True)
class Description:
    name: str
    rows: int
    columns: list[ColumnSummary]
    target: str
    class_sizes: dict[str, int]
    """Empty if the column cannot be a class; a note then says why."""
    notes: list[str]


def describe(
    data: str,
    *,
    target: str | None = None,
    group: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    header: bool = True,
    encoding: str | None = None,
) -> Description:
    """Takes the arguments of `load_table`, and also describes a table that it would refuse."""
    name = Path(data).name
    remarks: Mapping[str, str] = {}
    if is_table_file(data, target=target, header=header, encoding=encoding):
        file = read_file(Path(data), header=header, encoding=encoding)
        frame, remarks, has_sentences = file.frame, file.remarks, bool(file.candidates)
        roles = assign_roles(
            frame, name, target=target, group=group, features=features, ignore=ignore
        )
    else:
        table = load_table(
            data, target=target, group=group, features=features, ignore=ignore, encoding=encoding
        )
        frame, has_sentences = frames.to_frame(table.values, table.attributes), True
        roles = Roles(table.target, None, list(frame.columns), {})
        frame[table.target] = pd.Categorical.from_codes(table.labels, list(table.classes))

    notes, sizes = list(remarks.values()), {}
    try:
        classes = class_attribute(frame[roles.target], name)
    except SentpruneError as error:
        notes.append(str(error))
    else:
        labels, names = frames.codes(frame[roles.target], classes), classes.values or ()
        counts = np.bincount(labels[~np.isnan(labels)].astype(np.intp), minlength=len(names))
        sizes = dict(zip(names, counts.tolist(), strict=True))
        if unlabelled := len(frame) - counts.sum():
            notes.append(f"Rows without a class are left out: {unlabelled:,}.")
    if not has_sentences and (copies := _count_copies(frame, roles)):
        notes.append(f"Rows that repeat an earlier row share its fold: {copies:,}.")
    columns = [_summary(column, roles) for _, column in frame.items()]
    return Description(name, len(frame), columns, roles.target, sizes, notes)


def _count_copies(frame: pd.DataFrame, roles: Roles) -> int:
    if not roles.features:
        return 0
    attributes = frames.attributes_of(frame[roles.features])
    unlabelled = np.zeros(len(frame), np.intp)
    groups = identical_rows(Table("", attributes, frames.encode(frame, attributes), (), unlabelled))
    return 0 if groups is None else len(frame) - len(np.unique(groups))


def _summary(column: pd.Series, roles: Roles) -> ColumnSummary:
    name, kind, known = str(column.name), frames.kind_of_column(column), column.dropna()
    uses = {roles.target: "class", roles.group: "group"}
    why = roles.left_out.get(name, "as asked")
    use = uses.get(name, "feature" if name in roles.features else f"left out: {why}")
    distinct = known.nunique()
    if known.empty:
        values = ""
    elif kind == "date":
        values = f"{known.min():%Y-%m-%d} to {known.max():%Y-%m-%d}"
    elif kind == "numeric":
        unit = frames.attribute_of(column).unit.replace("%", "")  # 12% was read as 0.12
        span = f"{known.min():.7g} to {known.max():.7g} {unit}".rstrip()
        values = f"{span}, mean {known.mean():.4g}"
    else:
        commonest = known.value_counts().head(min(distinct, _SHOWN_VALUES))
        values = ", ".join(f"{_short(value)} ({count:,})" for value, count in commonest.items())
        values += ", ..." if distinct > _SHOWN_VALUES else ""
    return ColumnSummary(name, kind, use, len(column) - len(known), distinct, values)


def _short(value: object) -> str:
    text = spell(value)
    return text if len(text) <= _SHOWN_CHARS else f"{text[: _SHOWN_CHARS - 3]}..."
