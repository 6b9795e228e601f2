from dataclasses import replace

import numpy as np
import pytest

from sentprune.benchmarks.classifiers.tasks import Fit

PLUGIN = """
import os
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sentprune.classifiers import classifier

class Ridge(RidgeClassifier):
    pass

@classifier
def own_ridge():
    return Ridge()

@classifier
def extra_trees():
    return ExtraTreesClassifier(3)

@classifier
def constant(cardinalities):
    return DummyClassifier(strategy="constant", constant=0)

@classifier
def broken():
    return RidgeClassifier(alpha=-1)

@classifier
def nothing():
    return None

@classifier
def dies():
    os._exit(1)
"""
TALKATIVE = """
print("loading")

class Talks(DummyClassifier):
    def fit(self, X, y):
        print("fitting")
        return super().fit(X, y)

@classifier
def talks():
    return Talks()
"""
WORKING = ("--classifiers", "lr,own-ridge,extra-trees")


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    return tmp_path / "plugin.py"


@pytest.fixture
def options(mixed, save, plugin):
    return ("classifiers", save(mixed), "--plugin", plugin, "--folds", 3)


@pytest.fixture
def fits(monkeypatch):
    """The folds fitted in this process. The run is interrupted once there are `stop_at`."""

    class Fits(list):
        stop_at = None

    done, run = Fits(), Fit.run

    def counted(fit, design):
        if len(done) == done.stop_at:
            raise KeyboardInterrupt
        done.append(fit)
        return run(fit, design)

    monkeypatch.setattr(Fit, "run", counted)
    return done


def test_a_failure_is_reported_and_the_rest_go_on(cli, options):
    outcome = cli("bench", *options, "--classifiers", "broken,nothing,own-ridge", "--jobs", 1)
    assert outcome.status == 0
    assert "broken failed. InvalidParameterError" in outcome.err
    assert "'nothing' returned NoneType" in outcome.err
    assert "Best accuracy: own-ridge" in outcome.out
    cli("bench", *options, "--classifiers", "broken", "--jobs", 1).assert_refused("No classifier")


def test_an_interrupted_run_resumes(cli, bench, options, fits):
    fits.stop_at = 4
    assert cli("bench", *options, *WORKING, "--jobs", 1).status != 0
    fits.stop_at = None
    resumed = bench(*options, *WORKING)
    assert len(fits) == 9
    assert resumed == bench(*options, *WORKING, "--no-cache")
    assert len(fits) == 18


def test_a_stale_result_is_never_served(bench, options, plugin, mixed, save, fits):
    def accuracy(*more):
        return float(bench(*options, "--classifiers", "constant", *more)[0]["accuracy"])

    assert accuracy() == accuracy() == (mixed.labels == 0).mean()
    assert len(fits) == 3
    plugin.write_text(PLUGIN.replace("constant=0", "constant=2"))
    assert accuracy() == (mixed.labels == 2).mean()
    save(replace(mixed, labels=(mixed.labels + 1) % 3))
    assert accuracy() == (mixed.labels == 1).mean()
    accuracy("--seed", 2)
    accuracy("--balance", "undersample")
    assert len(fits) == 15


def test_a_damaged_cache_is_rebuilt(bench, options, fold_folder):
    first = bench(*options, *WORKING)
    (file,) = fold_folder.iterdir()
    file.write_bytes(b"damaged" * 999)
    assert bench(*options, *WORKING) == first


def test_flipped_bits_in_the_cache_change_no_result(bench, options, fold_folder, fits):
    options = (*options, "--classifiers", "zero-r,naive-bayes")
    first, random = bench(*options), np.random.default_rng(0)
    (file,) = fold_folder.iterdir()
    sound = np.frombuffer(file.read_bytes(), np.uint8)
    for _ in range(12):
        damaged = sound.copy()
        damaged[random.choice(np.flatnonzero(sound), 5)] ^= np.uint8(1 << random.integers(8))
        file.write_bytes(damaged.tobytes())
        assert bench(*options) == first
    assert len(fits) > 6


def test_what_a_plugin_prints_stays_out_of_the_results(cli, options, plugin):
    plugin.write_text(PLUGIN + TALKATIVE)
    outcome = cli("bench", *options, "--classifiers", "talks", "--format", "csv", "--jobs", 1)
    assert [line.split(",")[0] for line in outcome.out.splitlines()] == ["classifier", "talks"]
    assert "loading" in outcome.err
    assert "fitting" in outcome.err
    plugin.write_text("import sys\nsys.exit(0)")
    cli("bench", *options).assert_refused("plugin.py failed to load", "line 2 called sys.exit(0)")


def test_one_seed_gives_one_result_whatever_the_jobs(bench, options):
    assert bench(*options, *WORKING, "--no-cache", jobs=2) == bench(*options, *WORKING)


def test_a_process_that_dies_fails_only_its_classifier(bench, options):
    rows = bench(*options, "--classifiers", "zero-r,dies", jobs=2)
    assert [row["verdict"] for row in rows] == ["baseline", "failed"]


def test_a_dask_cluster_gives_the_same_result(bench, options, fits):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = bench(*options, *WORKING, "--no-cache", "--scheduler", cluster.scheduler_address)
    assert not fits
    assert remote == bench(*options, *WORKING)
