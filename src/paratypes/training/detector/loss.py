"""The detector's training loss, against labels and against a teacher's outputs."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from paratypes.core.typology import IDENTITY_INDEX
from paratypes.training.detector.targets import UNKNOWN

type Tensors = dict[str, Tensor]
MASKED_LOGIT = -1e4


def compute_loss(logits: Tensors, targets: Tensors) -> Tensor:
    """The mean loss of a batch against `DetectorTargets`. `UNKNOWN` targets are masked."""
    allowed = logits["labels"].log_softmax(-1) + (targets["labels"] == 0) * MASKED_LOGIT
    return _sum_losses(logits, targets, -allowed.logsumexp(-1))


def compute_distillation_loss(logits: Tensors, teacher: Tensors, word_mask: Tensor) -> Tensor:
    """The same loss with the teacher's probabilities as targets. `word_mask` excludes padding."""
    labels = teacher["labels"].softmax(-1)
    changed = (1 - labels[..., IDENTITY_INDEX]) * word_mask
    is_changed = changed > 0.3
    masks = dict.fromkeys(("breaks", "flaws"), word_mask) | {
        "cover": word_mask[..., None],
        "effects": word_mask[..., None],
        "implied": is_changed,
        "links": (is_changed[:, :, None] & word_mask[:, None, :]),
    }
    targets = {
        name: values.sigmoid().where(masks[name], UNKNOWN) if name in masks else values.sigmoid()
        for name, values in teacher.items()
    }
    targets["weights"] = (0.25 + changed) * word_mask
    return _sum_losses(logits, targets, -(labels * logits["labels"].log_softmax(-1)).sum(-1))


def _sum_losses(logits: Tensors, targets: Tensors, label_losses: Tensor) -> Tensor:
    weights = targets["weights"].clamp(min=0)
    word_fractions = weights / weights.sum(1, keepdim=True).clamp(min=1)

    def compute_errors(name: str) -> Tensor:
        errors = binary_cross_entropy_with_logits(logits[name], targets[name], reduction="none")
        return errors * (targets[name] != UNKNOWN)

    def compute_mean_error(name: str) -> Tensor:
        known_count = (targets[name] != UNKNOWN).flatten(1).sum(1).clamp(min=1)
        return compute_errors(name).flatten(1).sum(1) / known_count

    return (
        1.5 * compute_errors("verdict")
        + 0.6 * compute_errors("mismatch").sum(1)
        + 0.15 * compute_errors("effects").sum((1, 2))
        + 2.0 * (label_losses * word_fractions).sum(1)
        + 0.2 * compute_errors("types").sum(1)
        + 0.4 * (compute_errors("cover").sum(-1) * word_fractions).sum(1)
        + 2.0 * compute_mean_error("breaks")
        + 3.0 * compute_mean_error("flaws")
        + 1.0 * compute_mean_error("implied")
        + 3.0 * compute_mean_error("links")
    ).mean()
