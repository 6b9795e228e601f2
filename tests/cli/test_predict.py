import csv
import io

import pandas as pd
import pytest

TRAIN = "colour,ripe\n" + "blue,no\ngreen,no\nred,yes\n" * 10


@pytest.fixture
def model(cli, tmp_path):
    (tmp_path / "train.csv").write_text(TRAIN)
    options = ("--classifiers", "zero-r,j48", "--save-best", tmp_path / "m.model", "--jobs", 1)
    assert "Wrote j48" in cli("bench", "classifiers", tmp_path / "train.csv", *options).err
    return tmp_path / "m.model"


def rows_of(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_values_and_columns_go_by_name(cli, bench, model, tmp_path):
    (tmp_path / "new.csv").write_text("ripe,colour\n" + "no,green\nyes,red\n" * 5)
    options = ("--test", tmp_path / "new.csv", "--classifiers", "j48")
    assert bench("classifiers", tmp_path / "train.csv", *options)[0]["accuracy"] == "1.0"
    rows = rows_of(cli("predict", model, tmp_path / "new.csv"))
    assert [row["prediction"] for row in rows] == ["no", "yes"] * 5


def test_cells_come_back_as_written_and_an_unseen_value_is_missing(cli, model):
    text = 'id,colour,prediction\n007,teal,"a, b"\n-1.50,red,=SUM(A1)\n'
    unseen, red = rows_of(cli("predict", model, "-", stdin=text))
    assert (unseen["id"], unseen["prediction"], red["id"]) == ("007", "a, b", "-1.50")
    assert float(unseen["probability_yes_2"]) == pytest.approx(1 / 3)
    assert (red["prediction"], red["prediction_2"]) == ("'=SUM(A1)", "yes")


def test_a_long_file_comes_back_whole_with_one_header(cli, model, tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("n,colour\n" + "".join(f"{n},red\n" for n in range(45_000)))
    assert cli("predict", model, path, "-o", path).status == 0
    frame = pd.read_csv(path)
    assert frame["n"].tolist() == list(range(45_000))
    assert set(frame["prediction"]) == {"yes"}


@pytest.mark.parametrize("spec", ["lr", "smo-npk", "lmt", "naive-bayes"])
def test_it_repeats_the_predictions_that_were_scored(cli, mixed, save, tmp_path, spec):
    train = save(mixed.with_rows(range(100))).rename(tmp_path / "train.arff")
    test, model = save(mixed.with_rows(range(100, 150))), tmp_path / "m.model"
    options = ("--classifiers", spec, "--balance", "oversample", "--jobs", 1, "--format", "csv")
    (scores,) = rows_of(
        cli("bench", "classifiers", train, "--test", test, "--save-best", model, *options)
    )
    right = [row["prediction"] == row["class"] for row in rows_of(cli("predict", model, test))]
    assert sum(right) / 50 == float(scores["accuracy"])


def test_bad_input_is_named_and_leaves_the_output_alone(cli, model, tmp_path):
    output = tmp_path / "out.csv"
    output.write_text("earlier")
    cli("predict", model, "-", "-o", output, stdin="size,kg\n1,2\n").assert_refused("'colour'")
    cli("predict", tmp_path / "train.csv", model).assert_refused("not a sentprune model")
    cli("predict", model, tmp_path / "train.csv", "-o", model).assert_refused("overwrite")
    assert output.read_text() == "earlier"
