import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from sentprune.classifiers.registry import BUILT_IN, make_classifier
from sentprune.datasets.load import load_table
from sentprune.datasets.table import Attribute, Table

FEW = ("--features", "dependency,length,punct_out", "--folds", 3)


def test_scores_are_those_of_plain_cross_validation(bench, mixed, save):
    (row,) = bench("classifiers", save(mixed), "--classifiers", "j48", "--positive", "large")
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    model = make_classifier("j48", mixed.cardinalities)
    predicted = cross_val_predict(model, mixed.values, mixed.labels, cv=folds)
    assert float(row["accuracy"]) == pytest.approx(np.mean(predicted == mixed.labels))
    assert float(row["precision"]) == pytest.approx(
        precision_score(mixed.labels == 1, predicted == 1)
    )


def test_a_users_table_gets_every_classifier_and_no_selection(bench, mixed, save):
    rows = bench("classifiers", save(mixed), "--folds", 2, "--repeats", 2, "--baseline", "zero-r")
    verdicts = {row["classifier"]: row["verdict"] for row in rows}
    assert list(verdicts) == list(BUILT_IN)
    assert (verdicts["zero-r"], verdicts["lr"]) == ("baseline", "better")
    assert "gain_ratio_precision" not in rows[0]


def test_the_papers_tables_with_its_figures_alongside(cli, bench):
    options = (*FEW, "--classifiers", "lr,smo-npk")
    text = cli("bench", "classifiers", *options, "--jobs", 1).out
    order = ["Classifiers on", "By kind", "Table 2", "Table 3", "Table 4", "Table 5", "Chosen"]
    assert sorted(order, key=text.index) == order
    assert "The data differ" in text
    _, smo = bench("classifiers", *options)
    line = next(line for line in text.splitlines() if line.startswith("Backward elimination"))
    assert line.split()[2:] == ["-", "-", f"{float(smo['backward_precision']):.3f}", "0.802"]
    assert float(smo["backward_precision"]) >= float(smo["precision"])


def test_an_exported_table_gives_the_same_scores(bench, save):
    options = ("--classifiers", "naive-bayes", "--protocol", "grouped", "--no-selection")
    (bundled,) = bench("classifiers", *options)
    (exported,) = bench("classifiers", save(load_table(None)), *options)
    assert exported["f0.5"] == bundled["f0.5"]


def test_selection_finds_the_features_that_matter(cli, mixed, save):
    options = ("--classifiers", "j48", "--folds", 3, "--jobs", 1)
    text = cli("bench", "select", save(mixed), *options).out
    assert all(f"Figure {number}" in text for number in (3, 4, 5))
    found = json.loads(cli("bench", "select", save(mixed), *options, "--format", "json").out)
    ranking, subsets = (table["rows"] for table in found["tables"])
    assert {row["feature"] for row in ranking[:2]} == {"size", "colour"}
    assert [row["features"] for row in subsets] == ["size, colour"] * 3


def test_on_shuffled_labels_the_grouped_protocol_reports_chance(bench, save):
    random = np.random.default_rng(5)
    groups = np.arange(800) // 2
    # A group's rows are twins, so a fold that splits them has seen the answer.
    values = np.column_stack([groups, random.random((400, 4))[groups]])
    attributes = tuple(map(Attribute, ["sentence", *"abcd"]))
    labels = random.permutation(np.arange(400) % 2)[groups]
    path = save(Table("noise", attributes, values, ("N", "Y"), labels))
    options = (path, "--group", "sentence", "--classifiers", "ibk", "--folds", 3)
    honest = bench("classifiers", *options) + bench("select", *options)
    assert [abs(float(row["kappa"])) < 0.1 for row in honest] == [True] * 4
    assert float(bench("classifiers", *options, "--protocol", "paper")[0]["kappa"]) > 0.5


def test_balancing_touches_the_training_folds_only(cli, mixed, save):
    table = replace(mixed, classes=("N", "Y"), labels=(np.arange(150) < 15).astype(int))
    options = ("--classifiers", "ibk", "--balance", "oversample", "--format", "json", "--jobs", 1)
    scores, _, matrix = json.loads(cli("bench", "classifiers", save(table), *options).out)["tables"]
    assert [row["as N"] + row["as Y"] for row in matrix["rows"]] == [135, 15]
    assert scores["rows"][0]["recall"] < 0.5


def test_the_learning_curve_rises_with_the_sentences(bench):
    rows = bench("classifiers", "--learning-curve", "--classifiers", "naive-bayes", "--folds", 3)
    sizes = [int(row["sentences"]) for row in rows]
    assert sizes == sorted(set(sizes))
    assert sizes[-1] == pytest.approx(len(set(load_table(None).groups)) * 2 / 3, rel=0.15)
    assert float(rows[-1]["f0.5"]) > float(rows[0]["f0.5"])
    assert "protocol:grouped" in rows[0]["signature"]


def test_the_report_is_one_page_in_which_names_stay_text(cli, mixed, save, tmp_path):
    attributes = (Attribute("<script>alert(1)</script>"), *mixed.attributes[1:])
    path = save(replace(mixed, attributes=attributes, classes=("=1+1", "<b>", "c")))
    options = ("--classifiers", "naive-bayes", "--folds", 2, "--selection", "--jobs", 1)
    assert cli("bench", "classifiers", path, *options, "--out", tmp_path / "out").status == 0
    page = (tmp_path / "out" / "report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert not any(text in page for text in ("<script", "<b>", "://"))
    assert page.count('src="data:image/svg+xml') == 2
    written = {file.name for file in (tmp_path / "out").iterdir()}
    assert {"table-5.csv", "info-gain.svg", "info-gain.png", "info-gain.csv"} <= written


def test_the_saved_winner_compresses(cli, tmp_path):
    model = tmp_path / "best.model"
    options = (*FEW, "--classifiers", "zero-r,j48", "--no-selection", "--jobs", 1)
    assert "Wrote j48" in cli("bench", "classifiers", *options, "--save-best", model).err
    text = "A woman was injured by a tree in the Gresham neighborhood, according to the police."
    shorter = cli("compress", "--model", model, "--text", text).out
    assert 1 < len(shorter.split()) < len(text.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--classifiers", "j84"), "Did you mean 'j48'"),
        (("--folds", 151), "150 rows, fewer than the 151 folds"),
        (("--protocol", "fair"), "paper, grouped"),
        (("--balance", "smot"), "Did you mean 'smote'"),
        (("--format", "xml"), "Unknown format"),
        (("--positive", "huge"), "Unknown class"),
        (("--target", "size"), "line 3: the class 'size' is numeric"),
        (("--group", "coin", "--folds", 100), "groups, fewer than"),
        (("--save-best", "m.model"), "not a table of candidates"),
        (("--learning-curve", "--selection"), "a run of its own"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, mixed, save, options, message):
    outcome = cli("bench", "classifiers", save(mixed), *options)
    outcome.assert_refused(message)
    assert not outcome.out
