"""Stance from a natural-language-inference cross-encoder, tuned through adapters."""

from collections.abc import Sequence
from threading import Lock
from typing import Any, Self

import numpy as np
import torch
from spacy.tokens import Doc

from ...arrays import Array
from ...weights import Weights, pack_strings, unpack_strings
from ..results import STANCES
from ..stance.pairs import Passages
from .adapters import add_adapters, load_tuned, tuned_weights
from .hub import HubModel, to_array

MAX_TOKENS = 128
_INFERENCE_LABELS = ("contradiction", "neutral", "entailment")  # in the order of STANCES
_SOFTENING = 0.25  # the base model is far surer of its own task than anyone can be of stance


class CrossEncoder:
    def __init__(self, base: str, layers: int, rank: int) -> None:
        self.hub = HubModel(base, MAX_TOKENS, classifier=True)
        self._settings = {"base": pack_strings([base]), "shape": np.array([layers, rank])}
        self._lock = Lock()  # see _near_positions_only
        network = self.hub.network
        blocks = network.base_model.encoder.layer
        add_adapters(blocks[-layers:], rank)
        network.classifier = _StanceHead(network.classifier, network.config.label2id)
        if network.config.model_type == "deberta-v2" and network.config.relative_attention:
            for block in blocks:
                block.attention.self.register_forward_pre_hook(
                    _near_positions_only, with_kwargs=True
                )

    @classmethod
    def from_weights(cls, weights: Weights) -> Self:
        encoder = cls(unpack_strings(weights["base"])[0], *weights["shape"].tolist())
        load_tuned(encoder.hub.network, weights)
        return encoder

    def to_weights(self) -> Weights:
        return self._settings | tuned_weights(self.hub.network)

    def logits(self, targets: Sequence[str], responses: Sequence[str]) -> Array:
        logits = np.zeros((len(targets), len(STANCES)), np.float32)
        with self._lock:
            for rows, _, output in self.hub.run(targets, responses):
                logits[rows] = to_array(output.logits)
        return logits


class TransformerModel:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._encoder = CrossEncoder.from_weights(weights)

    def logits(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Array:
        texts = passages.texts(doc)
        return self._encoder.logits(*([texts[row] for row in side] for side in (target, response)))


class _StanceHead(torch.nn.Module):
    """Starts as the base model's classifier, reading contradiction as disagreement and so on."""

    def __init__(self, classifier: Any, label_rows: dict[str, int]) -> None:
        super().__init__()
        rows = [label_rows[label] for label in _INFERENCE_LABELS]
        self.weight = torch.nn.Parameter(classifier.weight[rows].float() * _SOFTENING)
        self.bias = torch.nn.Parameter(classifier.bias[rows].float() * _SOFTENING)

    def forward(self, pooled: Any) -> Any:
        return torch.nn.functional.linear(pooled.float(), self.weight, self.bias)


def _near_positions_only(attention: Any, arguments: tuple, keywords: dict) -> tuple[tuple, dict]:
    """DeBERTa scores every token against 512 relative positions, of which a pair reaches few.

    Leaving the others out changes no result.
    """
    positions = keywords["rel_embeddings"]
    centre = len(positions) // 2
    reach = attention.pos_ebd_size = min(arguments[0].shape[1], centre)
    return arguments, keywords | {"rel_embeddings": positions[centre - reach : centre + reach]}
