"""LLMLingua-2 as a peer, run by its own library.

The library counts tokens with tiktoken, which downloads its vocabulary from another host than the
model's. The model's own tokeniser counts here in its place; that only weighs words against each
other when the rate is applied.
"""

import functools
import json
import sys
import time
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any
from unittest import mock

from sentprune.errors import import_extra
from sentprune.progress import track
from sentprune.storage.hub import loading_from_hub

MODEL = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"
COUNTER_NOTE = "LLMLingua-2 counts tokens with its model's tokeniser here, in place of tiktoken."
_MAX_PIECES = 512
_BATCH = 16


@functools.cache
def _compressor() -> Any:
    llmlingua = import_extra("llmlingua", "llmlingua")
    logging = import_extra("transformers", "llmlingua").logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with loading_from_hub(MODEL, "config.json", "model"), mock.patch("tiktoken.encoding_for_model"):
        peer = llmlingua.PromptCompressor(
            MODEL, "cpu", {"trust_remote_code": False}, use_llmlingua2=True
        )
    peer.oai_tokenizer = SimpleNamespace(encode=peer.tokenizer.tokenize)
    return peer


def llmlingua_outputs(texts: Sequence[str], ratio: float) -> list[str]:
    """Each text compressed by itself, keeping `ratio` of its tokens."""
    peer = _compressor()
    lengths = [len(peer.tokenizer.tokenize(text)) for text in texts]
    order = sorted((i for i, length in enumerate(lengths) if length), key=lengths.__getitem__)
    outputs = [""] * len(texts)
    for start in track(range(0, len(order), _BATCH), "LLMLingua-2", "batches"):
        batch = order[start : start + _BATCH]
        # The library pads every text to 512 pieces. Less padding gives the same result sooner.
        pieces = min(lengths[batch[-1]] + 3, _MAX_PIECES)
        results = _compress([texts[index] for index in batch], ratio, pieces, _BATCH)
        for index, result in zip(batch, results, strict=True):
            outputs[index] = result
    return outputs


def _compress(texts: list[str], ratio: float, pieces: int, batch_size: int) -> list[str]:
    peer = _compressor()
    peer.max_seq_len, peer.max_batch_size = pieces, batch_size
    return list(peer.compress_prompt_llmlingua2(texts, rate=ratio)["compressed_prompt_list"])


def llmlingua_seconds(texts: Sequence[str], ratio: float) -> dict[str, float]:
    """How long the loaded model takes over `texts`, in each way of using it that may be fastest."""
    document = [" ".join(texts)]
    ways: dict[str, Callable[[], object]] = {
        "one document": lambda: _compress(document, ratio, _MAX_PIECES, 50),
        "one document, a chunk at a time": lambda: _compress(document, ratio, _MAX_PIECES, 1),
        "sentences, padding trimmed": lambda: llmlingua_outputs(texts, ratio),
    }
    llmlingua_outputs(texts[:1], ratio)
    seconds = {}
    for way, work in ways.items():
        start = time.perf_counter()
        work()
        seconds[way] = time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    # `bench speed` runs the peer in a process of its own, to measure its memory.
    print(json.dumps(llmlingua_seconds(sys.stdin.buffer.read().decode().splitlines(), 0.7)))
