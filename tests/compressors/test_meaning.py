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
BUDGETS = [{"ratio": 0.3}, {"ratio": 0.5}, {"ratio": 0.7}, {"runs": 4}]


@pytest.fixture(scope="module", params=shipped_models())
def compressor(request):
    return Pipeline.load(request.param)


def has(word, text):
    return re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)


@pytest.mark.parametrize("budget", BUDGETS, ids=str)
@pytest.mark.parametrize("forced", [False, True])
def test_meaning_is_kept(compressor, budget, forced):
    keep = [rf"\b{re.escape(case['if'])}\b" for case in CASES if forced and "if" in case]
    passages = [Passage(case["text"], one_sentence=True) for case in CASES]
    results = list(compressor.compress_passages(passages, Settings(keep=keep, **budget)))
    for case, result in zip(CASES, results, strict=True):
        if "whole" in case:
            start = case["text"].index(case["whole"])
            span = set(range(start, start + len(case["whole"])))
            assert span & set(result.origins) in (span, set()), result.text
        elif forced or has(case["if"], result.text):
            assert has(case["if"], result.text)
            assert has(case["then"], result.text), result.text
        if "ratio" in budget:
            assert len(result.text) < len(result.source) or result.warnings
    assert sum(result.text != result.source for result in results) > len(CASES) / 3
