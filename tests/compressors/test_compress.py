import json
import pickle
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentprune
from sentprune.compressors import streaming
from sentprune.compressors.method import model_path
from sentprune.compressors.methods.subtree import _remove
from sentprune.compressors.passage import Passage, Region, Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.metrics.words import size
from sentprune.syntax.candidates import candidates

EXAMPLE = (
    "A woman was injured by a falling tree in the Gresham neighborhood, "
    "according to the Chicago Fire Department."
)
PIECES = "the an old bank not said that and if in 5 % $ , . ( ) \" ' — - : ? it's U.S. é 中 `a b`"


@pytest.fixture(scope="module")
def compressor():
    return Pipeline.load()


@pytest.fixture
def lines(sample):
    return "".join(f"{pair.text}\n" for pair in sample[:40])


def is_subsequence(output, source):
    def words(text):
        return ["a" if word == "an" else word for word in re.findall(r"\w+", text.lower())]

    remaining = iter(words(source))
    return all(word in remaining for word in words(output))


def test_the_papers_example_through_the_installed_command(tmp_path):
    command = [Path(sys.executable).with_name("compress"), "--runs", "4", "--text", EXAMPLE]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert re.fullmatch(r"A woman was injured( by a (falling )?tree)?( in .*hood)?\.\n", out)
    assert sentprune.compress(EXAMPLE, runs=4) == out.strip()


def test_help_imports_nothing_heavy(tmp_path):
    code = "import sys, sentprune.cli.main; print({'numpy', 'spacy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"set()"


@pytest.mark.parametrize("model", ["subtree", "paper"])
def test_one_run_keeps_about_two_thirds(cli, lines, model):
    out = cli("compress", "--lines", "--model", model, stdin=lines).out
    assert 0.55 < size(out) / size(lines) < 0.8


@pytest.mark.parametrize("text", ["", "\n", "Hello\n", "?! ... --\n", "   \n\n"])
def test_text_with_nothing_to_delete_is_returned(cli, text):
    for mode in ([], ["--lines"], ["--runs", "3", "--no-guards"]):
        assert vars(cli("compress", *mode, stdin=text)) == {"status": 0, "out": text, "err": ""}


@given(
    st.lists(
        st.tuples(st.sampled_from(PIECES.split()), st.sampled_from(["", " ", " ", " "])),
        max_size=16,
    ),
    st.sampled_from([{}, {"runs": 3}, {"guards": False}, {"ratio": 0.5}, {"max_chars": 12}]),
)
def test_output_words_are_a_subsequence_of_any_input(compressor, pieces, options):
    text = "".join(map("".join, pieces))
    (result,) = compressor.compress_passages([Passage(text)], Settings(**options))
    assert is_subsequence(result.text, text)
    assert bool(result.text.strip()) == bool(text.strip())


def test_removed_spans_account_for_the_result(cli, lines):
    out = cli("compress", "--lines", "--runs", "4", "--format", "jsonl", stdin=f"\n{lines}").out
    records = [json.loads(line) for line in out.splitlines()]
    assert [record["source"] for record in records] == ["", *lines.splitlines()]
    for record in records:
        rest = list(record["source"])
        for span in record["removed"]:
            assert "".join(rest[span["start"] : span["end"]]) == span["text"]
            assert 0 <= span["score"] <= 1
            rest[span["start"] : span["end"]] = " " * len(span["text"])
        assert is_subsequence(record["text"], "".join(rest))
        assert is_subsequence("".join(rest), record["text"])
    assert {span["run"] for record in records for span in record["removed"]} >= {1, 2}


def test_diff_marks_removals(cli):
    out = cli("compress", "--format", "diff", "--text", EXAMPLE).out
    assert "according to the Chicago Fire Department-]" in out
    assert re.sub(r"\[-|-]\{\w+}", "", out) == f"{EXAMPLE}\n"


def test_a_subtree_and_its_complement_never_both_go(example):
    found = candidates(example)
    assert _remove(example, found, np.linspace(1, 2, len(found)), 0.0).keep.any()


@pytest.mark.parametrize(
    ("option", "limit", "measure"),
    [("--max-words", 9, lambda line: len(line.split())), ("--max-chars", 60, len)],
)
def test_a_ceiling_holds_or_warns(cli, lines, option, limit, measure):
    outcome = cli("compress", "--lines", option, limit, stdin=lines)
    over = [n for n, line in enumerate(outcome.out.splitlines(), 1) if measure(line) > limit]
    assert over == [int(n) for n in re.findall(r"line (\d+): no safe cut", outcome.err)]
    assert len(over) < len(lines.splitlines()) / 2


@pytest.mark.parametrize("ratio", [0.55, 0.7, 0.9])
def test_a_ratio_is_met_over_a_document(cli, lines, ratio):
    document = lines.replace("\n", " ", 20).replace("\n", "\n\n")
    outcome = cli("compress", "--ratio", ratio, stdin=document)
    assert ratio - 0.01 < size(outcome.out) / size(document) <= ratio
    assert not outcome.err


