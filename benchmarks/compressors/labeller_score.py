"""Scoring the role labeller against PropBank."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable, signature
from sentprune.datasets.role_examples import annotate, counterparts, parse_propbank
from sentprune.roles.frames import Frame
from sentprune.roles.labeller import Labeller

_ARGUMENTS, _PREDICATES = "all arguments", "predicates"


def labeller_table(labeller: Labeller, path: Path, *, encoding: str | None = None) -> ResultTable:
    """From raw text. The predicate, the gold tree's head word and the role must all match."""
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for record, parse in parse_propbank(path, labeller.parser, encoding=encoding):
        gold = set(_items(annotate(record).frames, range(len(record.sentence))))
        guess = set(_items(labeller.label(parse), counterparts(parse, record.sentence)))
        for counter, items in ((wanted, gold), (found, guess), (right, gold & guess)):
            counter.update(role for role, _, _ in items)
            counter[_ARGUMENTS] += sum(role != _PREDICATES for role, _, _ in items)

    def row(name: str) -> list[Cell]:
        shares = [(1, found[name]), (1, wanted[name]), (2, found[name] + wanted[name])]
        return [name, wanted[name], *(k * right[name] / n if n else None for k, n in shares)]

    names = dict.fromkeys([_ARGUMENTS, _PREDICATES, *(name for name, _ in wanted.most_common())])
    return ResultTable(
        "The role labeller on verbal predicates, with predicted parses and predicates",
        [*map(ResultColumn, ("role", "count", "precision", "recall")), ResultColumn("f1", "F1")],
        [row(name) for name in names],
        signature=signature(data=path.name, trained=labeller.data, parser=labeller.parser),
    )


def _items(frames: Iterable[Frame], places: Sequence[int]) -> Iterator[tuple[str, int, int]]:
    for frame in frames:
        predicate = places[frame.predicate]
        yield _PREDICATES, predicate, predicate
        yield from ((a.role, predicate, places[a.head]) for a in frame.arguments)
