import csv
import io
import json
import math

import numpy as np
import pytest

from sentprune.benchmarks.report import Finding, ResultColumn, ResultTable, render

NAME = "=a_b|<i>\\&$\x1b[2J"
TABLE = ResultTable(
    "Title",
    [ResultColumn("name"), ResultColumn("score", "Score", ".2f"), ResultColumn("n")],
    [[NAME, -1 / 3, np.int64(7)], ["日本", math.nan, None]],
    ["50% done"],
    "seed:1",
)
RANKED = ResultTable(
    "Scores",
    [ResultColumn("name"), ResultColumn("score")],
    [["low", 0.25], ["high", 0.75]],
    order=[1, 0],
    marked=[1],
)


def test_programs_get_unrounded_values_and_no_formula():
    rows = list(csv.reader(io.StringIO(render([TABLE], "csv"))))
    assert rows[0] == ["name", "score", "n", "signature"]
    assert rows[1:] == [
        ["'=a_b|<i>\\&$ [2J", str(-1 / 3), "7", "seed:1"],
        ["日本", "", "", "seed:1"],
    ]
    first, second = json.loads(render([TABLE], "json"))["tables"][0]["rows"]
    assert (first, second["score"]) == ({"name": NAME, "score": -1 / 3, "n": 7}, None)


def test_names_stay_text_for_people():
    assert r"| =a_b\|\<i\>\\\&\$ \[2J | -0.33 | 7 |" in render([TABLE], "markdown")
    latex = render([TABLE], "latex")
    assert r"=a\_b\textbar{}\textless{}i\textgreater{}\textbackslash{}\&\$ {[}2J & -0.33" in latex
    assert r"50\% done" in latex
    assert render([TABLE]).splitlines()[3:5] == [
        "=a_b|<i>\\&$ [2J  -0.33  7",
        "日本                 -  -",
    ]


@pytest.mark.parametrize("name", ["[bold]x[/red]", ":smile:", "<script>", "$x_1$"])
def test_the_terminal_reads_no_markup(name):
    table = ResultTable(name, [ResultColumn(name)], [[name]], [name], marked=[0], mark=name)
    assert render([Finding(name), table]).count(name) == 6


def test_a_narrow_terminal_cuts_nothing_off(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    words = [f"feature_{number}" for number in range(12)]
    columns = [ResultColumn(f"column {number}") for number in range(32)]
    shown = render([ResultTable("", columns, [["x" * 70, " ".join(words), *[0.125] * 30]])])
    assert shown.count("0.125") == 30
    assert {"x" * 70, *words} <= set(shown.split())
    assert not any(words[0] in line and words[-1] in line for line in shown.splitlines())


@pytest.mark.parametrize(
    ("output_format", "first_row"),
    [
        ("table", "high  0.750  ← best"),
        ("markdown", "| **high** | 0.750 |"),
        ("latex", r"\textbf{high} & 0.750"),
    ],
)
def test_people_see_the_winner_first_and_marked(output_format, first_row):
    shown = render([Finding("It won."), RANKED], output_format)
    assert shown.index("It won.") < shown.index(first_row) < shown.index("low")


def test_programs_keep_the_order_of_the_rows():
    parts = [Finding("It won."), RANKED]
    assert render(parts, "csv") == "name,score\nlow,0.25\nhigh,0.75\n"
    document = json.loads(render(parts, "json"))
    assert [row["name"] for row in document["tables"][0]["rows"]] == ["low", "high"]
    assert document["findings"] == ["It won."]
