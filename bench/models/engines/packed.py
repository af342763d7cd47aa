"""One forward pass over many sequences, laid end to end, each with its own KV cache.

The linear layers see one long row of tokens, so decoding shares the weights' trip through memory
with other sequences' prefill. Only attention runs per sequence: there is no padding to compute or copy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention

ATTENTION = "ctxbench_packed"


@dataclass(eq=False)
class Track:
    """A token sequence and the keys and values computed for it so far."""

    ids: list[int]
    capacity: int
    computed: int = 0
    layers: dict[int, tuple[torch.Tensor, torch.Tensor]] = field(default_factory=dict)

    def shared_with(self, ids: Sequence[int]) -> int:
        size = min(len(self.ids), len(ids))
        differences = np.flatnonzero(np.not_equal(self.ids[:size], ids[:size]))
        return int(differences[0]) if differences.size else size

    def borrow(self, donor: Track, size: int) -> None:
        for layer, (keys, values) in donor.layers.items():
            self.write(layer, keys[:, :, :size], values[:, :, :size])
        self.computed = size

    def write(self, layer: int, keys: torch.Tensor, values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Stores a layer's new keys and values, and returns all that it has."""
        if layer not in self.layers:
            self.layers[layer] = (self._reserve(keys), self._reserve(values))
        all_keys, all_values = self.layers[layer]
        end = self.computed + keys.shape[2]
        all_keys[:, :, self.computed : end] = keys
        all_values[:, :, self.computed : end] = values
        return all_keys[:, :, :end], all_values[:, :, :end]

    def _reserve(self, like: torch.Tensor) -> torch.Tensor:
        return like.new_empty(1, like.shape[1], self.capacity, like.shape[3])


def forward(model: Any, work: Sequence[tuple[Track, int]]) -> torch.Tensor:
    """Advances each track by its number of tokens, and returns each one's logits for the next token."""
    ids = [token for track, size in work for token in track.ids[track.computed : track.computed + size]]
    positions = [p for track, size in work for p in range(track.computed, track.computed + size)]
    last = np.cumsum([size for _, size in work]) - 1
    logits: torch.Tensor = model(
        input_ids=torch.tensor([ids], device=model.device),
        position_ids=torch.tensor([positions], device=model.device),
        logits_to_keep=torch.tensor(last, device=model.device),
        use_cache=False,
        packed_work=work,
    ).logits[0]
    for track, size in work:
        track.computed += size
    return logits


def attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packed_work: Sequence[tuple[Track, int]],
    scaling: float | None = None,
    sliding_window: int | None = None,
    **unused: Any,
) -> tuple[torch.Tensor, None]:
    """An attention function for transformers' AttentionInterface."""
    sizes = [size for _, size in packed_work]
    outputs = []
    for (track, size), queries, new_keys, new_values in zip(
        packed_work, *(torch.split(states, sizes, 2) for states in (query, key, value)), strict=True
    ):
        keys, values = track.write(module.layer_idx, new_keys, new_values)
        if sliding_window:
            keys, values = (keys[:, :, -(sliding_window + size - 1) :], values[:, :, -(sliding_window + size - 1) :])
        if size == 1:
            # The query heads that share a key head go through as one short sequence: one read of the cache.
            grouped = queries.reshape(1, keys.shape[1], -1, queries.shape[3])
            output = scaled_dot_product_attention(grouped, keys, values, scale=scaling)
            outputs.append(output.reshape(1, queries.shape[1], 1, -1))
        else:
            earlier = keys.shape[2] - size
            mask = torch.ones(size, keys.shape[2], dtype=torch.bool, device=keys.device).tril(earlier)
            if sliding_window:
                mask = mask.triu(earlier - sliding_window + 1)
            outputs.append(scaled_dot_product_attention(queries, keys, values, mask, scale=scaling, enable_gqa=True))
    return torch.cat(outputs, 2).transpose(1, 2), None
