import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from sentprune.benchmarks.classifiers.against_weka import CLASSIFIERS
from sentprune.benchmarks.classifiers.design import table_digest
from sentprune.benchmarks.classifiers.weka import DEBIAN_EXAMPLES, DEBIAN_JAR, Weka
from sentprune.datasets.load import load_table
from sentprune.datasets.table import Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError
from sentprune.selection.ranking import feature_scores

# Rows that Weka got right, and its feature scores; written by record_weka.py.
WEKA = json.loads(Path(__file__).with_name("weka_3.6.14.json").read_text())
# `sentprune bench weka` covers these.
SLOW = {"soybean": {"lmt", "simple-logistic"}, "segment-challenge": {"lmt", "simple-logistic"}}
needs_examples = pytest.mark.skipif(not DEBIAN_EXAMPLES.is_dir(), reason="needs Debian's weka")
needs_weka = pytest.mark.skipif(
    not (DEBIAN_JAR.exists() and shutil.which("javac")), reason="needs Debian's weka and a JDK"
)
TABLES = [pytest.param(name, marks=() if name == "default" else needs_examples) for name in WEKA]


def source(name):
    return name if name == "default" else str(DEBIAN_EXAMPLES / f"{name}.arff")


@pytest.mark.parametrize("name", TABLES)
def test_accuracy_is_wekas(bench, name):
    table = load_table(source(name))
    assert table_digest(table) == WEKA[name]["table"], "the table changed: run record_weka.py"
    names = [each for each in CLASSIFIERS if each not in SLOW.get(name, ())]
    rows = bench(
        "classifiers",
        source(name),
        "--classifiers",
        ",".join(names),
        "--no-selection",
        "--protocol",
        "paper",
    )
    gaps = [abs(float(r["accuracy"]) - WEKA[name][r["classifier"]] / len(table)) for r in rows]
    assert len(gaps) == len(names)
    assert max(gaps) <= 0.02
    assert np.mean(gaps) <= 0.01


@pytest.mark.parametrize("method", ["info-gain", "gain-ratio"])
@pytest.mark.parametrize("name", TABLES)
def test_feature_scores_are_wekas(name, method):
    scores = feature_scores(load_table(source(name)), method)
    assert scores == pytest.approx(WEKA[name][method], abs=1e-5)


@needs_examples
@pytest.mark.parametrize("path", sorted(DEBIAN_EXAMPLES.glob("*.arff")), ids=lambda path: path.stem)
def test_each_example_is_read_or_refused_for_its_reason(path):
    reason = {"cpu": "is numeric", "Reu": r"'Text' \(free text\)"}.get(path.name[:3])
    if reason:
        with pytest.raises(SentpruneError, match=reason):
            load_table(str(path))
    else:
        data = path.read_text().lower().partition("@data")[2].splitlines()
        rows = [line for line in data if line.strip() and not line.startswith("%")]
        assert len(load_table(str(path))) == len(rows)


@needs_weka
def test_weka_opens_an_export_with_awkward_names():
    names = ("''", "a b", "?", "{x,y}", "%", "back\\slash", "é\t\n", '"', "")
    codes = np.arange(36) % len(names)
    table = Table(
        "it's odd",
        (Attribute("%nouns", names), Attribute("class")),
        np.column_stack([codes, np.where(codes == 1, np.nan, codes / 7)]),
        ("N", "Y"),
        codes % 2,
        weights=1.0 + codes,
        candidates=(CandidateRow("it's 5% {}", "word", (1,)),) * len(codes),
    )
    theirs = Weka().attribute_scores(table, "info-gain")
    assert theirs[0] == pytest.approx(feature_scores(table, "info-gain")[0])
    assert len(theirs) == 2


@needs_weka
@needs_examples
def test_the_benchmark_runs_both_sides_on_the_same_folds(cli):
    outcome = cli("bench", "weka", "iris", "--classifiers", "j48", "--format", "csv")
    data, classifier, folds, ours, theirs = outcome.out.splitlines()[1].split(",")[:5]
    assert (data, classifier, folds) == ("iris.arff", "j48", "10")
    assert float(ours) == float(theirs) == WEKA["iris"]["j48"] / 150


def test_without_weka_the_benchmark_says_how_to_get_it(cli, tmp_path):
    cli("bench", "weka", "--jar", tmp_path / "weka.jar").assert_refused("apt install weka")
