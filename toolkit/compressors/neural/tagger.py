"""A pretrained encoder with a keep-or-drop output for each word piece, as torch trains it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
import transformers

from sentprune.compressors.neural import fitting
from sentprune.compressors.neural.labels import Labelled
from sentprune.compressors.neural.pieces import Splitter, word_scores
from sentprune.compressors.neural.threshold import Scores
from sentprune.errors import SentpruneError
from sentprune.progress import track

_SCORED_TOGETHER = 24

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
    def pretrained(cls, name: str) -> Self:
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

    def score(self, texts: Sequence[str]) -> list[Scores]:
        """For each character of each normalised text, the log-odds that its word stays."""
        split = [self.splitter.windows(text) for text in texts]
        by_length = sorted((w for windows in split for w in windows), key=lambda w: len(w.ids))
        outputs: dict[int, Scores] = {}
        self.to(fitting.DEVICE).eval()
        for start in track(range(0, len(by_length), _SCORED_TOGETHER), "Scoring", "batches"):
            batch = by_length[start : start + _SCORED_TOGETHER]
            ids = fitting.pad([window.ids for window in batch], -1).long()
            with torch.no_grad():
                rows = self(ids.clamp(min=0), ids >= 0).cpu().numpy()
            outputs |= {id(w): row[: len(w.ids)] for w, row in zip(batch, rows, strict=True)}
        return [
            word_scores(text, windows, [outputs[id(window)] for window in windows])
            for text, windows in zip(texts, split, strict=True)
        ]

    def keep_layers(self, count: int) -> None:
        """Drop all but the lowest layers of a BERT encoder."""
        self.encoder.encoder.layer = self.encoder.encoder.layer[:count]
        self.encoder.config.num_hidden_layers = count

    def freeze_layers(self, count: int) -> None:
        """Train neither the embeddings nor the lowest layers, which spares their backward pass."""
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:count].requires_grad_(False)

    def set_dropout(self, probability: float) -> None:
        for module in self.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = probability
