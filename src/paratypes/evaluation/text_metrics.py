"""BLEU, ROUGE and BERTScore from their standard libraries. Requires the `evaluate` extra."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import mean
from typing import Any

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from paratypes.core.errors import InputError, ModelError

type OutputReferencePairs = Sequence[tuple[str, str]]

_ROUGE_VARIANTS = ("rouge1", "rouge2", "rougeL")


class TextMetrics:
    """Scores outputs against references, in percent.

    Args:
        encoder: The Hub name or directory of the BERTScore encoder. `None` disables BERTScore.
    """

    def __init__(self, encoder: str | None = None) -> None:
        # Segments are space-joined words; `force` suppresses the warning about tokenized input.
        self._bleu = BLEU(force=True)
        self._rouge = RougeScorer(_ROUGE_VARIANTS)
        self._bertscore = _BertScore(encoder) if encoder else None

    def __call__(self, pairs: OutputReferencePairs) -> dict[str, float]:
        rouge_scores = [self._rouge.score(reference, output) for output, reference in pairs]
        metrics = {"bleu": self.compute_bleu(pairs)}
        for variant in _ROUGE_VARIANTS:
            metrics[variant] = 100 * mean(scores[variant].fmeasure for scores in rouge_scores)
        return metrics | ({"bertscore": self._bertscore(pairs)} if self._bertscore else {})

    def compute_bleu(self, pairs: OutputReferencePairs) -> float:
        outputs, references = zip(*pairs, strict=True)
        return float(self._bleu.corpus_score(outputs, [references]).score)

    def get_signatures(self) -> dict[str, str]:
        """Return the settings that reproduce each metric. Call it after computing BLEU."""
        signatures = {"bleu": str(self._bleu.get_signature())}
        return signatures | ({"bertscore": self._bertscore.signature} if self._bertscore else {})


@contextmanager
def translate_encoder_errors(name: str) -> Iterator[None]:
    """Convert errors from loading the encoder `name` to `ModelError`."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load {name} for BERTScore ({type(error).__name__})") from None


def validate_length(token_count: int, tokenizer: Any) -> None:
    """Reject a text that `bert_score` would silently truncate."""
    if token_count > (max_tokens := tokenizer.model_max_length):
        raise InputError(
            f"a text has {token_count:,} tokens; the BERTScore encoder's maximum is {max_tokens:,}"
        )


class _BertScore:
    def __init__(self, encoder: str) -> None:
        from bert_score import BERTScorer
        from bert_score.utils import model2layers
        from transformers import AutoConfig, AutoTokenizer

        with translate_encoder_errors(encoder):
            # Use the layer that `bert_score` recommends for this encoder, by default the last.
            layer = model2layers.get(encoder) or model2layers.get(encoder.rpartition("/")[2])
            layer = layer or AutoConfig.from_pretrained(encoder).num_hidden_layers
            self._scorer = BERTScorer(encoder, layer)
            self._tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.signature: str = self._scorer.hash

    def __call__(self, pairs: OutputReferencePairs) -> float:
        """Return the mean F1. Empty outputs, which `bert_score` cannot process, score 0."""
        nonempty_pairs = [(output, reference) for output, reference in pairs if output]
        if not nonempty_pairs:
            return 0.0
        outputs, references = map(list, zip(*nonempty_pairs, strict=True))
        token_ids = self._tokenizer(outputs + references, verbose=False)["input_ids"]
        validate_length(max(map(len, token_ids)), self._tokenizer)
        _, _, f1 = self._scorer.score(outputs, references)
        return 100 * float(f1.sum()) / len(pairs)
