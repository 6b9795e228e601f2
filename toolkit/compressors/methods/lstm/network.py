"""The network as torch trains it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from sentprune.compressors.methods.lstm import words
from sentprune.compressors.methods.neural.labels import label_pairs
from sentprune.datasets.pairs import Pair
from sentprune.encoder.training import fitting

WIDTH, LAYERS = 256, 3
_DROPOUT = 0.2
_LEARNING_RATE = 2e-3
_EPOCHS = 6
_STEPS_AN_EPOCH = 200


class Network(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = torch.nn.Embedding(vocabulary_size, WIDTH)
        torch.nn.init.normal_(self.embedding.weight, std=0.3)
        self.dropout = torch.nn.Dropout(_DROPOUT)
        self.lstm = torch.nn.LSTM(WIDTH + 3, WIDTH, LAYERS, batch_first=True, dropout=_DROPOUT)
        for layer in range(LAYERS):
            # An open forget gate carries the first reading into the second from the start.
            getattr(self.lstm, f"bias_hh_l{layer}").data[WIDTH : 2 * WIDTH] = 1.0
        self.head = torch.nn.Linear(WIDTH, 1)

    def forward(self, ids: Any, mask: Any, targets: Any) -> Any:
        """Each step sees the previous true label: none, dropped or kept."""
        previous = torch.nn.functional.pad(targets[:, :-1], (1, 0), value=fitting.UNLABELLED)
        labels = torch.nn.functional.one_hot(previous.long() + 1, 3)
        states, _ = self.lstm(torch.cat([self.dropout(self.embedding(ids)), labels], dim=-1))
        return self.head(self.dropout(states)).squeeze(-1)


def train_network(
    pairs: Sequence[Pair], epochs: int | None, seed: int
) -> tuple[list[str], dict[str, NDArray[np.float32]]]:
    """The vocabulary and the weights."""
    single = [Pair(p.id, p.text, (reference,)) for p in pairs for reference in p.references]
    examples = [(example, *words.split_words(example.text)) for example in label_pairs(single)]
    vocabulary = words.common_words(
        {example.text: found for example, found, _ in examples}.values()
    )
    numbers = words.number_words(vocabulary)
    rows = [
        (
            words.reading_order(found, numbers),
            np.pad(example.keep[starts], (len(found) + 1, 0), constant_values=fitting.UNLABELLED),
        )
        for example, found, starts in examples
    ]
    torch.manual_seed(seed)
    network = Network(words.RESERVED + len(vocabulary))
    batch_size = min(max(len(rows) // _STEPS_AN_EPOCH, 16), 128)
    fitting.fit(
        network, rows, fitting.Schedule(epochs or _EPOCHS, batch_size, _LEARNING_RATE, seed)
    )
    return vocabulary, {name: value.cpu().numpy() for name, value in network.state_dict().items()}
