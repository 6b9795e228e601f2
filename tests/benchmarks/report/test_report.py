import html
import itertools
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentprune.benchmarks.report import (
    Bars,
    Branch,
    ConfusionGrid,
    Estimate,
    Finding,
    Intervals,
    Listing,
    Plot,
    RankDiagram,
    Report,
    ResultColumn,
    ResultTable,
    Series,
    TreeDiagram,
    roc_plot,
)

NAME = '<script>"$x_1$" $\\bad{$ {{7*7}} हिन्दी'
SERIES = [Series(NAME, [1, 2, 3], [0.5, 0.9, 0.7], 1)]
ESTIMATES = [Estimate(NAME, 0.5, 0.4, 0.6, marked=True), Estimate("gap", math.nan)]
TABLE = ResultTable(NAME, [ResultColumn(NAME)] * 2, [[NAME, NAME]], [NAME], NAME, marked=[0])
PARTS = [
    TABLE,
    Plot(NAME, NAME, NAME, SERIES, notes=[NAME]),
    Plot(NAME, NAME, NAME, SERIES, style="scatter"),
    Intervals(NAME, NAME, ESTIMATES),
    Bars(NAME, NAME, ESTIMATES),
    ConfusionGrid(NAME, [NAME, "b"], np.array([[3, 1], [0, 0]])),
    RankDiagram(NAME, {NAME: 1.2, "b": 1.8}, 0.9),
    TreeDiagram(NAME, [Branch(NAME, children=[Branch(NAME, NAME)])]),
    Listing(NAME, f"{NAME}\n{NAME}"),
]


def page_of(part, finding=None):
    report = Report()
    report.add("part", part)
    if finding:
        report.state(finding)
    return report.html()


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2]))


@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_names_stay_text_on_the_page(part):
    page = page_of(part, Finding(NAME, [NAME], names=[NAME], figures={NAME: NAME}))
    assert "<script" not in page
    assert not re.search(r"https?:|\bsrc=|\bnan\b", page)
    assert text_of(page).count(NAME) == text_of(page).count("script") >= 7


def test_the_page_opens_with_the_answer_whenever_it_came():
    page = page_of(TABLE, Finding("lr won.", names=["depth"]))
    assert re.search(r"<h1[^>]*>(.*?)</h1>", page)[1] == "lr won."
    assert page.index("<li>depth") < page.index("<table")


def test_a_plot_in_each_form(tmp_path, capsys):
    report = Report("table", tmp_path)
    report.add("curve", Plot("Curve", "k", "score", SERIES))
    report.finish(TABLE)
    lines = capsys.readouterr().out.splitlines()
    assert (lines[2], lines[14]) == ("  0.900 ┤" + " " * 36 + "o", "  0.500 ┤o")
    caption = f"{NAME} (chosen: 2 k, 0.900)"
    assert caption in lines[-1]
    assert caption in ElementTree.parse(tmp_path / "curve.svg").getroot().itertext()
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "curve.csv").read_text("utf-8").splitlines()[2].endswith(",2,0.9")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert caption in text_of(page)
    assert 'd="M0 100L50 0L100 50"' in page


def test_a_gap_breaks_a_line_and_an_empty_plot_is_drawn():
    broken = Series("a", [0, 1, 2, 3, 4], [0, 0.5, math.nan, 1, 1], chosen=2)
    assert 'd="M0 100L25 50M75 0L100 0"' in page_of(Plot("", "", "", [broken]))
    assert 'd=""' in page_of(Plot("", "", "", [Series("a", [1], [math.nan])], style="scatter"))


def test_a_page_stays_small_however_large_the_parts():
    x = np.linspace(0, 1, 50_000)
    assert len(page_of(roc_plot([Series("a", x, x**0.5)]))) < 50_000
    many = [f"class {number}" for number in range(300)]
    assert "30 largest of 300" in page_of(ConfusionGrid("", many, np.eye(300)))
    branches = [Branch("a", "yes"), Branch("b", "no")]
    for _ in range(199):
        branches = [Branch("a", "yes"), Branch("b", children=branches)]
    shown = text_of(page_of(TreeDiagram("", branches)))
    assert "It has 201 leaves" in shown
    assert "… 189 leaves" in shown


def test_a_tree_prints_as_in_weka():
    tree = TreeDiagram(
        "", [Branch("a <= 1", "x (2.0)"), Branch("a > 1", "", [Branch("b = y", "z")])]
    )
    assert tree.text == "a <= 1: x (2.0)\na > 1\n|   b = y: z"


@given(st.lists(st.integers(2, 16), min_size=2, max_size=8), st.integers(1, 8))
def test_a_bar_joins_exactly_the_ranks_within_the_critical_difference(ranks, difference):
    groups = RankDiagram("", dict(enumerate(ranks)), difference).groups()
    for low, high in itertools.combinations(sorted(ranks), 2):
        is_joined = any(first <= low and high <= last for first, last in groups)
        assert is_joined == (high - low < difference)
    assert not any(a <= c and d <= b for (a, b), (c, d) in itertools.permutations(groups, 2))


def test_a_shared_signature_is_printed_once_and_csv_holds_one_table(capsys):
    table = ResultTable("Title", [ResultColumn("a")], [[1]], signature="seed:1")
    for output_format, expected in (("table", 1), ("markdown", 2), ("csv", 1), (None, 0)):
        report = Report(output_format)
        report.add("first", table)
        report.add("second", table)
        report.finish(table)
        assert capsys.readouterr().out.count("seed:1") == expected
