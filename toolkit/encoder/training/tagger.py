"""A pretrained encoder with outputs for each word piece, as torch trains it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from sentprune.encoder.pieces import Labelled, Splitter, Window, word_scores
from sentprune.encoder.training import fitting
from sentprune.errors import SentpruneError
from sentprune.progress import track

Scores = NDArray[np.float32]
_SCORED_TOGETHER = 24

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Tagger(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Any, splitter: Splitter, outputs: int = 1) -> None:
        super().__init__()
        self.encoder = encoder
        self.splitter = splitter
        self.head = torch.nn.Linear(encoder.config.hidden_size, outputs)
        # Outputs that are multiplied with each other would never learn from zero.
        seeded = torch.Generator().manual_seed(0)
        torch.nn.init.normal_(self.head.weight, std=0.02 * (outputs > 1), generator=seeded)
        torch.nn.init.zeros_(self.head.bias)

    @classmethod
    def pretrained(cls, name: str, outputs: int = 1) -> Self:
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
        return cls(encoder, Splitter(tokenizer.to_str()), outputs)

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
        return [word_scores(text, *each) for text, each in zip(texts, self.run(texts), strict=True)]

    def run(self, texts: Sequence[str]) -> list[tuple[list[Window], list[Scores]]]:
        """Each text's windows, and for each of them the outputs, a row a piece."""
        split = [self.splitter.windows(text) for text in texts]
        inputs = [window.ids for windows in split for window in windows]
        by_length = sorted(range(len(inputs)), key=lambda index: len(inputs[index]))
        outputs: dict[int, Scores] = {}
        self.to(fitting.DEVICE).eval()
        for start in track(range(0, len(by_length), _SCORED_TOGETHER), "Scoring", "batches"):
            batch = by_length[start : start + _SCORED_TOGETHER]
            ids = fitting.pad([inputs[index] for index in batch], -1).long()
            with torch.no_grad():
                rows = self(ids.clamp(min=0), ids >= 0).reshape(*ids.shape, -1).cpu().numpy()
            outputs |= {i: row[: len(inputs[i])] for i, row in zip(batch, rows, strict=True)}
        in_order = (outputs[index] for index in range(len(inputs)))
        return [(windows, [next(in_order) for _ in windows]) for windows in split]

    def keep_layers(self, count: int) -> None:
        """Drop all but the lowest layers of a BERT encoder."""
        self.encoder.encoder.layer = self.encoder.encoder.layer[:count]
        self.encoder.config.num_hidden_layers = count

    def freeze_layers(self, count: int) -> None:
        """Train neither the embeddings nor the lowest layers, which spares their backward pass."""
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:count].requires_grad_(False)

    def freeze_words(self) -> None:
        """Frozen, rare words stay comparable with the rest, and steps are cheaper."""
        self.encoder.embeddings.word_embeddings.requires_grad_(False)

    def set_dropout(self, probability: float) -> None:
        for module in self.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = probability
