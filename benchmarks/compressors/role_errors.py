"""An error analysis like Table 4 of the Markov Logic paper."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable
from sentprune.compressors.method import Method
from sentprune.compressors.methods.margin.problem import Keep
from sentprune.datasets.pairs import Example
from sentprune.roles.frames import Frame
from sentprune.roles.labeller import label_roles
from sentprune.syntax.sentence import Sentence

_OUTSIDE_ARGUMENT = ("conj", "cc", "punct", "parataxis", "mark", "aux")


def error_tables(
    name: str, method: Method, examples: Sequence[Example], count: int, signature: str
) -> list[ResultTable]:
    """The kinds of error against each first reference, and the `count` worst sentences."""
    kinds: Counter[str] = Counter()
    cases = []
    choices = method.choose([example.sentence for example in examples])
    for example, choice in zip(examples, choices, strict=True):
        keep, gold = choice.keep, example.keep[0]
        errors = {f: list(_errors(f, keep, gold)) for f in label_roles(example.sentence)}
        kinds.update(kind for found in errors.values() for kind in found)
        if any(errors.values()):
            frame = max(errors, key=lambda frame: len(errors[frame]))
            cases.append((float(np.mean(keep != gold)), example, keep, frame, errors[frame]))
    rows: list[list[Cell]] = []
    for _, example, keep, frame, found in sorted(cases, key=lambda case: -case[0])[:count]:
        versions = {"original": np.ones_like(keep), name: keep, "gold": example.keep[0]}
        for version, kept in versions.items():
            rows.append([example.pair.id, version, bracketed(example.sentence, frame, kept)])
        rows.append([example.pair.id, "errors", "; ".join(found)])
    return [
        ResultTable(
            f"Table 4: the sentences in which {name} errs most, each with its worst frame",
            [*map(ResultColumn, ("sentence", "version", "text"))],
            rows,
            signature=signature,
        ),
        ResultTable(
            "Errors on predicates, and on the arguments of rightly kept predicates",
            [ResultColumn("error"), ResultColumn("count")],
            kinds.most_common(),
            [f"{len(cases)} of {len(examples)} sentences have one."],
            signature,
        ),
    ]


def _errors(frame: Frame, keep: Keep, gold: Keep) -> Iterator[str]:
    parts = [("predicate", frame.predicate)]
    if keep[frame.predicate] and gold[frame.predicate]:
        parts = [(argument.role, argument.head) for argument in frame.arguments]
    for label, index in parts:
        if keep[index] != gold[index]:
            yield f"{label} wrongly {'kept' if keep[index] else 'dropped'}"


def bracketed(sentence: Sentence, frame: Frame, keep: Keep) -> str:
    """The kept tokens, as in `[A0 They] [pred say] [A1 it will rain] .`"""
    labels = {argument.head: argument.role for argument in frame.arguments}
    owners: dict[int, int] = {frame.predicate: frame.predicate}
    for index in sentence.top_down:
        token = sentence[index]
        if index in labels:
            owners[index] = index
        elif index != frame.predicate and (owner := owners.get(token.head)) in labels:
            # An argument above its predicate heads a clause, not all of which belongs to it.
            is_above = frame.predicate in sentence.children[token.head]
            if not (is_above and token.relation in _OUTSIDE_ARGUMENT):
                owners[index] = owner
    labels[frame.predicate] = "pred"
    pieces = []
    for owner, run in groupby(
        (t for t in sentence if keep[t.index]), lambda t: owners.get(t.index)
    ):
        text = " ".join(token.text for token in run)
        pieces.append(text if owner is None else f"[{labels[owner]} {text}]")
    return " ".join(pieces)
