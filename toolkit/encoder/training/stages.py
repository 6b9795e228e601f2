"""The stages of a long recipe, each kept in a file so that it runs once."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
from numpy.typing import NDArray

from sentprune.encoder.training.tagger import Tagger
from sentprune.storage.files import replace_bytes


class Stages:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def weights(self, name: str, tagger: Tagger, train: Callable[[Tagger], None]) -> Tagger:
        """`tagger` after `train`, or with the weights that an earlier call left."""
        path = self.folder / f"{name}.safetensors"
        if path.exists():
            tagger.load_state_dict(safetensors.torch.load_file(path))
        else:
            train(tagger)
            with replace_bytes(path) as file:
                file.write(safetensors.torch.save(tagger.cpu().state_dict()))
        return tagger

    def array(self, name: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        path = self.folder / f"{name}.npy"
        if not path.exists():
            values = compute()
            with replace_bytes(path) as file:
                np.save(file, values)
        return np.asarray(np.load(path))
