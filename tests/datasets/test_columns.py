import csv
import io

import numpy as np
import pandas as pd
import pytest

from sentprune import read_table
from sentprune.datasets.columns import make_table
from sentprune.datasets.copies import group_copies, identical_rows
from sentprune.datasets.load import load_table
from sentprune.errors import SentpruneError, SentpruneWarning

pytestmark = pytest.mark.filterwarnings("ignore::sentprune.SentpruneWarning")
ROWS = np.arange(30)


def names(table):
    return [attribute.name for attribute in table.attributes]


def frame_with(name, cells):
    return pd.DataFrame({name: cells, "noise": np.sin(ROWS), "c": ROWS < 15})


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("n", ROWS, "row numbers"),
        ("n", ROWS + 1.0, "row numbers"),
        ("PassengerId", ROWS * 7 + 100, "an identifier"),
        ("customer_id", ROWS[::-1], "an identifier"),
        ("Sample code number", np.maximum(ROWS, 2) * 31, "an identifier"),
        ("Unnamed: 0", ROWS * 2 + 5, "an identifier"),
        ("", ROWS * 2 + 5, "an identifier"),
        ("name", [f"person {row}" for row in ROWS], "free text or an identifier"),
        ("gap", np.nan, "empty"),
        ("column 1", ROWS * 2 + 5000, "an identifier"),
        ("column 1", ROWS + 1990, None),
        ("column 1", ROWS * 7 % 30 + 50, None),
        ("year", ROWS + 1990, None),
        ("paid", ROWS * 7 + 100, None),
        ("number of rooms", ROWS * 2 + 1, None),
        ("store_id", ROWS % 6, None),
        ("hour", ROWS % 24, None),
        ("id", ROWS / 7, None),
    ],
)
def test_identifiers_are_left_out_and_measurements_stay(name, cells, why):
    assert make_table(frame_with(name, cells)).left_out.get(name) == why


def test_the_number_of_a_copied_row_is_still_a_row_number():
    frame = frame_with("n", ROWS)
    assert make_table(pd.concat([frame, frame])).left_out == {"n": "row numbers"}


@pytest.mark.parametrize(
    ("file", "left_out", "kept"),
    [
        ("row_number.csv", "'Unnamed: 0' (row numbers)", ["noise"]),
        ("ticket.csv", "'ticket' (a mix of numbers and text)", ["age"]),
        ("sparse_header.csv", "'column 1' (no name), 'column 2' (row numbers)", ["x"]),
    ],
)
def test_what_is_left_out_is_named_from_a_file_and_from_its_frame(files, file, left_out, kept):
    with pytest.warns(SentpruneWarning) as caught:
        tables = load_table(files / file), make_table(read_table(files / file))
    assert [names(table) for table in tables] == [kept, kept]
    assert [left_out in str(each.message) for each in caught] == [True, True]


def test_features_bring_a_column_back_and_ignore_drops_one(files):
    assert names(load_table(files / "row_number.csv", features=["Unnamed: 0"])) == ["Unnamed: 0"]
    assert load_table(files / "ticket.csv", features=["ticket"]).cardinalities == (30,)
    assert names(load_table(files / "comma_name.csv", features=["size", "cm"])) == ["size, cm"]
    assert names(load_table(files / "comma_name.csv", ignore=["size, cm"])) == ["age"]
    with pytest.raises(SentpruneError, match="'k' is the class, so --features"):
        load_table(files / "comma_name.csv", features=["age", "k"])
    with pytest.raises(SentpruneError, match="Did you mean 'age'"):
        load_table(files / "comma_name.csv", ignore=["ages"])


def test_target_and_group_are_found_in_any_case(read):
    rows = [f"{i % 2}.0,{i // 10},{i}.5" for i in range(30)]
    table = read("\n".join(["Label,doc,x", *rows]), target="label", group="doc")
    assert (names(table), table.classes, table.class_values) == (["x"], ("0", "1"), (0, 1))
    assert table.groups.tolist() == [0] * 10 + [1] * 10 + [2] * 10


def test_long_numbers_stay_distinct_groups(files):
    assert len(set(load_table(files / "long_ids.csv", group="g").groups)) == 20


def test_copies_share_a_group(files):
    table = load_table(files / "copied_rows.csv")
    groups = group_copies(table).groups
    assert np.bincount(groups).tolist() == [3] * 100
    assert all(np.ptp(table.values[groups == group], axis=0).max() == 0 for group in range(100))


def test_copies_join_the_groups_that_they_are_in():
    frame = frame_with("g", ROWS // 10).assign(noise=np.sin(ROWS % 29), more=np.cos(ROWS % 29))
    groups = group_copies(make_table(frame, target="c", group="g")).groups
    assert groups.tolist() == [0] * 10 + [1] * 10 + [0] * 10


@pytest.mark.parametrize("columns", [["coin", "die"], ["age"], ["age", "coin"], ["mostly zero"]])
def test_rows_that_agree_by_chance_are_no_copies(columns):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "coin": random.choice(["heads", "tails"], 500),
            "die": random.integers(1, 7, 500),
            "age": random.integers(18, 80, 500),
            "mostly zero": random.normal(size=500) * (random.random(500) < 0.3),
            "c": random.random(500) < 0.5,
        }
    )
    assert identical_rows(make_table(frame, features=columns)) is None


def test_describe_shows_types_gaps_and_what_is_left_out(cli, files):
    outcome = cli("data", "describe", files / "row_number.csv", "--format", "csv")
    found = [list(row.values())[:5] for row in csv.DictReader(io.StringIO(outcome.out))]
    assert found[0] == ["Unnamed: 0", "numeric", "left out: row numbers", "0", "30"]
    assert found[2] == ["k", "nominal", "class", "0", "2"]

    shown = " ".join(cli("data", "describe", files / "na_class.csv").out.split())
    assert "3000 to 4443" in shown
    assert "f 16 44.4% m 20 55.6%" in shown
    assert "Rows without a class are left out: 4." in shown
    assert "share its fold: 200." in cli("data", "describe", files / "copied_rows.csv").out


def test_describe_also_shows_a_table_that_has_no_class(cli, files):
    outcome = cli(
        "data", "describe", files / "no_header.csv", "--no-header", "--ignore", "column 3"
    )
    assert outcome.status == 0
    assert "regression" in outcome.out
    assert "1,494 rows" in cli("data", "describe", "default").out
