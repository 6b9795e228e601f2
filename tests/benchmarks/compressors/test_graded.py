import csv
import json

MARKS = [
    {"genre": "rules", "marked": "Staff {! on night shifts} get {2 extra} breaks."},
    {"genre": "news", "marked": "The {2 old} mill closed {3 after a strike}."},
]


def test_outputs_and_models_are_scored_against_marks_by_genre(cli, tmp_path):
    marks, outputs, out = tmp_path / "marks.jsonl", tmp_path / "theirs.txt", tmp_path / "report"
    marks.write_text("\n".join(map(json.dumps, MARKS)))
    outputs.write_text("Staff get extra breaks.\nThe mill closed.\n")
    options = ("--outputs", outputs, "--models", "subtree", "--ratio", 0.9, "--out", out)
    outcome = cli("bench", "compressors", marks, *options, "--jobs", 1)
    assert outcome.status == 0, outcome.err
    assert "theirs misleads in 50.0% of the sentences" in " ".join(outcome.out.split())

    ours, theirs = csv.DictReader((out / "scores.csv").open(encoding="utf-8-sig"))
    assert (float(ours["misleading"]), float(ours["found"])) == (0, 1)
    assert [float(theirs[key]) for key in ("misleading", "found", "content_cut")] == [0.5, 0.5, 1]
    genres = csv.DictReader((out / "genres.csv").open(encoding="utf-8-sig"))
    by_genre = {
        row["genre"]: float(row["misleading"]) for row in genres if row["system"] == "theirs"
    }
    assert by_genre == {"news": 0, "rules": 1}
    assert (out / "misleading-against-found.png").exists()


def test_the_graded_corpus_is_asked_for_by_name(cli, monkeypatch):
    monkeypatch.delenv("SENTPRUNE_DATA", raising=False)
    cli("bench", "compressors", "graded").assert_refused("graded/test.jsonl", "SENTPRUNE_DATA")
