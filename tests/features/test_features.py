import csv
import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from sentprune.features import PAPER_FEATURES, registry
from sentprune.syntax.candidates import candidates

PLUGIN = Path(__file__).parents[2] / "docs" / "examples" / "plugin.py"
CANDIDATES = ("by a falling tree in the Gresham neighborhood", "Gresham", "A woman was injured")
# Worked out from the paper's Figure 2, for a subtree, a word and a complement.
WORKED = {
    "length": (8, 1, 4),
    "ratio": (8 / 12, 1 / 12, 4 / 12),
    "rel_start": (4 / 12, 10 / 12, 0),
    "rel_end": (1, 11 / 12, 4 / 12),
    "chars": (38, 7, 16),
    "dependency": ("noncore", "comp", "other"),
    "depth": (1, 3, 0),
    "parent": ("VBN", "NN", "ROOT"),
    "subj": (False, False, True),
    "verb": (True, False, True),
    "obj": (False, False, False),
    "phrase_type": ("PP", "LEAF", "X"),
    "punct_in": (False, False, False),
    "punct_out": (False, False, False),
    "is_ner": (False, True, False),
    "ner_type": ("null", "GPE", "null"),
    "POS_before": ("VBN", "DT", "START"),
    "POS_after": ("END", "NN", "IN"),
    "POS_first": ("IN", "NNP", "DT"),
    "POS_last": ("NN", "NNP", "VBN"),
    "%nouns": (37.5, 100, 25),
    "%verbs": (12.5, 0, 50),
    "%adjectives": (0, 0, 0),
    "%adverbs": (0, 0, 0),
    "%prepos": (25, 0, 0),
}


def values(name, sentence, *texts):
    by_text = {each.text: each for each in candidates(sentence)}
    return tuple(registry.get_feature(name).values([by_text[text] for text in texts]))


def test_the_paper_has_these_features():
    assert tuple(WORKED) == PAPER_FEATURES


@pytest.mark.parametrize("name", WORKED)
def test_feature_on_the_papers_example(example, name):
    assert values(name, example, *CANDIDATES) == WORKED[name]


def test_features_that_the_example_leaves_at_zero(tree):
    sentence = tree(
        "Ann, who rarely sells big, old cars, left.",
        """
        Ann PROPN NNP 11 nsubj
        , PUNCT , 5 punct
        who PRON WP 5 nsubj
        rarely ADV RB 5 advmod
        sells VERB VBZ 1 acl:relcl
        big ADJ JJ 9 amod
        , PUNCT , 6 punct
        old ADJ JJ 9 amod
        cars NOUN NNS 5 obj
        , PUNCT , 5 punct
        left VERB VBD 0 root
        . PUNCT . 11 punct
        """,
    )
    wanted = {"obj": True, "punct_in": True, "punct_out": True, "phrase_type": "SBAR"}
    wanted |= {"%adjectives": 200 / 7, "%adverbs": 100 / 7, "dependency": "noun"}
    wanted |= {"relation": "acl:relcl>", "head_word": "sells", "branch": "nsubj< acl:relcl>"}
    clause = "who rarely sells big, old cars"
    assert {name: values(name, sentence, clause)[0] for name in wanted} == wanted


def test_phrase_type_prefers_the_constituency_tree(example):
    bracketed = replace(example, constituents={(0, 12): "S", (8, 12): "ADVP"})
    assert values("phrase_type", bracketed, "in the Gresham neighborhood") == ("ADVP",)


def test_the_command_lists_and_shows(cli, example):
    assert all(name in cli("features").out for name in PAPER_FEATURES)
    rows = list(csv.DictReader(io.StringIO(cli("features", example.text, "--format", "csv").out)))
    assert len(rows) == 8
    assert {row["candidate"]: row["chars"] for row in rows}["Gresham"] == "7"
    assert "Semantic roles" in cli("features", "--text", example.text).out


def test_a_plugin_reaches_export_train_and_compress(cli, tmp_path):
    model, text = tmp_path / "own.model", "The old mill closed on Friday after a long strike."
    assert "@attribute names_a_weekday" in cli("data", "export", "sample", "--plugin", PLUGIN).out
    assert cli("train", "sample", "--plugin", PLUGIN, "-o", model).status == 0
    assert (
        "mill closed" in cli("compress", "--model", model, "--plugin", PLUGIN, "--text", text).out
    )
    del registry._features["names_a_weekday"]
    cli("compress", "--model", model, "--text", text).assert_refused("names_a_weekday", "--plugin")


def test_a_plugin_column_of_the_default_table_comes_from_the_corpus(cli, corpora):
    out = cli("data", "export", "--plugin", PLUGIN, "--features", "length,names_a_weekday").out
    rows = [line.split(",")[1] for line in out.partition("@data\n")[2].splitlines()]
    assert len(rows) == 1494
    assert set(rows) == {"true", "false"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("return 'many'", "'many'"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_faulty_plugin_is_named(cli, tmp_path, body, cause):
    file = tmp_path / "faulty.py"
    file.write_text(
        f"from sentprune.features import feature\n@feature(kind='numeric')\ndef odd(c): {body}\n"
    )
    cli("features", "The old mill closed.", "--plugin", file).assert_refused("faulty.py", cause)


def test_an_entry_point_is_loaded(tmp_path):
    (tmp_path / "weekdays.py").write_text(PLUGIN.read_text())
    (metadata := tmp_path / "weekdays-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: weekdays\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[sentprune.plugins]\nweekdays = weekdays\n")
    code = "from sentprune.cli.main import run; run(['features'])"
    listing = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env={}, capture_output=True
    )
    assert b"names_a_weekday" in listing.stdout
