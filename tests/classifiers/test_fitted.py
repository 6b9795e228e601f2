import json
import warnings
import zipfile

import pandas as pd
import pytest
import sklearn.base

from sentprune.classifiers.fitted import FittedClassifier
from sentprune.classifiers.registry import make_classifier
from sentprune.datasets.columns import make_table
from sentprune.errors import SentpruneError

FRAME = pd.DataFrame({"colour": ["blue", "green", "red"] * 6, "ripe": [False, False, True] * 6})


def saved(spec, path):
    table = make_table(FRAME)
    estimator = make_classifier(spec).fit(table.values, table.labels)
    FittedClassifier.of(estimator, table, name=spec).save(path)
    return path


@pytest.mark.parametrize("spec", ["j48:confidence=0.1", "smo-linear"])
def test_a_saved_classifier_predicts_the_datas_own_labels(tmp_path, spec):
    model = FittedClassifier.load(saved(spec, tmp_path / "m.model"))
    new = pd.DataFrame({"id": [1, 2], "colour": ["red", "green"]})
    assert model.predict(new).tolist() == [True, False]
    assert model.predict_proba(new).tolist() == [[0, 1], [1, 0]]
    assert (model.name, model.target, model.class_names) == (spec, "ripe", ("False", "True"))
    assert "red" in str(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "Upgrade"), ({"attributes": []}, "damaged"), ({"classes": 3}, "damaged")],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, change, message):
    with zipfile.ZipFile(saved("lr", tmp_path / "m.model")) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    manifest["settings"] |= change
    with zipfile.ZipFile(tmp_path / "other.model", "w") as archive:
        for name, body in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, body)
    with pytest.raises(SentpruneError, match=message):
        FittedClassifier.load(tmp_path / "other.model")


@pytest.mark.parametrize(("minor", "warns"), [(0, False), (-1, True)])
def test_only_another_minor_version_of_scikit_learn_warns(tmp_path, monkeypatch, minor, warns):
    major, own = sklearn.__version__.split(".")[:2]
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", f"{major}.{int(own) + minor}.99")
        path = saved("ibk", tmp_path / "m.model")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        FittedClassifier.load(path)
    assert bool(caught) == warns
