"""Training the cost encoder, which needs the `train` extra."""

from dataclasses import replace

import pytest

from sentprune.compressors.method import load_method
from sentprune.encoder.costs import CostEncoder
from sentprune.storage.model_file import ModelFile

pytestmark = pytest.mark.torch
PLACES = ["mill", "bank", "school", "harbour", "station", "market", "museum", "library"]


def test_own_marks_teach_a_model_what_must_stay(cli, tmp_path):
    marks, model = tmp_path / "marks.txt", tmp_path / "own.model"
    forms = ["The {{! old}} {} {} {{2 at last}}.", "{{2 However,}} the {{! old}} {} {}."]
    verbs = ("closed", "opened", "burned")
    marks.write_text("\n".join(f.format(p, v) for f in forms for p in PLACES for v in verbs))
    outcome = cli("train-costs", marks, "--model", "headline", "-o", model)
    assert outcome.status == 0, outcome.err
    assert load_method(model).cost_encoder.has_learnt("The old mill closed at last.")

    command = ("compress", "--max-words", 3, "--text", "However, the old factory closed.")
    assert cli(*command, "--model", "headline").out == "The factory closed.\n"
    assert cli(*command, "--model", model).out == "The old factory closed.\n"


def test_the_recipe_builds_an_encoder_and_resumes(cli, tiny_encoder, tmp_path, monkeypatch, sample):
    from sentprune.datasets import corpora
    from sentprune.encoder.training import cost_recipe

    own = cost_recipe.own_marks()[:8]
    quick = [replace(each, batch_size=8) for each in cost_recipe.STUDENT_SCHEDULES]
    sizes = {"TEACHER_FROZEN_LAYERS": 1, "STUDENT_LAYERS": 1, "STUDENT_SCHEDULES": quick}
    for name, value in (
        sizes | {"TEACHER": tiny_encoder, "own_marks": lambda: own, "corrections": lambda: own[:2]}
    ).items():
        monkeypatch.setattr(cost_recipe, name, value)
    monkeypatch.setattr(cost_recipe, "narrow", lambda *_: None)
    monkeypatch.setattr(corpora, "load_pairs", lambda *_: sample[:4])
    marks, prose = tmp_path / "marks.txt", tmp_path / "prose.txt"
    marks.write_text("\n".join(f"The {{2 old}} {place} closed." for place in PLACES))
    prose.write_text("The council met on Monday.\n...\n")
    build = ("rebuild-costs", marks, "--prose", prose, "-o", tmp_path)
    assert cli(*build).status == 0
    path = tmp_path / "costs.model"
    encoder = CostEncoder.from_members(ModelFile.read(path).members)
    assert any(encoder.has_learnt(f"The old {place} closed.") for place in PLACES)
    assert not encoder.has_learnt("The council met on Monday.")

    built = path.read_bytes()
    for stale in (path, tmp_path / "corrected.safetensors", tmp_path / "lessons-0.npy"):
        stale.unlink()
    assert cli(*build).status == 0
    assert path.read_bytes() == built
