"""The detector's network: a Hugging Face encoder with word-diff hints and output heads."""

import re

import torch
from torch import Tensor, nn
from transformers import AutoModel

from paratypes.core.typology import TYPES
from paratypes.detection.encoding import HINT_SIZES
from paratypes.runtime.pytorch import load_pretrained
from paratypes.training.detector.deberta import install_compact_attention
from paratypes.training.detector.loss import MASKED_LOGIT

LINK_SIZE = 64
_SIDE_COLUMN, _BLOCK_COLUMN = (list(HINT_SIZES).index(name) for name in ("side", "block"))


class DetectorNetwork(nn.Module):
    """Attribute names are checkpoint keys. `layer_count` keeps only the encoder's first layers."""

    def __init__(self, encoder: str, layer_count: int | None = None) -> None:
        super().__init__()
        options = {"num_hidden_layers": layer_count} if layer_count else {}
        self.encoder = load_pretrained(AutoModel, encoder, dtype=torch.float32, **options)
        install_compact_attention(self.encoder)
        # Frozen embeddings keep tokens that training never sees comparable with the others.
        embeddings = self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.hints = nn.ModuleList(
            nn.Embedding.from_pretrained(torch.zeros(size, embeddings.embedding_dim), freeze=False)
            for size in HINT_SIZES.values()
        )
        self.word_output_sizes = [len(TYPES), len(TYPES), 1, LINK_SIZE, LINK_SIZE]
        self.word_head = _create_head(width, sum(self.word_output_sizes))
        self.pair_head = _create_head(width, 1 + len(TYPES))
        self.check_head = _create_head(width, 2)
        self.link_hints = nn.Parameter(torch.ones(2))
        # These heads are zero-initialized residuals on `breaks`: format-1 checkpoints lack them.
        self.effect_heads = nn.ModuleDict(
            {"word": _create_head(width, 2), "pair": _create_head(width, 4)}
        )
        for name, parameter in self.effect_heads.named_parameters():
            if ".2." in name:
                nn.init.zeros_(parameter)

    def freeze_layers(self, layer_count: int) -> None:
        """Freeze the encoder's first layers and all inputs, but never its last layer."""
        if layer_count := min(layer_count, self.encoder.config.num_hidden_layers - 1):
            self.hints.requires_grad_(False)
            for name, parameter in self.encoder.named_parameters():
                layer = re.search(r"\blayers?\.(\d+)\.", name)
                parameter.requires_grad_(layer is not None and int(layer[1]) >= layer_count)

    def disable_dropout(self) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def forward(
        self, ids: Tensor, hints: Tensor, word_pieces: Tensor, token_mask: Tensor
    ) -> dict[str, Tensor]:
        """Return logits named as in `DetectorLogits`. Padding in `word_pieces` is -1."""
        inputs = self.encoder.get_input_embeddings()(ids)
        for column, table in enumerate(self.hints):
            inputs = inputs + table(hints[..., column])
        is_second_text = hints[..., _SIDE_COLUMN] == 2
        segments = {}
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
            segments["token_type_ids"] = is_second_text.long()
        states = self.encoder(inputs_embeds=inputs, attention_mask=token_mask, **segments)[0]

        positions = word_pieces.clamp(min=0)
        words = states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))
        labels, cover, breaks, source, target = self.word_head(words).split(
            self.word_output_sizes, -1
        )
        grammar_errors, implied = self.check_head(words).unbind(-1)
        links = source @ target.mT / LINK_SIZE**0.5
        for weight, feature in zip(self.link_hints, (ids, hints[..., _BLOCK_COLUMN]), strict=True):
            values = feature.gather(1, positions)
            links = links + weight * (values[:, :, None] == values[:, None, :])
        cover, breaks = cover - 3, breaks - 1  # both are rare
        effects = breaks.detach() + self.effect_heads["word"](words)

        # Pair logits add the maximum word logit, so that pair labels also train the words.
        padding = (word_pieces < 0)[..., None] * MASKED_LOGIT
        pair = self.pair_head(states[:, 0])
        max_break = (breaks + padding).amax((1, 2))
        unmatched, altered = (effects + padding).unbind(-1)
        in_second = is_second_text.long().gather(1, positions)
        max_effects = [
            (unmatched + in_second * MASKED_LOGIT).amax(1),
            (unmatched + (1 - in_second) * MASKED_LOGIT).amax(1),
            altered.amax(1),
            max_break.detach(),
        ]
        return {
            "verdict": pair[:, 0] - max_break / 2,
            "types": pair[:, 1:] + (cover + padding).amax(1),
            "labels": labels,
            "cover": cover,
            "breaks": breaks[..., 0],
            "flaws": grammar_errors - 3,
            "implied": implied,
            "links": (links + links.mT) / 2 - 2,
            "effects": effects,
            "mismatch": self.effect_heads["pair"](states[:, 0]) + torch.stack(max_effects, 1) / 2,
        }


def _create_head(width: int, output_size: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, output_size))
