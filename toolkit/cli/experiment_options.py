"""The options of every command that cross-validates, and the experiment that they describe."""

import copy
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from sentprune.cli.bench_options import Ignore, NoHeader
from sentprune.cli.options import Encoding, Jobs, ParserName, Plugins, Seed
from sentprune.errors import SentpruneError
from sentprune.storage.plugins import load_plugins

if TYPE_CHECKING:
    from sentprune.benchmarks.classifiers.design import Design
    from sentprune.benchmarks.classifiers.experiment import Experiment
    from sentprune.benchmarks.report import Report
    from sentprune.datasets.table import Table

DATA_HELP = (
    "A CSV or ARFF table, a corpus, or a file of pairs or labels. By default a bundled table."
)
DEFAULT_DATA = "default"
Folds = Annotated[int, typer.Option(min=2, help="Folds of cross-validation.")]
_PANELS = {
    "Data": ("target", "features", "ignore", "group", "no_header", "encoding", "parser", "plugin"),
    "Scoring": ("positive", "metric", "test", "protocol", "folds", "repeats", "seed"),
    "Training": ("tune", "balance"),
    "Running": ("jobs", "scheduler", "cache"),
}


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text)


@dataclass(frozen=True)
class ExperimentOptions:
    target: Annotated[
        str | None, _option("COLUMN", "A table's class; by default its last column.")
    ] = None
    features: Annotated[
        str | None, _option("a,b", "Only these features, even if they look like identifiers.")
    ] = None
    ignore: Ignore = None
    group: Annotated[str | None, _option("COLUMN", "Rows that agree here stay in one fold.")] = None
    no_header: NoHeader = False
    encoding: Encoding = None
    parser: ParserName = None
    plugin: Plugins = None
    positive: Annotated[
        str | None, _option("CLASS", "The class that matters. Its F1 then picks the winner.")
    ] = None
    metric: Annotated[
        str | None,
        _option(
            "NAME",
            "What ranks, tests, tunes and selects: accuracy, kappa, precision, recall, f0.5, f1, "
            "mcc or roc_area.",
        ),
    ] = None
    test: Annotated[
        str | None, _option("FILE", "Train on all rows and score on this table, without folds.")
    ] = None
    protocol: Annotated[
        str | None,
        _option(
            "paper|grouped",
            "grouped keeps a sentence, a group or a copied row in one fold, and nests selection. "
            "paper does not, and is the default only on the bundled tables.",
        ),
    ] = None
    folds: Folds = 10
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, help="Cross-validations, on new folds each.")
    ] = 1
    seed: Seed = 1
    tune: Annotated[
        bool, typer.Option("--tune", help="Choose parameters from a small grid, inside each fold.")
    ] = False
    balance: Annotated[
        str, _option("HOW", "Even out each training fold: none, undersample, oversample or smote.")
    ] = "none"
    jobs: Jobs = None
    scheduler: Annotated[
        str | None, _option("ADDRESS", "Run on the Dask cluster at this address.")
    ] = None
    cache: Annotated[bool, typer.Option(help="Reuse finished folds, and keep new ones.")] = True

    def classifiers(self, listed: str | None) -> list[str]:
        """The specs in a list, checked once the plugins are loaded."""
        from sentprune.classifiers.registry import check_classifier_name
        from sentprune.classifiers.specs import split_specs

        load_plugins(self.plugin or ())
        specs = split_specs(listed)
        for spec in specs:
            check_classifier_name(spec)
        return specs

    def report(self, sources: Sequence[str], output_format: str, out: Path | None) -> "Report":
        from sentprune.benchmarks.classifiers.reports import FILE_STEMS
        from sentprune.benchmarks.report import Report

        if out:
            self.check_not_read(sources, "--out", [out / f"{stem}.csv" for stem in FILE_STEMS])
        return Report(output_format, out)

    def check_not_read(self, sources: Sequence[str], option: str, written: Sequence[Path]) -> None:
        read = [Path(each) for each in (*sources, self.test, *(self.plugin or ())) if each]
        for path in filter(Path.is_file, written):
            if any(each.is_file() and each.samefile(path) for each in read):
                raise SentpruneError(f"{option} would overwrite the input {path}. Write elsewhere.")

    def table(
        self, data: str, *, features: Sequence[str] = (), also_ignore: Sequence[str] = ()
    ) -> "Table":
        """`features` stand in for those of the command line."""
        from sentprune.datasets.load import load_table

        return load_table(
            data,
            features=features or pieces(self.features),
            ignore=[*pieces(self.ignore), *also_ignore],
            target=self.target,
            group=self.group,
            header=not self.no_header,
            encoding=self.encoding,
            parser=self.parser,
        )

    def design(self, data: str, table: "Table | None" = None) -> "Design":
        from sentprune.benchmarks.classifiers.design import Design, is_bundled
        from sentprune.datasets.load import load_test_table

        table, test = self.table(data) if table is None else table, None
        if self.test:
            header = not self.no_header
            test = load_test_table(self.test, table, header=header, encoding=self.encoding)
        return Design.of(
            table,
            bundled=is_bundled(data),
            protocol=self.protocol,
            folds=self.folds,
            repeats=self.repeats,
            seed=self.seed,
            balance=self.balance,
            positive=self.positive,
            metric=self.metric,
            tune=self.tune,
            test=test,
        )

    def experiment(self, design: "Design") -> "Experiment":
        from sentprune.benchmarks.classifiers.experiment import Experiment

        return Experiment(design, jobs=self.jobs, scheduler=self.scheduler, cache=self.cache)


def pieces(listed: str | None) -> list[str]:
    """A list's pieces in order and with repeats, since a column's own name may hold a comma."""
    return [piece.strip() for piece in (listed or "").split(",") if piece.strip()]


def with_experiment_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's first parameter, an `ExperimentOptions`, into an option for each field."""
    fields = inspect.signature(ExperimentOptions).parameters

    @functools.wraps(command)
    def run(**values: Any) -> None:
        command(ExperimentOptions(**{name: values.pop(name) for name in fields}), **values)

    _, *own = inspect.signature(command).parameters.values()
    shared = [_in_panel(fields[name], panel) for panel, names in _PANELS.items() for name in names]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    return run


def _in_panel(field: inspect.Parameter, panel: str) -> inspect.Parameter:
    kind, option = get_args(field.annotation)
    option = copy.copy(option)  # other commands share it
    option.rich_help_panel = panel
    return field.replace(annotation=Annotated[kind, option], kind=field.KEYWORD_ONLY)
