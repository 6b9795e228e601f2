"""A pretrained encoder with a keep-or-drop output for each word piece, as torch trains it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
import transformers

from sentprune.compressors.neural import fitting
from sentprune.compressors.neural.labels import Labelled
from sentprune.compressors.neural.pieces import Splitter
from sentprune.errors import SentpruneError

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

    def keep_layers(self, count: int) -> None:
        """Drop all but the lowest layers of a BERT encoder."""
        self.encoder.encoder.layer = self.encoder.encoder.layer[:count]
        self.encoder.config.num_hidden_layers = count

    def set_dropout(self, probability: float) -> None:
        for module in self.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = probability
