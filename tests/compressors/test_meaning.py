"""The model-written cases of meaning.jsonl, for every shipped model."""

import json
import re
from pathlib import Path

import pytest

from sentprune.compressors.method import shipped_models
from sentprune.compressors.passage import Passage, Settings
from sentprune.compressors.pipeline import Pipeline

CASES = [
    json.loads(line) for line in Path(__file__).with_name("meaning.jsonl").open(encoding="utf-8")
]
CERTAIN, LIKELY = CASES[:25], CASES[25:]


def has(word, text):
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)


def holds(case, result):
    if "whole" in case:
        start = case["text"].index(case["whole"])
        span = set(range(start, start + len(case["whole"])))
        return span & set(result.origins) in (span, set())
    return not has(case["if"], result.text) or has(case["then"], result.text)


def failures(model, cases, budgets):
    """For each case and budget, as it is and with its first word pinned: the text if it fails."""
    pipeline, found = Pipeline.load(model), []
    pins = [has(case.get("if", "(none)"), case["text"]) for case in cases]
    passages = [
        Passage(case["text"], one_sentence=True, pinned=[pin.span()] if pin and forced else [])
        for forced in (False, True)
        for case, pin in zip(cases, pins, strict=True)
    ]
    for budget in budgets:
        results = list(pipeline.compress_passages(passages, Settings(**budget)))
        assert any(result.text != result.source for result in results)
        for case, result in zip(cases * 2, results, strict=True):
            assert "ratio" not in budget or len(result.text) < len(result.source) or result.warnings
            found.append(None if holds(case, result) else result.text)
    return found


@pytest.mark.parametrize("model", shipped_models())
def test_negations_conditions_and_amounts_always_hold(model):
    budgets = [{"ratio": 0.3}, {"ratio": 0.5}, {"ratio": 0.7}, {"runs": 4}]
    assert not {*failures(model, CERTAIN, budgets)} - {None}


@pytest.mark.parametrize("model", ["subtree", "gentle", "headline"])
@pytest.mark.parametrize("budget", [{}, {"ratio": 0.5}, {"ratio": 0.7}], ids=str)
def test_nine_in_ten_restrictions_hold(model, budget):
    found = failures(model, LIKELY, [budget])
    assert found.count(None) >= 0.9 * len(found), {*found}
