"""How the shipped models are made. The passes over news are as long as CPU time allowed."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import safetensors.torch
import torch

from sentprune.compressors.neural.fitting import Schedule
from sentprune.compressors.neural.graph import to_graph
from sentprune.compressors.neural.labels import Labelled, label_pairs
from sentprune.compressors.neural.method import Neural
from sentprune.compressors.neural.tagger import Tagger
from sentprune.compressors.neural.threshold import LengthCost
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.pairs import Pair
from sentprune.storage.files import replace_bytes

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FIRST_PASS = slice(0, 42_000), Schedule(epochs=1, batch_size=32, learning_rate=2e-4, seed=1)
SECOND_PASS = slice(42_000, 122_000), Schedule(1, 32, 1.6e-4, seed=2, last_step=2093)
LONGEST_NEWS = 260
HEADLINE_RATIO = 0.395

GENTLE_LAYERS = 4
GENTLE_SCHEDULE = Schedule(epochs=2, batch_size=16, learning_rate=2e-4)
GENTLE_SEEDS = (1, 2, 3, 4)
SPEECH_DISCOUNT = 0.8
"""Scales the broadcast targets, so that one threshold shortens speech as much as writing."""
GENTLE_COST = LengthCost(sentence=0.8, word=0.5)
GENTLE_RATIO = 0.72
"""Dev documents come out about 0.02 longer than training documents that were held out."""


def build_shipped(news: Sequence[Pair], folder: Path) -> None:
    """Write `headline.model` and `gentle.model`. A stage found in `folder` is not run again."""
    tagger = Tagger.pretrained(ENCODER)
    tagger.encoder.embeddings.word_embeddings.requires_grad_(False)
    _pass_over_news(tagger, news, *FIRST_PASS, folder / "first-pass.safetensors")
    if not (path := folder / "gentle.model").exists():
        gentle = _export(_gentle(tagger), "written+broadcast", GENTLE_RATIO, GENTLE_COST)
        gentle.to_file().write(path)
    _pass_over_news(tagger, news, *SECOND_PASS, folder / "second-pass.safetensors")
    headline = _export(tagger, "google", HEADLINE_RATIO, LengthCost())
    headline.to_file().write(folder / "headline.model")


def _pass_over_news(
    tagger: Tagger, news: Sequence[Pair], part: slice, schedule: Schedule, stage: Path
) -> None:
    if stage.exists():
        tagger.load_state_dict(safetensors.torch.load_file(stage))
        return
    pairs = [pair for pair in news[part] if len(pair.text) < LONGEST_NEWS]
    tagger.set_dropout(0.0)  # pairs that are seen once cannot be memorised
    tagger.fit(label_pairs([*pairs, *load_pairs("google", "train")]), schedule)
    with replace_bytes(stage) as file:
        file.write(safetensors.torch.save(tagger.cpu().state_dict()))


def _gentle(start: Tagger) -> Tagger:
    """The mean of several runs' weights, since one run on so little data is noisy."""
    labelled = label_pairs(load_pairs("written", "train")) + [
        Labelled(example.text, example.keep * SPEECH_DISCOUNT)
        for example in label_pairs(load_pairs("broadcast", "train"))
    ]
    runs = []
    for seed in GENTLE_SEEDS:
        tagger = copy.deepcopy(start)
        tagger.keep_layers(GENTLE_LAYERS)
        tagger.set_dropout(0.1)
        tagger.fit(labelled, replace(GENTLE_SCHEDULE, seed=seed))
        runs.append(tagger.state_dict())
    tagger.load_state_dict(
        {name: torch.stack([run[name] for run in runs]).mean(0) for name in runs[0]}
    )
    return tagger


def _export(tagger: Tagger, data: str, ratio: float, cost: LengthCost) -> Neural:
    method = Neural(to_graph(tagger), tagger.splitter.definition)
    method.data, method.length_cost = data, cost
    method.calibrate(load_pairs(data, "dev"), ratio)
    return method
