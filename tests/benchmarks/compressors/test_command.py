import csv
import io
import json
import re

import pytest

from sentprune.benchmarks.compressors import benchmark, systems
from sentprune.benchmarks.compressors.held_out import record_training_sentences
from sentprune.benchmarks.compressors.output_files import read_outputs
from sentprune.errors import SentpruneError
from sentprune.storage.model_file import ModelFile

PAIRS = [
    ("She sold the old house yesterday.", "She sold the house."),
    ("He bought a car today.", "He bought a car."),
]
TEXTS = [text for text, _ in PAIRS]


@pytest.fixture
def bench(cli):
    def run(*arguments):
        outcome = cli("bench", "compressors", *arguments, "--jobs", 1, "--format", "csv")
        assert outcome.status == 0, outcome
        return {row["system"]: row for row in csv.DictReader(io.StringIO(outcome.out))}

    return run


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{text}\t{gold}\n" for text, gold in PAIRS))
    return tmp_path / "pairs.tsv"


@pytest.fixture
def peer(tmp_path):
    (tmp_path / "peer.txt").write_text("She sold the old house .\nHe bought a car .\n")
    return tmp_path / "peer.txt"


def test_a_file_of_outputs_scores_as_worked_out_by_hand(bench, pairs, peer):
    rows = bench(pairs, "--outputs", peer)
    assert list(rows) == ["gold", "delete-nothing", "peer", "first-words (peer)"]
    expected = {
        "f1": (8 / 9 + 1) / 2,
        "ratio": (19 + 13) / (28 + 18),
        "token_rate": (6 / 7 + 5 / 6) / 2,
        "f1_dep": 2 * 6 / (7 + 6),
        "f1_srl": 1,
    }
    assert {key: float(rows["peer"][key]) for key in expected} == pytest.approx(expected)
    assert float(rows["delete-nothing"]["f1"]) == pytest.approx((8 / 10 + 8 / 9) / 2)
    assert float(rows["gold"]["ratio"]) == pytest.approx((16 + 13) / (28 + 18))


def test_outputs_may_have_references_of_their_own(bench, pairs, peer):
    rows = bench(pairs, "--outputs", peer, "--outputs-gold", peer, "--no-structure")
    assert float(rows["peer"]["f1"]) == 1
    assert "f1_dep" not in rows["peer"]


def test_the_benchmark_scores_what_compress_writes(cli, bench, tmp_path):
    options = ["--models", "mln", "--runs", "1,2", "--ratio", "0.4,0.8", "--no-structure"]
    rows = bench("sample", "--limit", 8, *options, "--out", tmp_path)
    assert float(rows["mln x1 @0.4"]["ratio"]) < float(rows["mln x1 @0.8"]["ratio"]) <= 0.8
    options = ["--lines", "--model", "mln", "--runs", 2, "--ratio", 0.4]
    direct = cli("compress", tmp_path / "sentences.txt", *options)
    saved = tmp_path / "outputs" / "mln-x2-0.4.txt"
    assert saved.read_text() == direct.out
    again = bench("sample", "--limit", 8, "--outputs", saved, "--no-structure")
    assert again["mln-x2-0.4"]["f1"] == rows["mln x2 @0.4"]["f1"]
    plotted = list(csv.DictReader((tmp_path / "f1-against-ratio.csv").read_text().splitlines()))
    assert {row["word F1"] for row in plotted if row["series"] == "mln"} == {
        row["f1"] for name, row in rows.items() if name.startswith("mln")
    }


def test_the_first_system_is_tested_against_the_others(cli, pairs, peer):
    shown = cli(
        "bench", "compressors", pairs, "--models", "mln", "--outputs", peer, "--format", "json"
    )
    tested = {(r["system"], r["versus"]) for r in json.loads(shown.out)["tables"][1]["rows"]}
    assert tested == {("mln", "first-words (mln)"), ("peer", "first-words (peer)"), ("mln", "peer")}


def test_llmlingua_is_asked_for_the_references_ratio(bench, pairs, monkeypatch):
    monkeypatch.setattr(systems, "import_extra", lambda *_: None)
    monkeypatch.setattr(systems, "llmlingua_outputs", lambda texts, _: [t[:8] for t in texts])
    rows = bench(pairs, "--models", "llmlingua", "--no-structure")
    assert float(rows["llmlingua @0.63"]["ratio"]) == pytest.approx(14 / 46)


def test_the_report_opens_with_the_winner_and_who_ties(cli, pairs, tmp_path):
    pairs.write_text(
        "".join(f"On day {n} she sold the house.\tShe sold the house.\n" for n in range(9))
    )
    versions = {"short": ["house"] * 9, "exact": ["She sold the house."] * 9}
    versions["near"] = ["She sold the", *versions["exact"][1:]]
    options = ["--no-structure", "--out", tmp_path / "out"]
    for name, lines in versions.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
        options += ["--outputs", tmp_path / f"{name}.txt"]
    shown = cli("bench", "compressors", pairs, *options).out
    answer = "exact has the best word F1, 1.000, but near cannot be told from it."
    answer += " It is 0.600 above short."
    assert shown.startswith(answer)
    assert re.search(r"─\nexact .*← best system\nnear ", shown)
    assert re.search(r"exact +near .*no difference", shown)
    assert f">{answer}</h1>" in (tmp_path / "out" / "report.html").read_text("utf-8")
    saved = csv.DictReader((tmp_path / "out" / "scores.csv").read_text().splitlines())
    assert [row["system"] for row in saved][2::2] == list(versions)


