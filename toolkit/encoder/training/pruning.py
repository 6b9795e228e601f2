"""Making a BERT tagger quicker by removing inner units that the others can stand in for."""

from collections.abc import Sequence
from typing import Any

import torch

from sentprune.encoder.training.tagger import Tagger

_RIDGE = 1e-4
_ROUNDS = 8


def narrow(tagger: Tagger, width: int, texts: Sequence[str]) -> None:
    """Leave `width` inner units a layer, refitted to give what all of them gave on `texts`."""
    layers = tagger.encoder.encoder.layer
    seen: list[list[Any]] = [[] for _ in layers]
    hooks = [
        layer.intermediate.register_forward_hook(
            lambda _module, _inputs, output, outputs=outputs: outputs.append(output[0].cpu())
        )
        for layer, outputs in zip(layers, seen, strict=True)
    ]
    tagger.cpu().eval()
    with torch.no_grad():
        for text in texts:
            for window in tagger.splitter.windows(text):
                tagger(torch.from_numpy(window.ids)[None].long(), None)
        for hook, layer, outputs in zip(hooks, layers, seen, strict=True):
            hook.remove()
            _narrow_layer(layer, torch.cat(outputs), width)
    tagger.encoder.config.intermediate_size = width


def _narrow_layer(layer: Any, activations: Any, width: int) -> None:
    up, down = layer.intermediate.dense, layer.output.dense
    means, spread = activations.mean(0), torch.cov(activations.T).double()
    spread += _RIDGE * spread.diagonal().mean() * torch.eye(len(spread))
    targets = spread @ down.weight.T.double()
    units = torch.arange(len(spread))
    for count in torch.linspace(len(units), width, _ROUNDS + 1).round().long()[1:]:
        inverse = torch.linalg.inv(spread[units][:, units])
        # The squared error that losing each unit adds, once the rest are refitted.
        losses = (inverse @ targets[units]).square().sum(1) / inverse.diagonal()
        units = units[losses.topk(int(count)).indices]
    weight = torch.linalg.solve(spread[units][:, units], targets[units]).T.float().contiguous()
    down.bias += down.weight @ means - weight @ means[units]
    down.weight = torch.nn.Parameter(weight)
    up.weight, up.bias = torch.nn.Parameter(up.weight[units]), torch.nn.Parameter(up.bias[units])
