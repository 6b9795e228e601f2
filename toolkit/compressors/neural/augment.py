"""New sentences in the style of a small corpus, for teachers to label."""

import random
from collections.abc import Sequence
from typing import Any

import torch
import transformers

from sentprune.compressors.neural import fitting
from sentprune.progress import track
from sentprune.syntax.normalise import normalise

_REWRITES = 4
_MASKED_SHARE = 0.2
_SPLICED_SHARE = 0.5
_CHOICES = 30
_BATCH = 256
_MAX_PIECES = 100


def variants(texts: Sequence[str], copies: int, language_model: str, seed: int) -> list[str]:
    """About `copies` variants a text: clauses swapped, then words redrawn a few times over."""
    draw = random.Random(seed)
    torch.manual_seed(seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(language_model)
    model = transformers.AutoModelForMaskedLM.from_pretrained(language_model).to(fitting.DEVICE)
    starts = [
        _splice(text, draw.choice(texts), draw) if draw.random() < _SPLICED_SHARE else text
        for text in texts
        for _ in range(max(1, copies // _REWRITES))
    ]
    starts.sort(key=len)
    special = torch.tensor(tokenizer.all_special_ids, device=fitting.DEVICE)
    found: list[str] = []
    for start in track(range(0, len(starts), _BATCH), "Writing variants", "batches"):
        batch = tokenizer(
            starts[start : start + _BATCH],
            padding=True,
            truncation=True,
            max_length=_MAX_PIECES,
            return_tensors="pt",
        ).to(fitting.DEVICE)
        for _ in range(_REWRITES):
            _redraw(model, batch, special, tokenizer.mask_token_id)
            found += tokenizer.batch_decode(batch["input_ids"].tolist(), skip_special_tokens=True)
    return [text for text in dict.fromkeys(normalise(text).text for text in found) if text]


def _splice(first: str, second: str, draw: random.Random) -> str:
    """The opening clauses of one sentence and the closing clauses of another."""
    opening, closing = first.split(", "), second.split(", ")
    if len(opening) == 1:
        return first
    cut = draw.randrange(1, len(closing)) if len(closing) > 1 else 0
    return ", ".join(opening[: draw.randrange(1, len(opening))] + closing[cut:])


def _redraw(model: Any, batch: Any, special: Any, mask_id: int) -> None:
    ids = batch["input_ids"]
    masked = (torch.rand(ids.shape, device=ids.device) < _MASKED_SHARE) & ~torch.isin(ids, special)
    ids[masked] = mask_id
    with torch.no_grad(), fitting.mixed_precision():
        logits = model(**batch).logits[masked].float()
    logits[:, special] = -torch.inf
    best = logits.topk(_CHOICES)
    ids[masked] = best.indices.gather(1, best.values.softmax(1).multinomial(1))[:, 0]
