"""Stance from a natural-language-inference cross-encoder, tuned through adapters."""

from collections.abc import Sequence
from threading import Lock
from typing import Any, Self

import numpy as np
from spacy.tokens import Doc

from ...arrays import Array
from ...weights import Weights, pack_strings, unpack_strings
from ..results import STANCES
from ..stance.linear import LinearModel
from ..stance.pairs import Passages
from .adapters import add_adapters, load_tuned, tuned_weights
from .heads import InferenceHead, PooledClassifier
from .hub import HubModel, to_array

MAX_TOKENS = 128


class CrossEncoder:
    def __init__(self, base: str, layers: int, rank: int, pooled: bool = False) -> None:
        self.hub = HubModel(base, MAX_TOKENS, classifier=True)
        self._settings = {"base": pack_strings([base]), "shape": np.array([layers, rank, pooled])}
        self._lock = Lock()  # see _near_positions_only
        network = self.hub.network
        blocks = network.base_model.encoder.layer
        if pooled:
            del blocks[-1]
            self.hub.network = PooledClassifier(network.base_model, self.hub.tokenizer.sep_token_id)
            self.hub.objects.transformer = self.hub.network
        else:
            network.classifier = InferenceHead(network.classifier, network.config.label2id)
        add_adapters(blocks[-layers:], rank)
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
    """The cross-encoder's evidence plus the default model's: the two err in different places."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._encoder = CrossEncoder.from_weights(weights)
        self._linear = LinearModel(weights)

    def logits(self, doc: Doc, passages: Passages, response: Array, target: Array) -> Array:
        texts = passages.texts(doc)
        read = self._encoder.logits(*([texts[row] for row in side] for side in (target, response)))
        linear = self._linear.logits(doc, passages, response, target)
        return read + self.weights["linear_share"] * linear


def _near_positions_only(attention: Any, arguments: tuple, keywords: dict) -> tuple[tuple, dict]:
    """DeBERTa scores every token against 512 relative positions, of which a pair reaches few.

    Leaving the others out changes no result.
    """
    positions = keywords["rel_embeddings"]
    centre = len(positions) // 2
    reach = attention.pos_ebd_size = min(arguments[0].shape[1], centre)
    return arguments, keywords | {"rel_embeddings": positions[centre - reach : centre + reach]}
