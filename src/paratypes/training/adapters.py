"""LoRA configuration shared by all model architectures."""

from typing import Any

import peft

ALPHA_PER_RANK = 2


def add_adapter(model: Any, rank: int, task_type: str | None = None) -> Any:
    """Freeze `model` and add a LoRA adapter of the given `rank` to each linear layer."""
    config = peft.LoraConfig(
        task_type=task_type, r=rank, lora_alpha=ALPHA_PER_RANK * rank, target_modules="all-linear"
    )
    return peft.get_peft_model(model, config)
