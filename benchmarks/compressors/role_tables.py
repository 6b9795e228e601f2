"""Tables 1 and 3 of the Markov Logic paper, and a network's weights."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sentprune.benchmarks.compressors.report import differences_table
from sentprune.benchmarks.compressors.scoreboard import (
    GOLD,
    ScoredSystem,
    bootstrap_tests,
    score_systems,
)
from sentprune.benchmarks.compressors.scoring import HEADINGS, ReferenceScorer
from sentprune.benchmarks.compressors.systems import System, run_compressor
from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable
from sentprune.compressors.method import Method
from sentprune.compressors.methods.margin.method import MarginMethod, offset_for_ratio
from sentprune.compressors.methods.mcdonald import McDonald
from sentprune.compressors.methods.mln.method import MarkovLogic
from sentprune.compressors.passage import Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.datasets.pairs import Example
from sentprune.errors import unknown_name
from sentprune.metrics.words import size
from sentprune.roles.labeller import label_roles
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence
from sentprune.text.mending import mend

WITH_ROLES, WITHOUT_ROLES = "mln", "mln-no-srl"
PAPER_SYSTEMS = ["mcdonald", WITHOUT_ROLES, WITH_ROLES]
_RELATIONS = {"nsubj": "SBJ", "obj": "OBJ"}
# Kept, total and ratio as printed; the paper's 0.544 is not its own 115 / 213.
_TABLE_1 = {
    "A0": (1454, 1607, 0.905),
    "A1": (1916, 2208, 0.868),
    "A2": (427, 490, 0.871),
    "AM-TMP": (261, 488, 0.535),
    "AM-LOC": (134, 214, 0.626),
    "AM-ADV": (115, 213, 0.544),
    "AM-DIS": (8, 85, 0.094),
    "SBJ": (777, 919, 0.845),
    "OBJ": (918, 1211, 0.758),
}
_TABLE_3: dict[str, tuple[float | None, ...]] = {
    "mcdonald": (0.736, 0.384, 0.499),
    WITHOUT_ROLES: (0.683, 0.513, 0.572),
    WITH_ROLES: (0.731, 0.589, 0.641),
    GOLD: (0.733, None, None),
}
_ABSENT = (None, None, None)


def survival_table(examples: Sequence[Example], signature: str) -> ResultTable:
    """Table 1: of the arguments whose predicate a reference keeps, how many it keeps too."""
    kept: Counter[str] = Counter()
    total: Counter[str] = Counter()
    predicates = arguments = 0
    for example in examples:
        frames = label_roles(example.sentence)
        links = [(a.role, frame.predicate, a.head) for frame in frames for a in frame.arguments]
        predicates, arguments = predicates + len(frames), arguments + len(links)
        links += [
            (_RELATIONS[token.relation], token.head, token.index)
            for token in example.sentence
            if token.relation in _RELATIONS
        ]
        for label, head, dependent in links:
            total[label] += int(example.keep[:, head].sum())
            kept[label] += int(example.keep[:, [head, dependent]].all(axis=1).sum())
    labels = dict.fromkeys([*_TABLE_1, *(label for label, _ in total.most_common())])
    return ResultTable(
        "Table 1: how often an argument survives with its predicate",
        [*map(ResultColumn, ("label", "kept", "total", "ratio"))]
        + [ResultColumn(f"paper_{key}", f"paper's {key}") for key in ("kept", "total", "ratio")],
        [
            [each, kept[each], total[each], kept[each] / total[each], *_TABLE_1.get(each, _ABSENT)]
            for each in labels
            if total[each]
        ],
        [
            f"{predicates} verbal predicates and {arguments} arguments (paper: 3137 and 7852).",
            "SBJ and OBJ are dependencies, not roles: nsubj and obj.",
        ],
        signature,
    )


def systems_tables(
    scorer: ReferenceScorer, methods: Mapping[str, Method], signature: str, seed: int
) -> list[ResultTable]:
    """Table 3, and what roles add if both networks are among `methods`."""
    systems = [_run(name, method, scorer) for name, method in methods.items()]
    board = score_systems(scorer, systems)
    rows, pairs = board.rows, list(board.baselines.items())
    named = {row.system.name: row for row in board.baselines}
    full, plain = methods.get(WITH_ROLES), methods.get(WITHOUT_ROLES)
    notes = ["Each method by its own decoder, without guards. CompR is the mean rate of tokens."]
    if isinstance(full, MarginMethod) and isinstance(plain, MarginMethod):
        variants = {
            f"{WITHOUT_ROLES}, matched": _matched(plain, full, scorer.texts),
            f"{WITH_ROLES}, no offset": _with_offset(full, 0.0),
            f"{WITHOUT_ROLES}, no offset": _with_offset(plain, 0.0),
        }
        extra = [_run(name, method, scorer) for name, method in variants.items()]
        matched, *as_learnt = (ScoredSystem(system, scorer.score(system)) for system in extra)
        rows += [matched, *as_learnt]
        pairs += [(named[WITH_ROLES], named[WITHOUT_ROLES]), (named[WITH_ROLES], matched)]
        pairs.append((as_learnt[0], as_learnt[1]))
        notes += [
            f"matched: at the ratio of {WITH_ROLES}. no offset: without the one set on dev data.",
            "In the paper, roles add 0.076 to F1-Dep and 0.069 to F1-SRL.",
        ]
    if isinstance(mcdonald := methods.get("mcdonald"), McDonald):
        system = _at_gold_length(mcdonald, scorer)
        rows.append(ScoredSystem(system, scorer.score(system)))
        notes.append("gold length: told how many tokens each reference has, so not a fair rival.")
    notes.append("The paper had another parser, labeller and split: compare orderings only.")
    shown = {"token_rate": "CompR", "ratio": "ratio"} | HEADINGS
    columns = [
        ResultColumn("system"),
        *(ResultColumn(key, heading) for key, heading in shown.items()),
    ] + [
        ResultColumn(f"paper_{key}", f"paper's {shown[key]}")
        for key in ("token_rate", "f1_dep", "f1_srl")
    ]
    cells = [
        [row.label, *map(row.value, shown), *_TABLE_3.get(row.system.name, _ABSENT)] for row in rows
    ]
    return [
        ResultTable("Table 3: results of sentence compression", columns, cells, notes, signature),
        differences_table(bootstrap_tests(pairs, board.measures, seed), signature),
    ]


def _run(name: str, method: Method, scorer: ReferenceScorer) -> System:
    return run_compressor(name, Pipeline(method), scorer.texts, Settings(guards=False))


def _at_gold_length(method: McDonald, scorer: ReferenceScorer) -> System:
    rates = scorer.score_references()["token_rate"].counts[:, 0]
    outputs = []
    for sentence, rate in zip(_parse(method, scorer.texts), rates, strict=True):
        keep = method.choose_length(sentence, max(1, round(rate * len(sentence))))
        outputs.append(mend(sentence, keep).text)
    return System("mcdonald, gold length", outputs)


def _parse(method: Method, texts: Sequence[str]) -> list[Sentence]:
    return load_parser(method.parser).parse([text[:MAX_SENTENCE_CHARS] for text in texts])


def _with_offset(method: MarginMethod, offset: float) -> MarginMethod:
    changed = copy.copy(method)
    changed.tuning = replace(method.tuning, offset=offset)
    return changed


def _matched(method: MarginMethod, model: Method, texts: Sequence[str]) -> MarginMethod:
    """`method`, keeping as much of `texts` as `model` does. No reference is consulted."""
    sentences = _parse(model, texts)
    kept = sum(
        size(sentence.text[token.start : token.end])
        for sentence, choice in zip(sentences, model.choose(sentences), strict=True)
        for token in sentence
        if choice.keep[token.index]
    )
    ratio = kept / sum(size(sentence.text) for sentence in sentences)
    decoders = [method.decoder(sentence) for sentence in sentences]
    return _with_offset(method, offset_for_ratio(sentences, decoders, ratio))


def weights_table(
    network: MarkovLogic, names: Sequence[str], top: int, signature: str
) -> ResultTable:
    """The `top` highest and lowest weights of each formula in `names`; all if `top` is 0."""
    weights = network.weights_by_formula()
    rows: list[list[Cell]] = []
    notes = []
    for name in names or weights:
        if name not in weights:
            raise unknown_name("formula", name, weights)
        listed = list(weights[name].items())
        notes.append(f"{name}: {network.formulae[name]}  ({len(listed)} weights)")
        if 0 < 2 * top < len(listed):
            listed = listed[:top] + listed[-top:]
        rows += [[name, binding, weight] for binding, weight in listed]
    columns = [
        ResultColumn("formula"),
        ResultColumn("binding"),
        ResultColumn("weight", spec="+.3f"),
    ]
    return ResultTable("Learned weights", columns, rows, notes, signature)
