"""Named sets of features, and what a list of names on the command line stands for."""

from collections.abc import Sequence

from sentprune.features import cost, entities, general, lexical, pos, position, roles, syntax
from sentprune.features.registry import all_features, get_feature


def _defined_in(*modules: object) -> tuple[str, ...]:
    return tuple(
        each.name
        for module in modules
        for each in all_features()
        if each.function in vars(module).values()
    )


PAPER_FEATURES = _defined_in(general, syntax, entities, pos)
PAPER_SIX = ("parent", "punct_out", "POS_before", "POS_after", "POS_first", "POS_last")
EXTENDED_FEATURES = PAPER_FEATURES + _defined_in(lexical, position)
COST_FEATURES = _defined_in(cost)
_SETS = {
    "paper": PAPER_FEATURES,
    "six": PAPER_SIX,
    "extended": EXTENDED_FEATURES,
    "cost": COST_FEATURES,
    "semantics": _defined_in(roles),
}


def expand(names: Sequence[str], default: Sequence[str] = PAPER_FEATURES) -> tuple[str, ...]:
    """The features that `names` stand for; without names, `default` and those of plugins."""
    if not names:
        names = [*default, *(each.name for each in all_features() if each.is_plugin)]
    listed = [member for name in names for member in _SETS.get(name, (name,))]
    return tuple(get_feature(name).name for name in dict.fromkeys(listed))
