"""`sentprune bench roles`: the Markov Logic paper's tables."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Encoding, Seed, command_group, split_names
from sentprune.errors import SentpruneError

commands = command_group("The Markov Logic paper's tables, the labeller's score, learned weights.")
Corpus = Annotated[str, typer.Argument(metavar="[CORPUS]", help="A corpus or a file of pairs.")]
Split = Annotated[str, typer.Option(metavar="train|dev|test|all", help="Which sentences.")]
Model = Annotated[str, typer.Option(metavar="NAME|PATH", help="A shipped model or a model file.")]


@commands.command()
def survival(
    corpus: Corpus = "written",
    split: Split = "train",
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Table 1: how often each role survives with its predicate."""
    from sentprune.benchmarks.compressors.data import english_examples
    from sentprune.benchmarks.compressors.role_tables import survival_table
    from sentprune.benchmarks.report import check_format, render, signature

    check_format(output_format)
    table = survival_table(
        english_examples(corpus, split, encoding), signature(data=corpus, split=split)
    )
    print(render([table], output_format), end="")


@commands.command()
def systems(
    corpus: Corpus = "written",
    models: Annotated[
        str | None, typer.Option(metavar="A,B", help="Names or paths; by default all that ship.")
    ] = None,
    split: Split = "test",
    seed: Seed = 1,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Table 3: compression rate, F1-Dep and F1-SRL, and what roles add."""
    from sentprune.benchmarks.compressors.data import english_pairs, short_names
    from sentprune.benchmarks.compressors.role_tables import PAPER_SYSTEMS, systems_tables
    from sentprune.benchmarks.compressors.scoring import ReferenceScorer
    from sentprune.benchmarks.report import check_format, render, signature
    from sentprune.compressors.method import load_method, shipped_models
    from sentprune.syntax.parser import load_parser

    check_format(output_format)
    names = short_names(split_names(models) or [*dict.fromkeys(PAPER_SYSTEMS + shipped_models())])
    methods = {name: load_method(model) for name, model in names.items()}
    scorer = ReferenceScorer(english_pairs(corpus, split, encoding), load_parser())
    signed = signature(data=corpus, split=split, seed=seed)
    print(render(systems_tables(scorer, methods, signed, seed), output_format), end="")


@commands.command()
def errors(
    corpus: Corpus = "written",
    model: Model = "mln",
    split: Split = "test",
    count: Annotated[int, typer.Option(min=1, help="How many sentences to list.")] = 5,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Table 4: a model's worst sentences with their roles, and its errors by kind."""
    from sentprune.benchmarks.compressors.data import english_examples
    from sentprune.benchmarks.compressors.role_errors import error_tables
    from sentprune.benchmarks.report import check_format, render, signature
    from sentprune.compressors.method import load_method

    check_format(output_format)
    method = load_method(model)
    examples = english_examples(corpus, split, encoding, method.parser)
    signed = signature(data=corpus, split=split, model=model)
    print(render(error_tables(model, method, examples, count, signed), output_format), end="")


@commands.command()
def labeller(
    data: Annotated[Path, typer.Argument(metavar="FILE", help="PropBank frames, as JSON Lines.")],
    model: Annotated[
        Path | None, typer.Option(metavar="PATH", help="From train-roles; by default the shipped.")
    ] = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """The role labeller's precision, recall and F1."""
    from sentprune.benchmarks.compressors.labeller_score import labeller_table
    from sentprune.benchmarks.report import check_format, render
    from sentprune.roles.labeller import SHIPPED_LABELLER, Labeller

    check_format(output_format)
    table = labeller_table(Labeller.read(model or SHIPPED_LABELLER), data, encoding=encoding)
    print(render([table], output_format), end="")


@commands.command()
def weights(
    model: Model = "mln",
    formulae: Annotated[
        str | None, typer.Option("--formula", metavar="A,B", help="Only these, such as 3,3-path.")
    ] = None,
    top: Annotated[
        int, typer.Option(min=0, help="So many of the highest and of the lowest; 0 for all.")
    ] = 5,
    output_format: Format = "table",
) -> None:
    """A Markov Logic network's learned weights, by formula."""
    from sentprune.benchmarks.compressors.role_tables import weights_table
    from sentprune.benchmarks.report import render, signature
    from sentprune.compressors.method import load_method
    from sentprune.compressors.methods.mln.method import MarkovLogic

    network = load_method(model)
    if not isinstance(network, MarkovLogic):
        raise SentpruneError(f"{model} has no formulae. Name an mln or mln-no-srl model.")
    signed = signature(model=model, data=network.data, passes=network.tuning.passes)
    table = weights_table(network, split_names(formulae), top, signed)
    print(render([table], output_format), end="")


@commands.command()
def speed(
    corpus: Corpus = "written", encoding: Encoding = None, output_format: Format = "table"
) -> None:
    """Training and decoding times, and the network's solver beside HiGHS."""
    from sentprune.benchmarks.compressors.data import english_examples, english_pairs
    from sentprune.benchmarks.compressors.role_speed import speed_table
    from sentprune.benchmarks.report import check_format, render, signature

    check_format(output_format)
    train, dev = (
        english_examples(corpus, "train", encoding),
        english_examples(corpus, "dev", encoding),
    )
    test = english_pairs(corpus, "test", encoding)
    print(render([speed_table(train, dev, test, signature(data=corpus))], output_format), end="")


def register(bench: typer.Typer) -> None:
    bench.add_typer(commands, name="roles")
