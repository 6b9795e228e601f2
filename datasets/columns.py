"""From a DataFrame to a table: which column is the class, and which are no features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sentprune.datasets import frames
from sentprune.datasets.cells import FEW_VALUES, spell
from sentprune.datasets.table import Attribute, Table, check_cells
from sentprune.errors import SentpruneError, unknown_name, warn

MAX_CLASSES = 200
_MAX_NUMBERED_CLASSES = 30
_MIN_ROWS_OF_IDS = 5
_MAX_COPIES = 10
_MAX_NAMED = 30
_YEARS = (1500, 2100)
_POSITIONAL_NAME = re.compile(r"(column )?\d+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|#")
_ID_NAME = re.compile(
    r"unnamed|(row |level )?(index|idx)|rows?( ?(num|number|names?))?|record|serial|seq"
    r"|obs|case|key|pk|(.* )?(ids?|uid|uuid|guid|identifier|#)|id .*"
    r"|(user|cust|customer|client|patient|passenger|row|record|sample|subject|order|item|product"
    r"|emp|employee|student|case|obj|object|account|member|[fpos])id"
)
# These may also end the name of a count, which in a short table can differ in every row.
_NUMBER_NAME = re.compile(r"(.* )?(no|nr|num|number)")


@dataclass(frozen=True)
class Roles:
    """What each column of a DataFrame is for."""

    target: str
    group: str | None
    features: list[str]
    left_out: dict[str, str]
    """The columns that cannot serve as features, each with the reason."""


def make_table(
    frame: pd.DataFrame,
    *,
    name: str = "table",
    target: str | None = None,
    group: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Table:
    """The table that a DataFrame holds. A warning names the columns and rows that are left out.

    >>> table = make_table(pd.DataFrame({"size": [1.5, 4.0, 2.5], "ripe": ["no", "yes", "no"]}))
    >>> table.target, table.classes, table.labels.tolist()
    ('ripe', ('no', 'yes'), [0, 1, 0])
    """
    check_cells(name, frame.size)
    frame = frames.named(frame)
    roles = assign_roles(frame, name, target=target, group=group, features=features, ignore=ignore)
    classes = class_attribute(frame[roles.target], name)
    reasons = [f"{column!r} ({why})" for column, why in roles.left_out.items()]
    if len(reasons) > _MAX_NAMED:
        reasons[_MAX_NAMED:] = [f"and {len(reasons) - _MAX_NAMED} more, which data describe lists"]
    left_out = ", ".join(reasons)
    if not roles.features:
        raise SentpruneError(
            f"{name}: no column is left to predict {roles.target!r} from"
            f"{f' but {left_out}' if left_out else ''}. Add numeric or nominal columns"
            f"{', or name one with --features' if left_out else ''}."
        )
    if left_out:
        warn(f"{name}: left out {left_out}. To use a column anyway, name it in --features.")

    attributes = frames.attributes_of(frame[roles.features])
    labels = frames.codes(frame[roles.target], classes)
    table = Table(
        name=name,
        attributes=attributes,
        values=frames.encode(frame, attributes),
        classes=classes.values or (),
        labels=np.nan_to_num(labels).astype(np.intp),
        weights=frames.weights_of(frame),
        groups=None if roles.group is None else _group_numbers(frame[roles.group]),
        target=roles.target,
        class_values=_class_values(frame[roles.target], classes),
        left_out=roles.left_out,
    )
    return with_known_class(table, ~np.isnan(labels))


def with_known_class(table: Table, known: NDArray[np.bool_]) -> Table:
    if known.all():
        return table
    count = int((~known).sum())
    warn(f"{table.name}: left out {count:,} row{'s' * (count > 1)} with no {table.target!r}.")
    return table.with_rows(np.flatnonzero(known))


def assign_roles(
    frame: pd.DataFrame,
    name: str,
    *,
    target: str | None = None,
    group: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Roles:
    """The class is `target`, by default the last column that has no other use."""
    names = list(frame.columns)
    if frame.empty:
        raise SentpruneError(f"{name} has no rows or no columns. Give features and a class.")
    group = None if group is None else _find(names, str(group))
    ignored, chosen = _find_all(names, ignore, "column"), _find_all(names, features, "feature")
    if target is None:
        target = ([each for each in names if each != group and each not in ignored] or names)[-1]
    target = _find(names, str(target))
    for option, listed in (("--group", [group]), ("--ignore", ignored), ("--features", chosen)):
        if target in listed:
            raise SentpruneError(
                f"{name}: {target!r} is the class, so {option} cannot name it. "
                f"Change {option} or --target."
            )
    if chosen:
        return Roles(target, group, [each for each in chosen if each not in ignored], {})

    taken = {target, group, *ignored}
    others = [each for each in names if each not in taken]
    reasons = {each: _why_left_out(frame, each) for each in others}
    usable = [each for each in others if not reasons[each]]
    return Roles(target, group, usable, {each: why for each, why in reasons.items() if why})


def _find(names: Sequence[str], wanted: str, what: str = "column") -> str:
    if not (found := _matches(names, wanted)):
        raise unknown_name(what, wanted, names)
    return found


def _matches(names: Sequence[str], wanted: str) -> str:
    """The name that is `wanted`, or the only one to differ just in case and spaces; else ""."""
    if wanted in names:
        return wanted
    key = wanted.replace(" ", "").casefold()
    loose = [name for name in names if name.replace(" ", "").casefold() == key]
    return loose[0] if len(loose) == 1 else ""


def _find_all(names: Sequence[str], pieces: Sequence[str], what: str) -> list[str]:
    """The columns in a list that was split at commas, which their own names may hold."""
    pieces = [str(piece) for piece in (pieces.split(",") if isinstance(pieces, str) else pieces)]
    longest = 1 + max(name.count(",") for name in names)
    found, start = [], 0
    while start < len(pieces):
        ends = range(min(start + longest, len(pieces)), start + 1, -1)
        end = next((e for e in ends if _matches(names, ",".join(pieces[start:e]))), start + 1)
        if wanted := ",".join(pieces[start:end]).strip():
            found.append(_find(names, wanted, what))
        start = end
    return list(dict.fromkeys(found))


def _why_left_out(frame: pd.DataFrame, name: str) -> str:
    column, noted = frame[name], frame.attrs.get(frames.UNUSABLE, {}).get(name, "")
    kind, is_named = frames.kind_of_column(column), _has_id_name(frame, name)
    if pd.isna(column.array).all():  # a declared nominal stays, as in Weka
        return "" if frames.attribute_of(column).values else "empty"
    if kind == "numeric" and (why := _why_an_identifier(frame, column, is_named=is_named)):
        return why
    # The reader's note no longer holds once the user has given the column a type.
    if noted and (kind == "text" or noted == frames.NO_NAME):
        return str(noted)
    if kind == "text" or (kind == "nominal" and is_named):
        values, rows = column.dropna().astype(str).nunique(), column.count()
        if frames.is_free_text(values, rows):
            return "free text or an identifier"
        if values == rows >= _MIN_ROWS_OF_IDS and is_named:
            return "an identifier"
    return ""


def _has_id_name(frame: pd.DataFrame, name: str) -> bool:
    words = " ".join(_WORD.findall(name)).casefold()
    if words in ("column", ""):  # a file without a header, or a DataFrame without names
        return frame.attrs.get(frames.UNUSABLE, {}).get(name) == frames.NO_NAME or not name.strip()
    return bool(
        _ID_NAME.fullmatch(words) or (len(frame) > FEW_VALUES and _NUMBER_NAME.fullmatch(words))
    )


def _why_an_identifier(frame: pd.DataFrame, column: pd.Series, *, is_named: bool) -> str:
    """Sorted by class, as files often are, such a column would seem to predict it."""
    start = column.to_numpy(float, na_value=np.nan)[:_MIN_ROWS_OF_IDS]
    if _POSITIONAL_NAME.fullmatch(str(column.name)) and len(column) > FEW_VALUES:
        # Where no column has a name, only its order tells an identifier from a measurement.
        rises = column.is_monotonic_increasing and not column.between(*_YEARS).all()
        is_named = is_named or rises
    if not is_named and not _counts_up(pd.unique(start[~np.isnan(start)])):
        return ""
    known = column.dropna().to_numpy()
    distinct = pd.unique(known)
    if len(distinct) < _MIN_ROWS_OF_IDS or distinct.dtype.kind not in "iuf":
        return ""
    counts_up = _counts_up(distinct)
    if not counts_up and not (is_named and np.array_equal(distinct, distinct.round())):
        return ""
    if len(distinct) < (0.9 if is_named else 1) * len(known):
        # The copy of a row repeats its number, as does nothing else.
        if len(distinct) < len(known) / _MAX_COPIES:
            return ""
        rows = pd.util.hash_pandas_object(frame[column.notna().to_numpy()], index=False)
        if len(distinct) < rows.nunique():
            return ""
    return "row numbers" if counts_up else "an identifier"


def _counts_up(numbers: NDArray[Any]) -> bool:
    return len(numbers) > 0 and numbers[0] in (0, 1) and bool(np.all(np.diff(numbers) == 1))


def class_attribute(column: pd.Series, name: str) -> Attribute:
    """The column as a class. A few whole numbers may be the names of classes."""
    where = f"{name}: the class {column.name!r}"
    known = column.dropna()
    present = known.unique()
    fix = "Name a nominal column with --target."
    if not len(present):
        raise SentpruneError(f"{where} has no values. Add labelled rows, or change --target.")
    if (kind := frames.kind_of_column(column)) in ("numeric", "date"):
        few = len(present) <= min(_MAX_NUMBERED_CLASSES, max(2, len(column) / 2))
        if kind == "date" or not few or np.any(np.asarray(present, float) % 1):
            raise SentpruneError(
                f"{where} is numeric, which is regression, not classification. {fix}"
            )
    if len(present) == 1:
        raise SentpruneError(
            f"{where} has one class only, {spell(present[0])!r}. "
            "Add rows of another, or change --target."
        )
    if len(present) > MAX_CLASSES or len(present) == len(column) > 10:
        raise SentpruneError(f"{where} has {len(present)} values, too many for classes. {fix}")
    attribute = frames.attribute_of(column)
    if attribute.values is not None:
        return attribute
    unit = f" {attribute.unit}" if attribute.unit else ""
    return Attribute(attribute.name, tuple(spell(level) + unit for level in sorted(present)))


def _class_values(column: pd.Series, classes: Attribute) -> tuple[Any, ...]:
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    found = pd.Series(column.cat.categories if declared else column.dropna().unique())
    if frames.kind_of_column(column) == "numeric":
        return tuple(sorted(map(int, found)))
    by_name = {spell(value): value for value in found.tolist()}
    return tuple(by_name[name] for name in classes.values or ())


def _group_numbers(column: pd.Series) -> NDArray[np.intp]:
    """A row with no group is a group of its own."""
    numbers = pd.factorize(column, sort=True)[0]
    alone = numbers < 0
    numbers[alone] = numbers.max() + 1 + np.arange(alone.sum())
    return np.asarray(numbers, np.intp)
