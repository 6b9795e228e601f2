"""Which of a user's sentences a model learnt from, so that it is not scored on them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sentprune.benchmarks.compressors.data import is_pair_file
from sentprune.compressors.method import model_path
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.load import kind_of
from sentprune.datasets.pairs import Pair
from sentprune.storage.model_file import ModelFile

_MEMBER = "sentences.seen"
_HASH_BYTES = 8
_LEARNT_SPLITS = ("train", "dev")


def record_training_sentences(
    model: ModelFile, data: str, *, encoding: str | None = None
) -> ModelFile:
    """Add a hash of each sentence that `train` takes from the files in `data`.

    Unlike a file's name, the hashes still hold once it is renamed, sorted or added to.
    """
    parts = [data] if is_pair_file(data) else filter(is_pair_file, data.split("+"))
    files = (part for part in parts if kind_of(part, encoding=encoding) == "pairs")
    hashes = sorted({each for file in files for each in _training_hashes(file, encoding)})
    return replace(model, members=model.members | {_MEMBER: b"".join(hashes)}) if hashes else model


def learnt_from(
    model: str, data: str, pairs: Sequence[Pair], *, encoding: str | None = None
) -> set[str]:
    """The texts among `pairs`, which come from `data`, that the model was trained or tuned on."""
    file = ModelFile.read(model_path(model))
    record = file.members.get(_MEMBER, b"")
    hashes = {record[start : start + _HASH_BYTES] for start in range(0, len(record), _HASH_BYTES)}
    # Of a known corpus a model records only the name. Some models record no more of a file.
    is_named = Path(data).name in {Path(name).name for name in (file.data, *file.data.split("+"))}
    if is_named and not (hashes and is_pair_file(data)):
        hashes |= _training_hashes(data, encoding)
    return {pair.text for pair in pairs if _hash(pair.text) in hashes}


def _training_hashes(data: str, encoding: str | None) -> set[bytes]:
    splits = (load_pairs(data, split, encoding=encoding) for split in _LEARNT_SPLITS)
    return {_hash(pair.text) for pairs in splits for pair in pairs}


def _hash(text: str) -> bytes:
    return hashlib.blake2b("".join(text.split()).encode(), digest_size=_HASH_BYTES).digest()
