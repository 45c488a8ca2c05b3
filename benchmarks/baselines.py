"""Speed baselines: the architectures of Wahle, Gipp and Ruas (2023) in transformers, in fp32.

They use the public pretrained weights, since fine-tuning does not change the cost per token.
Each call runs one batch. `python benchmarks/baselines.py CLASS` loads a model and exits, so that
its start-up time can be measured.
"""

import os
import sys
from collections.abc import Sequence
from typing import Any

BATCH_SIZE = 8
BEAM_COUNT = 4
LABEL_COUNT = 26


def _load_pretrained(model_class: str, model_name: str, **config: int) -> tuple[Any, Any]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_grad_enabled(False)
    # The thread count of paratypes, which is not imported because that would add start-up time.
    torch.set_num_threads(os.process_cpu_count() or 1)
    model = getattr(transformers, model_class).from_pretrained(
        model_name, dtype="float32", **config
    )
    return transformers.AutoTokenizer.from_pretrained(model_name), model.eval()


class TokenClassifier:
    """The detection baseline: roberta-base with one label per token."""

    def __init__(self) -> None:
        self._tokenizer, self._model = _load_pretrained(
            "AutoModelForTokenClassification", "FacebookAI/roberta-base", num_labels=LABEL_COUNT
        )

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        texts1, texts2 = map(list, zip(*pairs, strict=True))
        inputs = self._tokenizer(texts1, texts2, padding=True, truncation=True, return_tensors="pt")
        return self._model(**inputs).logits.argmax(-1).tolist()


class SentenceGenerator:
    """The generation baseline: bart-base, whose copy of the input is as long as a paraphrase."""

    def __init__(self) -> None:
        self._tokenizer, self._model = _load_pretrained(
            "AutoModelForSeq2SeqLM", "facebook/bart-base"
        )

    def __call__(self, texts: Sequence[str]) -> list[str]:
        inputs = self._tokenizer(list(texts), padding=True, return_tensors="pt")
        output_ids = self._model.generate(
            **inputs,
            num_beams=BEAM_COUNT,
            early_stopping=True,
            no_repeat_ngram_size=0,
            forced_bos_token_id=self._tokenizer.bos_token_id,
            max_new_tokens=inputs["input_ids"].shape[1],  # at most the input length
        )
        return self._tokenizer.batch_decode(output_ids, skip_special_tokens=True)

    def count_tokens(self, texts: Sequence[str]) -> int:
        return sum(len(self._tokenizer.tokenize(text)) for text in texts)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    os._exit(0)  # exclude torch's slow shutdown from the start-up time
