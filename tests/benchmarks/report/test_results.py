import csv
import io
import json
import math
from xml.etree import ElementTree

import numpy as np

from sentprune.benchmarks.plots import Plot, Series
from sentprune.benchmarks.results import Column, ResultTable, render

NAME = "=a_b|<i>\\&$\x1b[2J"
TABLE = ResultTable(
    "Title",
    [Column("name"), Column("score", "Score", ".2f"), Column("n")],
    [[NAME, -1 / 3, np.int64(7)], ["日本", math.nan, None]],
    ["50% done"],
    "seed:1",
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


def test_a_plot_in_each_form(tmp_path):
    plot = Plot("Curve", "k", "score", [Series("$\\bad{$ <b>", [1, 2, 3], [0.5, 0.9, 0.7], 1)])
    lines = plot.text().splitlines()
    assert (lines[1], lines[13]) == ("  0.900 ┤" + " " * 36 + "o", "  0.500 ┤o")
    plot.write(tmp_path / "curve")
    assert ElementTree.parse(tmp_path / "curve.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "curve.csv").read_text().splitlines()[2] == "$\\bad{$ <b>,2,0.9"
