"""The default model: what it deletes, in which order, and how removals are graded."""

import csv
import io
import json
import subprocess
import sys

import pytest

import sentprune

TEXT = "Basically, the old mill closed because its owner went bankrupt."


def test_a_budget_takes_padding_then_detail_then_content():
    results = [sentprune.compress(TEXT, ratio=ratio) for ratio in (0.83, 0.77, 0.4)]
    assert results == [
        "The old mill closed because its owner went bankrupt.",
        "The mill closed because its owner went bankrupt.",
        "The mill closed.",
    ]


def test_each_removal_has_its_grade(cli):
    out = cli("compress", "--format", "jsonl", "--max-words", 3, "--text", TEXT).out
    grades = [removal["grade"] for removal in json.loads(out)["removed"]]
    assert grades == ["padding", "detail", "content"]


def test_a_budget_that_only_a_misleading_cut_fits_is_missed_unless_guards_are_off(cli):
    rule = "Drivers with a permit may park."
    command = ("compress", "--max-words", 3, "--format", "diff", "--text", rule)
    guarded, unguarded = cli(*command), cli(*command, "--no-guards")
    assert (guarded.out.strip(), "no safe cut" in guarded.err) == (rule, True)
    assert (unguarded.out.strip(), unguarded.err) == (
        "Drivers [-with a permit-]{essential} may park.",
        "",
    )


@pytest.mark.parametrize("model", ["subtree", "gentle", "mcdonald"])
@pytest.mark.parametrize("words", [1, 2, 5])
def test_without_guards_any_ceiling_is_met(sample, model, words):
    lines = "\n".join(pair.text for pair in sample[:10])
    short = sentprune.compress(
        lines, model=model, max_words=words, guards=False, input_format="lines"
    )
    assert all(0 < len(line.split()) <= words for line in short.splitlines())


def test_the_default_model_starts_without_the_workbench(tmp_path):
    code = (
        "import sys, sentprune; sentprune.compress('The old mill closed.');"
        "print({'sklearn', 'skops', 'numba', 'pandas'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "set()\n"
    )


def test_meaning_on_dev_data_does_not_regress(cli, corpora):
    out = cli(
        "bench", "compressors", "graded", "--split", "dev", "--format", "csv", "--jobs", 1
    ).out
    (scores,) = csv.DictReader(io.StringIO(out))
    assert float(scores["misleading"]) < 0.06
    assert float(scores["core_cut"]) < 0.03
    assert float(scores["found"]) > 0.44