def test_a_model_is_scored_on_the_part_that_it_did_not_learn_from(cli, sample, tmp_path):
    def scored(data, *options):
        outcome = cli(
            "bench",
            "compressors",
            data,
            "--models",
            model,
            "--no-structure",
            "--jobs",
            1,
            "--format",
            "json",
            *options,
        )
        table = json.loads(outcome.out)["tables"][0]
        return (
            re.search(r"split:(\w+)\|sentences:(\d+)", table["signature"]).groups(),
            outcome.err,
            table["rows"],
        )

    data, model = tmp_path / "pairs.tsv", tmp_path / "own.model"
    lines = [f"{pair.text}\t{pair.references[0]}\n" for pair in sample[:16]]
    data.write_text("".join(lines[:13]), "utf-8")
    assert cli("train", data, "--method", "mln-no-srl", "--epochs", 1, "-o", model).status == 0
    (tmp_path / "gold.txt").write_text(
        "".join(f"{pair.references[0]}\n" for pair in sample[:13]), "utf-8"
    )
    part, warning, rows = scored(data, "--outputs", tmp_path / "gold.txt")
    assert part == ("test", "2")
    assert "trained on 11 of these 13" in warning
    assert rows[-2]["f1"] == 1
    part, warning, _ = scored(data, "--split", "all")
    assert (part, "trained on 11" in warning) == (("all", "13"), True)
    assert scored(data, "--models", "mln-no-srl")[:2] == (("all", "13"), "")

    record_training_sentences(ModelFile.read(model), str(data)).write(model)
    (renamed := tmp_path / "more.tsv").write_text("".join(reversed(lines)), "utf-8")
    assert scored(renamed)[0] == ("unseen", "5")
    data.write_text("".join(lines[13:]), "utf-8")
    assert scored(data)[:2] == (("all", "3"), "")


def test_files_in_another_encoding_need_the_option(cli, bench, pairs, peer):
    pairs.write_text("The old café closed.\tThe café closed.\n", "cp1252")
    peer.write_text("The café closed.\n", "cp1252")
    options = [pairs, "--outputs", peer, "--no-structure"]
    cli("bench", "compressors", *options).assert_refused("--encoding")
    assert float(bench(*options, "--encoding", "cp1252")["peer"]["f1"]) == 1


def test_published_outputs_get_their_known_scores(bench, corpora):
    slahan = corpora / "published-outputs" / "google-slahan.txt"
    rows = bench("google", "--outputs", slahan, "--no-structure")
    assert float(rows["google-slahan"]["f1"]) == pytest.approx(0.823, abs=5e-4)
    assert float(rows["delete-nothing"]["f1"]) == pytest.approx(0.584, abs=5e-4)


def test_table_6_comes_from_runs_without_guards(bench, corpora, monkeypatch):
    monkeypatch.setattr(benchmark, "TABLE_6_SENTENCES", 20)
    options = ["google", "--models", "mln-no-srl", "--runs", "1,2", "--limit", 20, "--no-structure"]
    guarded, bare = bench(*options), bench(*options, "--no-guards")
    for name, paper in (("mln-no-srl x1", "0.63"), ("mln-no-srl x2", "0.55")):
        assert guarded[name]["paper_ratio"] == paper
        assert guarded[name]["table_6_ratio"] == bare[name]["ratio"] != guarded[name]["ratio"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"She sold\nHe bought", ["She sold", "He bought"]),
        (b"\xef\xbb\xbfShe sold \r\nHe bought\r\n\r\n", ["She sold", "He bought"]),
        ("She sold\n\nHe bought\n".encode("utf-16"), ["She sold", "He bought"]),
        ("She sold cafe\u0301\nHe".encode(), ["She sold café", "He"]),
        (b"\nHe bought\n", ["", "He bought"]),
        (b"She sold\n\n", ["She sold", ""]),
    ],
)
def test_outputs_as_people_save_them(tmp_path, content, expected):
    (tmp_path / "out.txt").write_bytes(content)
    assert read_outputs(tmp_path / "out.txt", TEXTS) == expected


@pytest.mark.parametrize("content", ["", "She sold\n", "She\nsold\nHe\n"])
def test_a_wrong_number_of_lines_is_refused(tmp_path, content):
    (tmp_path / "out.txt").write_text(content)
    with pytest.raises(SentpruneError, match="for 2 sentences"):
        read_outputs(tmp_path / "out.txt", TEXTS)


def test_outputs_in_another_order_are_pointed_out(cli, pairs, peer):
    peer.write_text("He bought a car.\nShe sold the house.\n")
    assert "order" in cli("bench", "compressors", pairs, "--outputs", peer, "--no-structure").err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--runs", "1,x"], "--runs"),
        (["--runs", "0"], "--runs"),
        (["--ratio", "70"], "--ratio"),
        (["--ratio", "nan"], "--ratio"),
        (["--models", "mnl"], "Did you mean 'mln'"),
        (["--split", "tset"], "Unknown split"),
        (["--outputs", "missing.txt"], "Cannot read"),
        (["--outputs-gold", "gold.txt"], "Add --outputs"),
        (["--format", "xml"], "Unknown format"),
    ],
)
def test_bad_options_are_refused(cli, arguments, words):
    cli("bench", "compressors", "sample", *arguments).assert_refused(words)
