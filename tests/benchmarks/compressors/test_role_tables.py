import json

import numpy as np
import pytest

from sentprune.benchmarks.compressors.role_errors import bracketed
from sentprune.roles.labeller import label_roles


def tables(outcome):
    assert outcome.status == 0, outcome
    return [table["rows"] for table in json.loads(outcome.out)["tables"]]


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "She sold the house yesterday.\tShe sold the house.\n"
        "He bought a car today.\tHe bought a car today.\n"
        "They said that she sold it yesterday.\tShe sold it.\n"
    )
    return tmp_path / "pairs.tsv"


def test_table_1_counts_only_kept_predicates(cli, pairs):
    (rows,) = tables(cli("bench", "roles", "survival", pairs, "--split", "all", "--format", "json"))
    counts = {row["label"]: (row["kept"], row["total"]) for row in rows}
    assert counts == {"A0": (3, 3), "A1": (3, 3), "AM-TMP": (1, 3), "SBJ": (3, 3), "OBJ": (3, 3)}
    assert rows[0]["paper_ratio"] == 0.905


def test_table_3_compares_the_networks_at_a_matched_ratio(cli):
    options = ["--models", "mcdonald,mln-no-srl,mln", "--format", "json"]
    scores, differences = tables(cli("bench", "roles", "systems", "sample", *options))
    rows = {row["system"]: row for row in scores}
    assert rows["mln"]["paper_f1_dep"] == 0.589
    assert rows["mln-no-srl, matched"]["ratio"] == pytest.approx(rows["mln"]["ratio"], abs=0.02)
    assert rows["mln, no offset"]["ratio"] > rows["mln"]["ratio"]
    assert rows["mcdonald, gold length"]["token_rate"] == pytest.approx(
        rows["gold"]["token_rate"], abs=0.04
    )
    (gain,) = (d for d in differences if (d["versus"], d["measure"]) == ("mln-no-srl", "F1-Dep"))
    assert gain["difference"] == pytest.approx(rows["mln"]["f1_dep"] - rows["mln-no-srl"]["f1_dep"])
    assert gain["low"] <= gain["difference"] <= gain["high"]


def test_table_4_lists_errors(cli):
    listing, kinds = tables(
        cli("bench", "roles", "errors", "sample", "--count", 2, "--format", "json")
    )
    assert [row["version"] for row in listing] == ["original", "mln", "gold", "errors"] * 2
    assert "[pred " in listing[0]["text"]
    assert set(listing[3]["text"].split("; ")) <= {row["error"] for row in kinds}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She sold the old house.", "[A0 She] [pred sold] [A1 the old house] ."),
        ("The soup is very cold.", "[A1 The soup] [pred is] [A2 very cold] ."),
    ],
)
def test_bracketing(parser, text, expected):
    (sentence,) = parser.parse([text])
    assert bracketed(sentence, label_roles(sentence)[0], np.ones(len(sentence), bool)) == expected


def test_the_speed_table_checks_the_solver_against_highs(cli, pairs):
    (rows,) = tables(cli("bench", "roles", "speed", pairs, "--format", "json"))
    assert [row["same_as_highs"] for row in rows] == [None, 1, 1]


def test_roles_are_for_english(cli):
    cli("bench", "roles", "survival", "portuguese").assert_refused("English only")


def test_mln_beats_the_first_words_on_written_news(cli, corpora):
    options = ["--models", "mln", "--split", "dev", "--no-guards", "--jobs", 1, "--format", "json"]
    scores, differences = tables(cli("bench", "compressors", "written", *options))
    gains = {row["measure"]: row["difference"] for row in differences}
    assert gains["word F1"] > 0.04
    assert gains["F1-Dep"] > 0.03
    assert scores[2]["token_rate"] == pytest.approx(scores[0]["token_rate"], abs=0.05)
