"""The training loop of every network: batches by length, on a GPU if any, with checkpoints."""

import hashlib
import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray

from sentprune.errors import warn
from sentprune.progress import track
from sentprune.storage.cache import cache_dir
from sentprune.storage.files import replace_bytes

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
CHECKPOINT_SECONDS = 120.0
UNLABELLED = -1.0
_WARM_UP = 0.06
_MAX_GRADIENT = 30.0
_BATCHES_SORTED_TOGETHER = 100

Row = tuple[NDArray[Any], ...]
"""Input ids, then the targets that the loss reads."""
Loss = Callable[[Any, list[Row]], Any]
"""From a network and a batch to the sum of its rows' losses."""


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int = 1
    head_speed: float = 1.0
    """How many times faster the layer called `head` learns."""
    decays: bool = True
    """Whether the rate falls to zero. It does not when more training will follow."""


def keep_loss(network: Any, batch: list[Row]) -> Any:
    """For rows of ids and, for each id, the probability of keeping it or `UNLABELLED`."""
    ids = pad([row[0] for row in batch], -1).long()
    targets = pad([row[1] for row in batch], UNLABELLED)
    logits = network(ids.clamp(min=0), ids >= 0, targets).float()
    losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return (losses * (targets != UNLABELLED)).sum()


def fit(network: Any, rows: Sequence[Row], schedule: Schedule, loss: Loss = keep_loss) -> None:
    """Train `network` in place.

    The same call after an interruption goes on from its last checkpoint, to the same result.
    """
    checkpoint = cache_dir("checkpoints") / f"{_fingerprint(network, rows, schedule)}.safetensors"
    network.to(DEVICE).train()
    weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    head = [weight for name, weight in weights.items() if name.startswith("head.")]
    body = [weight for name, weight in weights.items() if not name.startswith("head.")]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": head}], fused=True)
    steps = schedule.epochs * math.ceil(len(rows) / schedule.batch_size)
    done = _restore(checkpoint, network, optimiser)
    if done:
        warn(f"Resuming an interrupted training at step {done} of {steps}.")
    saved = time.monotonic()
    remaining = itertools.islice(enumerate(_batches(rows, schedule), 1), done, None)
    for step, batch in track(remaining, "Training", "steps", steps - done):
        torch.manual_seed(schedule.seed << 32 | step)
        decay = (steps - step + 1) / ((1 - _WARM_UP) * steps) if schedule.decays else 1
        rate = schedule.learning_rate * min(step / (_WARM_UP * steps), decay, 1)
        for group, speed in zip(optimiser.param_groups, (1, schedule.head_speed), strict=True):
            group["lr"] = rate * speed
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            total = loss(network, batch)
        # Over the rows, not the pieces: a batch of short sentences must not weigh more a piece.
        (total / schedule.batch_size).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), _MAX_GRADIENT)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            _save(checkpoint, network, optimiser, step)
            saved = time.monotonic()
    checkpoint.unlink(missing_ok=True)
    network.eval()


def pad(rows: Sequence[NDArray[Any]], filler: float) -> Any:
    table = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), filler, rows[0].dtype)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table).to(DEVICE, non_blocking=True)


def _batches(rows: Sequence[Row], schedule: Schedule) -> Iterator[list[Row]]:
    random = np.random.default_rng(schedule.seed)
    size = schedule.batch_size
    lengths = np.array([len(row[0]) for row in rows])
    for _ in range(schedule.epochs):
        order = random.permutation(len(rows))
        pools = np.arange(len(rows)) // (size * _BATCHES_SORTED_TOGETHER)
        order = order[np.lexsort((lengths[order], pools))]
        for start in random.permutation(range(0, len(rows), size)):
            yield [rows[index] for index in order[start : start + size]]


def _fingerprint(network: Any, rows: Sequence[Row], schedule: Schedule) -> str:
    digest = hashlib.sha256(repr(schedule).encode())
    for weight in network.state_dict().values():
        digest.update(weight.cpu().contiguous().numpy())
    for array in itertools.chain.from_iterable(rows):
        digest.update(array.tobytes())
    return digest.hexdigest()[:24]


def _save(path: Path, network: Any, optimiser: Any, step: int) -> None:
    tensors = {f"network/{name}": weight for name, weight in network.state_dict().items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": moment for name, moment in moments.items()}
    tensors["run/step"] = torch.tensor(step)
    with replace_bytes(path) as file:
        file.write(safetensors.torch.save({k: v.cpu().contiguous() for k, v in tensors.items()}))


def _restore(path: Path, network: Any, optimiser: Any) -> int:
    """Load a checkpoint, and say how many steps it had done: none if it is missing or damaged."""
    try:
        tensors = safetensors.torch.load(path.read_bytes())
    except (OSError, safetensors.SafetensorError):
        return 0
    groups: dict[str, dict[str, Any]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    network.load_state_dict(groups.pop("network"))
    step = int(groups.pop("run")["step"])
    moments = {int(index): state for index, state in groups.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return step
