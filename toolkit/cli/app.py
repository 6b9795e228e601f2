"""The tree of commands, in the order in which `--help` lists them."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sentprune.cli import (
    annotate,
    bench_classifiers,
    bench_compressors,
    bench_features,
    bench_parser,
    bench_questions,
    bench_roles,
    bench_speed,
    bench_weka,
    compress,
    data,
    features,
    predict,
    train,
    train_costs,
    train_neural,
    train_roles,
)
from sentprune.cli.options import command_group


def _in_panels(panels: dict[str, tuple[str, ...]], others: str) -> type[TyperGroup]:
    """A group that lists its commands by `panels`, and then the rest under the heading `others`."""
    panel_of = {name: panel for panel, names in panels.items() for name in names}

    class Panelled(TyperGroup):
        def list_commands(self, ctx: Any) -> list[str]:
            for name, command in self.commands.items():
                vars(command)["rich_help_panel"] = panel_of.get(name, others)
            return list(dict.fromkeys([*panel_of, *self.commands]))

    return Panelled


app = command_group(
    "Shorten sentences by deleting words, and compare the classifiers that decide which.\n\n"
    "Examples:\n\n"
    "sentprune compress notes.md --ratio 0.7\n\n"
    "sentprune bench classifiers customers.csv --target churned"
)
app.info.cls = _in_panels(
    {
        "Commands": ("compress", "bench", "predict"),
        "Your own data": ("data", "features", "train", "train-costs", "label", "rate"),
    },
    "Rebuilding the shipped models",
)
bench = command_group(
    "Measure classifiers, features and compressors.\n\n"
    "Example: sentprune bench classifiers --no-selection"
)
bench.info.cls = _in_panels(
    {"Classifiers and features": ("classifiers", "select", "features", "weka")},
    "Compressors and their parts",
)
app.add_typer(bench, name="bench")
for _module in (compress, predict, train, features, data, annotate):
    _module.register(app)
for _module in (train_costs, train_neural, train_roles):
    _module.register(app)
for _module in (bench_classifiers, bench_features, bench_weka):
    _module.register(bench)
for _module in (bench_compressors, bench_questions, bench_speed, bench_parser, bench_roles):
    _module.register(bench)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sentprune {version('sentprune')}")
        raise typer.Exit


@app.callback()
def _options(
    *,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass
