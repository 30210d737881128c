"""Low-rank adapters: the small tuned part of a frozen transformer."""

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import linear

from ...weights import Weights
from .hub import to_array

_PREFIX = "tuned."
_GAIN = 2.0


class Adapted(nn.Module):
    """A frozen linear layer plus the product of two thin matrices, which starts at zero."""

    def __init__(self, frozen: Any, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        bound, device = frozen.in_features**-0.5, frozen.weight.device
        down = torch.empty(rank, frozen.in_features, device=device).uniform_(-bound, bound)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank, device=device))

    def forward(self, inputs: Any) -> Any:
        narrow = linear(inputs, self.down.to(inputs.dtype))
        return self.frozen(inputs) + linear(narrow, (_GAIN * self.up).to(inputs.dtype))


def add_adapters(module: Any, rank: int) -> None:
    """Adapt every linear layer within a module."""
    for name, child in list(module.named_children()):
        if isinstance(child, nn.Linear):
            setattr(module, name, Adapted(child, rank))
        else:
            add_adapters(child, rank)


def tuned_weights(network: Any) -> Weights:
    return {name: to_array(values).astype(np.float16) for name, values in _tuned(network).items()}


def load_tuned(network: Any, weights: Weights) -> None:
    for name, values in _tuned(network).items():
        values.data.copy_(torch.tensor(weights[name]))


def _tuned(network: Any) -> dict[str, Any]:
    return {_PREFIX + name: p for name, p in network.named_parameters() if p.requires_grad}
