import csv
import io

import numpy as np
import pytest

from sentprune.benchmarks.workbench import fold_cache
from sentprune.classifiers import registry
from sentprune.datasets.arff import write_arff
from sentprune.datasets.table import Attribute, Table
from sentprune.storage import plugins


@pytest.fixture(autouse=True)
def fold_folder(tmp_path, monkeypatch):
    """Each test has a fold cache and plugins of its own."""
    folder = tmp_path / "folds"
    folder.mkdir()
    monkeypatch.setattr(fold_cache, "cache_dir", lambda _: folder)
    monkeypatch.setattr(registry, "_plugins", {})
    monkeypatch.setattr(plugins, "_loaded", {})
    return folder


@pytest.fixture(scope="session")
def mixed():
    """Three classes that follow from `size` and `colour`, with noise columns and missing values."""
    random = np.random.default_rng(0)
    size, colour = random.normal(size=150), random.integers(4, size=150)
    values = np.column_stack([size, colour, random.normal(size=150), random.integers(2, size=150)])
    values[random.random(values.shape) < 0.03] = np.nan
    attributes = (
        Attribute("size"),
        Attribute("colour", ("red", "green", "blue", "grey", "never seen")),
        Attribute("noise"),
        Attribute("coin", ("heads", "tails")),
    )
    labels = np.where(colour == 2, 2, size > 0)
    return Table("mixed", attributes, values, ("small", "large", "blue"), labels)


@pytest.fixture
def save(tmp_path):
    def as_arff(table):
        path = tmp_path / f"{table.name}.arff"
        with path.open("w", encoding="utf-8") as file:
            write_arff(table, file)
        return path

    return as_arff


@pytest.fixture
def bench(cli):
    """The rows that a benchmark prints as CSV, without their times."""

    def rows(command, *arguments, jobs=1):
        outcome = cli("bench", command, *arguments, "--format", "csv", "--jobs", jobs)
        assert outcome.status == 0, outcome.err
        return [row | {"seconds": ""} for row in csv.DictReader(io.StringIO(outcome.out))]

    return rows
