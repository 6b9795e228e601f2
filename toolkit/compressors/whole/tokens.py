"""Counting a language model's tokens."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from sentprune.errors import SentpruneError
from sentprune.storage.hub import loading_from_hub

_FILE = "tokenizer.json"


@dataclass(frozen=True)
class TokenCounter:
    """Counts as the model would, with any special tokens that its tokeniser adds."""

    tokenizer: str | Path
    """A model's name on huggingface.co, its folder, or its tokenizer.json."""

    def __post_init__(self) -> None:
        if not isinstance(self.tokenizer, str | os.PathLike):
            raise SentpruneError(
                f"The tokenizer is a {type(self.tokenizer).__name__}. Give its name or its file, "
                "or count with it through length=."
            )
        _load(self.tokenizer)

    def __call__(self, text: str) -> int:
        return len(_load(self.tokenizer).encode(text))


@functools.cache
def _load(name: str | Path) -> Tokenizer:
    path = Path(name)
    with loading_from_hub(name, _FILE, "tokenizer"):
        if path.exists():
            tokenizer = Tokenizer.from_file(str(path / _FILE if path.is_dir() else path))
        else:
            tokenizer = Tokenizer.from_pretrained(str(name))
    # A saved tokeniser may cut or pad every text to its model's length.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
