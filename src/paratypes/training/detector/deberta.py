"""DeBERTa's disentangled attention, restricted to the relative positions in the input.

The original layer scores every token against all 512 relative positions. A sentence pair uses
about a fifth of them, so this layer gives the same output faster, in training and after export.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


class CompactRelativeAttention(nn.Module):
    """A replacement for `DisentangledSelfAttention` that reuses its weights and their names."""

    def __init__(self, original: DisentangledSelfAttention) -> None:
        super().__init__()
        self.query_proj, self.key_proj = original.query_proj, original.key_proj
        self.value_proj = original.value_proj
        self.head_shape = (original.num_attention_heads, original.attention_head_size)
        self.zero_distance_index = original.pos_ebd_size

    def forward(
        self,
        hidden_states: Tensor,
        attention_mask: Tensor,
        *_: Any,
        relative_pos: Tensor,
        rel_embeddings: Tensor,
        **__: Any,
    ) -> tuple[Tensor, None]:
        query, key, value = (
            self._split_heads(projection(hidden_states))
            for projection in (self.query_proj, self.key_proj, self.value_proj)
        )
        # Embedding rows for the distances 1 - n ... n - 1, plus one padding row for `_skew_scores`.
        distances = torch.cat([relative_pos[0, 0].flip(0), relative_pos[0, 1:, 0]])
        rows = (distances + self.zero_distance_index).clamp(0, 2 * self.zero_distance_index - 1)
        ascending, descending = torch.cat([rows, rows[:1]]), torch.cat([rows.flip(0), rows[:1]])
        content_to_content = query @ key.mT
        position_keys = self._project_positions(self.key_proj, rel_embeddings, descending)
        scores = content_to_content + _skew_scores(query @ position_keys)
        position_queries = self._project_positions(self.query_proj, rel_embeddings, ascending)
        scores = scores + _skew_scores(key @ position_queries).mT
        scores = scores * (3 * self.head_shape[1]) ** -0.5
        scores = scores + (attention_mask[:, :, :1] == 0) * -1e4
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2), None

    def _split_heads(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, -1, self.head_shape).transpose(-3, -2)

    def _project_positions(self, projection: nn.Module, embeddings: Tensor, rows: Tensor) -> Tensor:
        if self.training:
            projected = projection(embeddings[rows])
        else:  # the projection of the whole table is a constant, which ONNX Runtime folds
            projected = projection(embeddings[None])[0, rows]
        return self._split_heads(projected).mT


def _skew_scores(scores: Tensor) -> Tensor:
    """Convert n x 2n scores by distance to n x n scores by position: out[i,j] = in[i,n-1-i+j]."""
    n = scores.shape[-2]
    return torch.unflatten(scores.flatten(-2)[..., n - 1 : -1], -1, (n, 2 * n - 1))[..., :n]


def install_compact_attention(encoder: nn.Module) -> None:
    """Replace each DeBERTa v2 or v3 attention layer of `encoder`. Other layers are unchanged."""
    for module in list(encoder.modules()):
        attention = getattr(module, "self", None)
        if (
            isinstance(attention, DisentangledSelfAttention)
            and attention.share_att_key
            and set(attention.pos_att_type) == {"c2p", "p2c"}
        ):
            module.self = CompactRelativeAttention(attention)
