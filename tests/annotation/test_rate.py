import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sentprune.annotation.study import Study

SENTENCES = [f"The old bridge number {n} fell" for n in range(6)]


@pytest.fixture
def study(cli, tmp_path):
    """Two systems: zebra drops "old", and quagga keeps three words."""
    files = {
        "in": SENTENCES,
        "zebra": [text.replace("old ", "") for text in SENTENCES],
        "b": [text.removeprefix("The old bridge ") for text in SENTENCES],
    }
    for name, lines in files.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n")

    def make(folder="study", *options):
        outputs = ["--outputs", tmp_path / "zebra.txt", "--outputs", f"quagga={tmp_path}/b.txt"]
        return cli("rate", "new", tmp_path / "in.txt", *outputs, "-o", tmp_path / folder, *options)

    return make


def scores(offset=0):
    """Zebra reads at 4 and quagga at 1, 2 or 3; informativeness is equal."""

    def answer(_, item):
        number = int(item["shorter"].split()[-2])
        return [(4 if item["shorter"].startswith("The") else 1 + number % 3) + offset, 3]

    return answer


@given(st.integers(4, 30), st.integers(2, 8), st.integers(0, 99))
def test_each_pair_goes_to_two_raters_in_even_shares(count, raters, seed):
    sentences = [f"s{n}" for n in range(count)]
    systems = {"a": sentences, "same": sentences, "b": ["x"] * count}
    pages = Study.design(sentences, systems, raters, seed).pages
    assert all(len(set(page)) == len(page) for page in pages)
    assert Counter(pair for page in pages for pair in page) == {
        (n, text): 2 for n in range(count) for text in (f"s{n}", "x")
    }
    assert max(map(len, pages)) - min(map(len, pages)) <= 2


def test_pages_are_blind_and_shuffled(study, tmp_path, page_data):
    assert study().status == 0
    pages = sorted((tmp_path / "study").glob("*.html"))
    for page in pages:
        assert not any(name in page.read_text("utf-8") for name in ("zebra", "quagga", "b.txt"))
    first, second = (page_data(page)["items"] for page in pages)
    assert first != second
    assert sorted(map(str, first)) == sorted(map(str, second))
    assert {key for item in first for key in item} == {"parts", "shorter"}


def test_the_report_gives_means_intervals_ratios_and_tests(study, save, cli, tmp_path):
    study()
    for offset in (0, 1):
        save(tmp_path / f"study/rater-{offset + 1}.html", f"R{offset}", scores(offset))
    outcome = cli("rate", "report", tmp_path / "study", "--format", "json")
    assert outcome.err == ""
    means, tests = (table["rows"] for table in json.loads(outcome.out)["tables"])
    quagga = [1.5, 2.5, 3.5] * 2
    assert [(row["system"], row["readability"]) for row in means] == [
        ("zebra", 4.5),
        ("quagga", 2.5),
    ]
    interval = stats.ttest_1samp(quagga, 0).confidence_interval()
    assert (means[1]["readability_low"], means[1]["readability_high"]) == pytest.approx(interval)
    assert [row["ratio"] for row in means] == pytest.approx([20 / 23, 11 / 23])
    assert [(row["difference"], row["p"]) for row in tests] == [
        (2, pytest.approx(stats.ttest_rel([4.5] * 6, quagga).pvalue)),
        (0, 1),
    ]


def test_missing_and_unfinished_files_are_named(study, save, cli, tmp_path):
    study()
    path = save(tmp_path / "study/rater-2.html", "Bo", lambda i, _: [3, "" if i == 0 else 3])
    outcome = cli("rate", "report", path)
    assert outcome.status == 0
    for words in ("Bo answered 11 of 12", "No file was given for rater-1.html", "1 of 6 sentences"):
        assert words in outcome.err
    assert "sentences:5" in outcome.out


def test_duplicates_strangers_and_bad_scores_are_refused(study, save, cli, tmp_path):
    study()
    study("other", "--seed", 1)
    page, key = tmp_path / "study/rater-1.html", tmp_path / "study/key.json"
    good = save(page, "Ann", scores())
    for bad, message in [
        (save(page, "Bo", scores()), "duplicate of"),
        (save(tmp_path / "other/rater-2.html", "Cy", scores()), "another batch"),
        (save(page, "Di", scores(2)), "'6' under readability"),
    ]:
        cli("rate", "report", key, good, bad).assert_refused(bad.name, message)
    key.write_text(key.read_text().replace("zebra", "horse"))
    cli("rate", "report", key, good).assert_refused("damaged")


def test_bad_studies_are_refused(study, tmp_path):
    assert study().status == study().status == 0
    study("study", "--seed", 1).assert_refused("not of this batch")
    study("many", "--raters", 13).assert_refused("too few")
    study("twice", "--outputs", tmp_path / "zebra.txt").assert_refused("named zebra")
    (tmp_path / "b.txt").write_text("one line\n")
    study("short").assert_refused("b.txt has 1 lines")


def test_models_are_run_for_the_study(cli, tmp_path, sample):
    text = "\n".join(pair.text for pair in sample[:4])
    options = ["--models", "subtree", "--runs", "1,4", "-o", tmp_path]
    assert cli("rate", "new", "-", *options, stdin=text).status == 0
    systems = Study.read(tmp_path / "key.json").systems
    assert (
        systems["subtree-run4"]
        == cli("compress", "--lines", "--runs", 4, stdin=text).out.split("\n")[:4]
    )
    assert list(systems) == ["subtree-run1", "subtree-run4"]


def test_an_interval_stays_on_the_scale(study, save, cli, tmp_path):
    study()
    save(
        tmp_path / "study/rater-1.html",
        "Ann",
        lambda _, item: [4, 2] if "0" in item["shorter"] else [5, 1],
    )
    row = json.loads(cli("rate", "report", tmp_path / "study", "--format", "json").out)["tables"][
        0
    ]["rows"][0]
    assert (row["readability_high"], row["informativeness_low"]) == (5, 1)
    assert row["readability_low"] == pytest.approx(
        stats.ttest_1samp([4, *[5] * 5], 0).confidence_interval().low
    )


def test_reports_saved_in_the_study_disturb_and_replace_nothing(study, save, cli, tmp_path):
    study()
    folder = tmp_path / "study"
    for number in (1, 2):
        save(folder / f"rater-{number}.html", f"R{number}", scores())
    first = cli("rate", "report", folder)
    assert first.out.startswith("zebra has the best readability, 4.00, which is 2.00 above quagga.")
    assert "but quagga cannot be told from it" in first.out
    assert cli("rate", "report", folder, "--format", "csv", "-o", folder / "all.csv").status == 0
    assert cli("rate", "report", folder, "--out", folder, "-o", folder / "mine.html").status == 0
    assert (folder / "mine.html").read_bytes() == (folder / "report.html").read_bytes()
    assert cli("rate", "report", folder) == first
    cli("rate", "report", folder, "-o", folder / "rater-1.html").assert_refused("answers need")
    (folder / "R1.csv").replace(folder / "means.csv")
    cli("rate", "report", folder, "--out", folder).assert_refused("one of the inputs")
