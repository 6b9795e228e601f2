"""Numbers and lists as a report's sentences give them."""

from collections.abc import Sequence

from sentprune.datasets.table import Table

_MOST_LISTED = 6


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "feature"), counted(1200, "row")
    ('1 feature', '1,200 rows')
    """
    return f"{count:,.10g} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["lr", "lmt", "j48"])
    'lr, lmt and j48'
    """
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def table_name(table: Table) -> str:
    """A bare name such as "default" would not read as a table's."""
    return f"the {table.name} table" if table.candidates and table.name.isalpha() else table.name


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
