"""Label pairs with a natural language inference (NLI) model, in both directions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from paratypes.core.errors import ModelError
from paratypes.corpora.pairs import LabelledPair
from paratypes.runtime.pytorch import load_pretrained, select_device
from paratypes.training.detector.deberta import install_compact_attention
from paratypes.training.detector.weak_pairs import EQUIVALENT, Mismatch, WeakPair
from paratypes.training.loop import compute_fingerprint, use_mixed_precision
from paratypes.training.recipe import remove_default_revisions

MIN_ENTAILMENT = 0.6
MAX_CONTRADICTION = 0.1
MIN_LENGTH_RATIO = 0.8
"""With entailment in one direction, texts this close in length are still paraphrases."""
_BATCH_SIZES = {"cpu": 16, "cuda": 512}
_CLASS_NAMES = ("entailment", "contradiction")


def add_nli_labels(
    pairs: Sequence[LabelledPair], model_name: str, cache_directory: Path
) -> list[LabelledPair]:
    """Set `mismatch`, and the verdict if NLI determines it, on pairs without exact changes."""
    texts = [(pair.text1, pair.text2) for pair in pairs if pair.changes is None]
    if not texts:
        return list(pairs)
    fingerprint = compute_fingerprint([remove_default_revisions(model_name), texts])
    cache_path = cache_directory / f"nli-{fingerprint[:16]}.npy"
    if not cache_path.exists():
        cache_directory.mkdir(parents=True, exist_ok=True)
        np.save(cache_path.with_suffix(".partial.npy"), predict_nli(texts, model_name))
        cache_path.with_suffix(".partial.npy").replace(cache_path)
    scores = iter(np.load(cache_path).tolist())
    return [_label_pair(pair, *next(scores)) if pair.changes is None else pair for pair in pairs]


@torch.no_grad()
def predict_nli(texts: Sequence[tuple[str, str]], model_name: str) -> NDArray[np.float32]:
    """Probabilities by pair, direction (forward, backward) and class (`_CLASS_NAMES`)."""
    device = select_device()
    tokenizer = load_pretrained(AutoTokenizer, model_name)
    model = load_pretrained(AutoModelForSequenceClassification, model_name, dtype=torch.float32)
    class_ids = {name.lower(): index for index, name in model.config.id2label.items()}
    if not class_ids.keys() >= set(_CLASS_NAMES):
        raise ModelError(f"nli={model_name!r} has no classes named {' and '.join(_CLASS_NAMES)}")
    install_compact_attention(model)
    model.to(device).eval()
    inputs = [list(ordered) for pair in texts for ordered in (pair, pair[::-1])]
    order = sorted(range(len(inputs)), key=lambda index: sum(map(len, inputs[index])))
    probabilities = np.zeros((len(inputs), len(_CLASS_NAMES)), np.float32)
    for indices in batched(order, _BATCH_SIZES.get(device.type, 64), strict=False):
        batch = tokenizer([inputs[index] for index in indices], padding=True, return_tensors="pt")
        with use_mixed_precision(device):
            classes = model(**batch.to(device)).logits.float().softmax(-1).cpu().numpy()
        probabilities[list(indices)] = classes[:, [class_ids[name] for name in _CLASS_NAMES]]
    return probabilities.reshape(len(texts), 2, -1)


def _label_pair(pair: LabelledPair, forward: list[float], backward: list[float]) -> WeakPair:
    weak = pair if isinstance(pair, WeakPair) else WeakPair(**vars(pair), has_verdict=True)
    entailments, contradiction = (forward[0], backward[0]), max(forward[1], backward[1])
    is_consistent = contradiction < MAX_CONTRADICTION
    omits, adds = (1 - backward[0], 1 - forward[0]) if is_consistent else (None, None)
    if weak.has_verdict and not weak.paraphrase:
        return replace(weak, mismatch=Mismatch(alters=None if is_consistent else contradiction))
    if is_consistent and min(entailments) > MIN_ENTAILMENT:
        return replace(weak, paraphrase=True, has_verdict=True, mismatch=EQUIVALENT)
    if weak.has_verdict:
        return replace(weak, mismatch=Mismatch(omits, adds, 0, 0))
    shorter, longer = sorted((len(pair.text1), len(pair.text2)))
    is_close = max(entailments) > MIN_ENTAILMENT and shorter > MIN_LENGTH_RATIO * longer
    is_paraphrase = is_consistent and is_close
    return replace(
        weak,
        paraphrase=is_paraphrase,
        has_verdict=is_paraphrase or min(forward[1], backward[1]) > 1 - MAX_CONTRADICTION,
        mismatch=Mismatch(omits, adds, contradiction, 0),
    )
