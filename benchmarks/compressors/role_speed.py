"""How long the Markov Logic paper's systems take, given parses, and the solver beside HiGHS."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable
from sentprune.compressors.methods.margin.method import MarginMethod
from sentprune.compressors.methods.margin.problem import Inference
from sentprune.compressors.methods.mcdonald import McDonald
from sentprune.compressors.methods.mln.inference import IntegerProgram
from sentprune.compressors.methods.mln.method import MarkovLogic, MarkovLogicWithoutRoles
from sentprune.datasets.pairs import Example, Pair
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, load_parser
from sentprune.syntax.sentence import Sentence

T = TypeVar("T")


def speed_table(
    train: Sequence[Example], dev: Sequence[Example], test: Sequence[Pair], signature: str
) -> ResultTable:
    sentences = load_parser().parse([pair.text[:MAX_SENTENCE_CHARS] for pair in test])
    methods: dict[str, MarginMethod] = {
        "mcdonald": McDonald(),
        "mln-no-srl": MarkovLogicWithoutRoles(),
        "mln": MarkovLogic(),
    }
    rows: list[list[Cell]] = []
    for name, method in methods.items():
        training, _ = _timed(method.fit, train, dev)
        decoding, _ = _timed(method.choose, sentences)
        solvers = _solvers(method, sentences) if isinstance(method, MarkovLogic) else [None] * 3
        rows.append([name, training, decoding, *solvers])
    columns = [
        ResultColumn("system"),
        ResultColumn("training_seconds", "training, s", ".1f"),
        ResultColumn("decoding_seconds", "decoding, s", ".2f"),
        ResultColumn("search_seconds", "search alone, s"),
        ResultColumn("highs_seconds", "by HiGHS, s"),
        ResultColumn("same_as_highs", "same result"),
    ]
    notes = [
        "Decoding includes role labelling, grounding and word scores.",
        "The paper's network took 480 s to train and 20 s to decode.",
    ]
    title = f"Given parses: {len(train)} training and {len(test)} test sentences"
    return ResultTable(title, columns, rows, notes, signature)


def _solvers(network: MarkovLogic, sentences: Sequence[Sentence]) -> list[Cell]:
    problems = [network.problem(sentence) for sentence in sentences]

    def solve(decoders: Sequence[Inference]) -> list[list[bool]]:
        return [
            decoder.best(np.full(problem.length, network.tuning.offset)).tolist()
            for decoder, problem in zip(decoders, problems, strict=True)
        ]

    our_time, ours = _timed(solve, [p.decoder(network.weights) for p in problems])
    programs = [IntegerProgram(p.edges, *p.potentials(network.weights)) for p in problems]
    programs[0].best(np.zeros(problems[0].length))  # SciPy's import is no part of the time
    their_time, theirs = _timed(solve, programs)
    return [our_time, their_time, sum(a == b for a, b in zip(ours, theirs, strict=True))]


def _timed(work: Callable[..., T], *arguments: object) -> tuple[float, T]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result
