"""The cross-encoder that scores how well a text answers a query."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sentprune.errors import SentpruneError, import_extra
from sentprune.storage.hub import loading_from_hub

Ranker = Callable[[str, Sequence[str]], Sequence[float]]
"""Given a query and texts, the log-odds that each text answers it."""

DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_BATCH = 8  # on a CPU, larger batches only add padding


@dataclass(frozen=True)
class CrossEncoderRanker:
    """It holds only the model's name, so that each process loads the model when it needs it."""

    model: str | Path = DEFAULT_RANKER

    def load(self) -> Any:
        return _cross_encoder(self.model)

    def __call__(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        scores = self.load().predict(
            [(query, text) for text in texts],
            batch_size=_BATCH,
            activation_fn=lambda logits: logits,
            show_progress_bar=False,
        )
        return [float(score) for score in scores]


@functools.cache
def _cross_encoder(model: str | Path) -> Any:
    library = import_extra("sentence_transformers", "query")
    import_extra("transformers", "query").logging.disable_progress_bar()
    with loading_from_hub(model, "config.json", "ranker"):
        encoder = library.CrossEncoder(str(model), device="cpu")
    if encoder.num_labels != 1:
        raise SentpruneError(
            f"{model} gives {encoder.num_labels} scores for a pair. Name a cross-encoder that "
            f"gives one, such as {DEFAULT_RANKER}."
        )
    return encoder
