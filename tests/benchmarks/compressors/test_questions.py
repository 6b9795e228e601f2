import csv
import io
import json

import pytest

from sentprune.benchmarks.compressors import ranker_cache
from sentprune.compressors.whole.ranker import CrossEncoderRanker


@pytest.fixture
def scored(monkeypatch, tmp_path, overlap):
    """Stands in for the cross-encoder, and lists each pair that it is asked about."""
    pairs = []

    def rank(_, query, texts):
        pairs.extend((query, text) for text in texts)
        return overlap(query, texts)

    monkeypatch.setattr(CrossEncoderRanker, "load", lambda _: None)
    monkeypatch.setattr(CrossEncoderRanker, "__call__", rank)
    monkeypatch.setattr(ranker_cache, "cache_dir", lambda _: tmp_path)
    return pairs


@pytest.fixture
def file(tmp_path, retrieved):
    asked = {"When was the mill closed?": "1987", "Which library holds maps?": "Its library"}
    rows = [
        {"question": q, "answers": ["none", a], "passages": retrieved} for q, a in asked.items()
    ]
    (tmp_path / "asked.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path / "asked.jsonl"


def test_each_system_is_scored_and_each_pair_is_ranked_once(cli, scored, file):
    systems = "query,cross-encoder,bm25,total,first"
    outcome = cli(
        "bench", "questions", file, "--systems", systems, "--ratio", "0.2,1", "--format", "csv"
    )
    rows = list(csv.DictReader(io.StringIO(outcome.out)))
    kept = [float(row["answer_kept"]) for row in rows]
    assert kept[:3] + kept[4:] == [1, 1, 1, 0, 1, 1, 1, 1, 1]
    assert all(float(row["highest_ratio"]) <= float(row["target"]) for row in rows)
    assert len(scored) == len(set(scored)) > 0


def test_the_report_opens_with_the_answer(cli, scored, file):
    outcome = cli("bench", "questions", file, "--systems", "query,first", "--ratio", 0.2)
    assert outcome.out.startswith("With sentprune --query, the answer stays in 1.000 of cases")


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"question": "Why?", "answers": "x", "passages": ["It shut."]}']
)
def test_a_bad_line_is_named(cli, file, line):
    file.write_text(f"{file.read_text()}\n{line}\n")
    cli("bench", "questions", file).assert_refused("line 4 is not a question")


def test_unknown_systems_and_absent_data_are_refused(cli, file, monkeypatch, tmp_path):
    cli("bench", "questions", file, "--systems", "bm26").assert_refused("'bm25'")
    monkeypatch.setenv("SENTPRUNE_DATA", str(tmp_path))
    cli("bench", "questions").assert_refused("SENTPRUNE_DATA")
