"""Token-level BERTScore. The bert-score library returns neither per-token scores nor spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from statistics import fmean, harmonic_mean

import numpy as np
import torch
from bert_score.utils import get_model
from numpy.typing import NDArray
from transformers import AutoTokenizer

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.evaluation.text_metrics import translate_encoder_errors, validate_length
from paratypes.runtime.pytorch import select_device

_PAIRS_PER_BATCH = 8


@dataclass(frozen=True)
class TokenSimilarity:
    """Similarities of the non-special tokens of two texts. Each tuple has one item per text."""

    texts: tuple[str, str]
    spans: tuple[list[Span], list[Span]]
    cosines: NDArray[np.float32]
    """The cosine similarities, with shape (tokens of text 1, tokens of text 2)."""
    max_cosines: tuple[list[float], list[float]]
    """Each token's highest similarity. As in BERTScore, the match may be a special token."""

    @property
    def f1(self) -> float:
        """The BERTScore F1."""
        return harmonic_mean([fmean(cosines) for cosines in self.max_cosines])


class TokenEncoder:
    """Contextual token embeddings from one layer of a pretrained encoder."""

    def __init__(self, model_name: str, layer: int) -> None:
        try:
            with translate_encoder_errors(model_name):
                self._tokenizer = AutoTokenizer.from_pretrained(model_name, add_prefix_space=True)
                self._model = get_model(model_name, layer).to(select_device())
        except AssertionError:
            raise InputError(f"encoder={model_name!r} has no layer {layer}") from None

    def compare_pairs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[TokenSimilarity]:
        """Yield the token similarities of each pair of texts."""
        for batch in batched(pairs, _PAIRS_PER_BATCH, strict=False):
            embeddings = self._embed_texts([text for pair in batch for text in pair])
            for texts in batch:
                (vectors1, spans1), (vectors2, spans2) = next(embeddings), next(embeddings)
                cosines = vectors1 @ vectors2.T
                indices1, indices2 = list(spans1), list(spans2)
                yield TokenSimilarity(
                    texts,
                    (list(spans1.values()), list(spans2.values())),
                    cosines[np.ix_(indices1, indices2)],
                    (
                        cosines.max(axis=1)[indices1].tolist(),
                        cosines.max(axis=0)[indices2].tolist(),
                    ),
                )

    def _embed_texts(
        self, texts: list[str]
    ) -> Iterator[tuple[NDArray[np.float32], dict[int, Span]]]:
        """Yield each text's unit token vectors, and the spans of non-special tokens by index."""
        batch = self._tokenizer(texts, padding=True, return_tensors="pt", verbose=False)
        token_ids = batch["input_ids"].to(self._model.device)
        attention_mask = batch["attention_mask"].to(self._model.device)
        validate_length(token_ids.shape[1], self._tokenizer)
        with torch.inference_mode():
            states = self._model(token_ids, attention_mask=attention_mask)[0]
            unit_vectors = torch.nn.functional.normalize(states, dim=-1).float().cpu().numpy()
        for text, vectors, encoding in zip(texts, unit_vectors, batch.encodings, strict=True):
            spans = {
                index: span
                for index, span in enumerate(encoding.offsets)
                if not encoding.special_tokens_mask[index]
            }
            if not spans:
                raise InputError(f"text {text!r} is empty after tokenization")
            yield vectors[: sum(encoding.attention_mask)], spans
