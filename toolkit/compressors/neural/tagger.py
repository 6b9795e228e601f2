"""A pretrained encoder with a keep-or-drop output for each word piece, as torch trains it."""

import itertools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import normalizers

from sentprune.compressors.neural import fitting
from sentprune.compressors.neural.labels import Labelled
from sentprune.compressors.neural.pieces import Splitter, Window, word_scores
from sentprune.errors import SentpruneError
from sentprune.progress import track

_SCORING_BATCH = 1024 if fitting.DEVICE.type == "cuda" else 32

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Tagger(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Any, splitter: Splitter) -> None:
        super().__init__()
        self.encoder = encoder
        self.splitter = splitter
        self.head = torch.nn.Linear(encoder.config.hidden_size, 1)
        torch.nn.init.zeros_(self.head.weight)
        torch.nn.init.zeros_(self.head.bias)

    @classmethod
    def pretrained(cls, name: str, *, lower_case: bool = False) -> Self:
        """From a model on huggingface.co or a folder like one."""
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            ).backend_tokenizer
            encoder = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            raise SentpruneError(
                f"Cannot load the encoder {name!r} ({type(error).__name__}). Name a neural model, "
                "or an encoder with safetensors weights on huggingface.co or in a folder."
            ) from error
        if lower_case and tokenizer.normalizer is None:
            tokenizer.normalizer = normalizers.Lowercase()
        encoder.pooler = None
        return cls(encoder, Splitter(tokenizer.to_str()))

    def forward(self, ids: Any, mask: Any, targets: Any = None) -> Any:
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return self.head(states).squeeze(-1)

    def fit(self, labelled: Sequence[Labelled], schedule: fitting.Schedule) -> None:
        frame = np.array([fitting.UNLABELLED], np.float32)
        rows = [
            (window.ids, np.concatenate([frame, example.keep[window.starts], frame]))
            for example in labelled
            for window in self.splitter.windows(example.text)
        ]
        fitting.fit(self, rows, schedule)

    def shrink(self, layers: int, width: int) -> None:
        """Keep a BERT encoder's lowest layers, and the strongest `width` inner units of each."""
        stack = self.encoder.encoder
        stack.layer = stack.layer[:layers]
        for layer in stack.layer:
            up, down = layer.intermediate.dense, layer.output.dense
            strongest = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(width).indices
            up.weight = torch.nn.Parameter(up.weight[strongest])
            up.bias = torch.nn.Parameter(up.bias[strongest])
            down.weight = torch.nn.Parameter(down.weight[:, strongest].contiguous())
        self.encoder.config.num_hidden_layers = layers
        self.encoder.config.intermediate_size = width


def score_together(taggers: Sequence[Tagger], texts: Sequence[str]) -> list[NDArray[np.float32]]:
    """The mean log-odds for each character, by taggers that share a tokeniser."""
    split = [taggers[0].splitter.windows(text) for text in texts]
    outputs = iter(_mean_outputs(taggers, list(itertools.chain.from_iterable(split))))
    return [
        word_scores(text, windows, list(itertools.islice(outputs, len(windows))))
        for text, windows in zip(texts, split, strict=True)
    ]


def _mean_outputs(taggers: Sequence[Tagger], windows: list[Window]) -> list[NDArray[np.float32]]:
    for tagger in taggers:
        tagger.to(fitting.DEVICE).eval()
    order = np.argsort([len(window.ids) for window in windows], kind="stable").tolist()
    outputs = {}
    for start in track(range(0, len(order), _SCORING_BATCH), "Scoring", "batches"):
        batch = order[start : start + _SCORING_BATCH]
        ids, mask = fitting.pad_ids([windows[index].ids for index in batch])
        with torch.no_grad(), fitting.mixed_precision():
            logits = torch.stack([tagger(ids, mask).float() for tagger in taggers]).mean(0)
        for index, row in zip(batch, logits.cpu().numpy(), strict=True):
            outputs[index] = row[: len(windows[index].ids)]
    return [outputs[index] for index in range(len(windows))]