def test_the_api_takes_a_length_function_and_warns_when_nothing_fits():
    def syllables(text):
        return len(re.findall("[aeiou]+", text.lower()))

    assert (
        7
        <= syllables(sentprune.compress(EXAMPLE, ratio=0.4, length=syllables))
        <= 0.4 * syllables(EXAMPLE)
    )
    with pytest.warns(sentprune.SentpruneWarning, match="shortest"):
        assert sentprune.compress(EXAMPLE, max_words=1) == "A woman was injured."


@pytest.mark.parametrize("guards", [True, False])
def test_kept_spans_stay(guards):
    short = sentprune.compress(EXAMPLE, runs=4, keep="Fire Dep", guards=guards)
    assert re.search("according to the (Chicago )?Fire Department", short)


def test_marks_in_a_kept_span_stay():
    text = 'The old mayor said on Monday, "The bank is shut", according to a report.'
    with pytest.warns(sentprune.SentpruneWarning):
        short = sentprune.compress(text, keep='".*"', max_words=1, guards=False)
    assert short == '"The bank is shut".'


def test_regions_keep_a_word_and_fit_their_limit(compressor):
    middle = EXAMPLE.index("in the")
    regions = [Region(0, middle - 1, 30), Region(middle, len(EXAMPLE), 80)]
    (result,) = compressor.compress_passages([Passage(EXAMPLE, regions=regions)], Settings())
    assert result.text == EXAMPLE.replace("falling ", "")


def test_an_overlong_sentence_passes_with_a_warning(cli):
    long = "the old bank and " * 200 + "the farm closed"
    outcome = cli("compress", "--lines", stdin=f"{long}\n{EXAMPLE}\n")
    assert outcome.out.splitlines()[0] == long
    assert len(outcome.out.splitlines()[1]) < len(EXAMPLE)
    assert "line 1: a sentence of over" in outcome.err


def test_workers_give_the_same_result(cli, lines, monkeypatch):
    monkeypatch.setattr(streaming, "WINDOW_CHARS", 500)
    one, two = (cli("compress", "--lines", "--jobs", jobs, stdin=lines).out for jobs in (1, 2))
    assert one == two != lines


def test_a_compressor_survives_the_trip_to_a_spawned_worker(compressor):
    copy = pickle.loads(pickle.dumps(compressor))
    results = [
        list(c.compress_passages([Passage(EXAMPLE)], Settings())) for c in (compressor, copy)
    ]
    assert results[0] == results[1]


def test_input_is_read_only_a_few_windows_ahead(compressor):
    source = iter([Passage("")] * 100_000)
    next(compressor.compress_passages(source, Settings()))
    assert sum(1 for _ in source) > 90_000


def test_output_may_name_the_input(cli, tmp_path):
    (file := tmp_path / "story.txt").write_bytes(f"{EXAMPLE}\r\n".encode("utf-16"))
    assert cli("compress", file, "-o", file).status == 0
    assert file.read_text("utf-16") == cli("compress", "--text", EXAMPLE).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.txt"], ["missing.txt"]),
        (["--model", "subtre"], ["Did you mean 'subtree'"]),
        (["--model", "gone.model"], ["gone.model", "Check the path"]),
        (["--parser", "nltk"], ["spacy:MODEL"]),
        (["--format", "xml"], ["jsonl"]),
        (["--ratio", "60"], ["at most 1"]),
        (["--ratio", "0.5", "--max-words", "5"], ["Give one"]),
        (["--runs", "0"], ["at least 1"]),
        (["--keep", "("], ["regular expression"]),
    ],
)
def test_bad_options_are_one_line_errors(cli, arguments, words):
    outcome = cli("compress", *arguments)
    outcome.assert_refused(*words)
    assert outcome.err.count("\n") == 1


def test_binary_input_is_refused(cli):
    cli("compress", stdin=b"\x89PNG\0\0\x90").assert_refused("UTF-8")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 99}, "Upgrade"), ({"settings": {}}, "damaged"), ({"method": "magic"}, "magic")],
)
def test_an_altered_model_is_refused(cli, tmp_path, change, cause):
    with (
        zipfile.ZipFile(model_path("paper")) as old,
        zipfile.ZipFile(tmp_path / "m.model", "w") as new,
    ):
        new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | change))
        new.writestr("estimator.skops", old.read("estimator.skops"))
    cli("compress", "--model", tmp_path / "m.model").assert_refused(cause)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_model_is_refused(cli, tmp_path, share):
    whole = model_path("paper").read_bytes()
    (tmp_path / "m.model").write_bytes(whole[: int(share * len(whole))])
    cli("compress", "--model", tmp_path / "m.model").assert_refused("damaged", "retrain")


def test_training_aims_at_a_ratio(cli, tmp_path, lines):
    model = tmp_path / "own.model"
    assert (
        cli(
            "train",
            "sample",
            "--classifier",
            "lr",
            "--features",
            "paper",
            "--ratio",
            0.8,
            "-o",
            model,
        ).status
        == 0
    )
    assert (
        0.72
        < size(cli("compress", "--lines", "--model", model, stdin=lines).out) / size(lines)
        < 0.88
    )
    cli("train", "default", "--method", "mln", "-o", model).assert_refused("pairs")
    cli("train", "sample", "--epochs", 2, "-o", model).assert_refused("--epochs")
    cli("train", "sample", "-o", tmp_path).assert_refused("folder")
