import pytest

PLUGIN = """
import zlib
from sentprune.datasets.corpora import load_pairs
from sentprune.features import feature

REFERENCES = {pair.text: pair.references[0].lower().split() for pair in load_pairs("sample", "all")}

@feature(kind="boolean", group="cheats")
def leak(candidate):
    kept = {word.strip(".,") for word in REFERENCES[candidate.sentence.text]}
    return any(token.text.lower() in kept for token in candidate if not token.is_punct)

@feature(kind="numeric")
def coin(candidate):
    print("tossing")
    return zlib.crc32(repr((candidate.sentence.text, candidate.indices)).encode()) / 2**32
"""


@pytest.fixture
def on_sample(bench, tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    options = ("--features", "dependency,length", "--classifiers", "naive-bayes,j48", "--folds", 5)
    return lambda *more: bench(
        "features", "sample", "--plugin", tmp_path / "plugin.py", *options, *more
    )


def test_a_plugin_that_leaks_the_label_is_significant(on_sample):
    rows = on_sample()
    assert [row["verdict"] for row in rows] == ["better"] * 2
    assert all(0 < float(row["low"]) < float(row["difference"]) for row in rows)


def test_a_random_feature_is_not_and_a_group_can_be_named(on_sample):
    rows = on_sample("--added", "plugin")
    assert [row["verdict"] for row in rows] == ["no difference"] * 2
    assert all(float(row["low"]) <= 0 <= float(row["high"]) for row in rows)


def test_a_feature_that_exits_is_an_error(cli, on_sample, tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(PLUGIN.replace('print("tossing")', "raise SystemExit(0)"))
    cli("bench", "features", "sample", "--plugin", plugin).assert_refused("plugin.py")


def test_the_two_sides_are_the_runs_with_and_without_a_column(cli, bench, mixed, save):
    options = (save(mixed), "--classifiers", "j48", "--folds", 5)
    (row,) = bench("features", *options, "--added", "colour")
    assert row["with"] == bench("classifiers", *options)[0]["accuracy"]
    assert row["without"] == bench("classifiers", *options, "--ignore", "colour")[0]["accuracy"]
    text = cli("bench", "features", *options, "--added", "colour", "--jobs", 1).out
    assert text.startswith("Adding colour to mixed.arff raises the accuracy for j48.")


@pytest.mark.parametrize(
    ("options", "message"),
    [((), "--added"), (("--added", "color"), "'colour'"), (("--added", "class"), "is the class")],
)
def test_nothing_to_add_is_refused(cli, mixed, save, options, message):
    cli("bench", "features", save(mixed), *options).assert_refused(message)
