"""Compare the generator and its verifier with APTY's ChatGPT rewrites and human verdicts.

python benchmarks/apty.py verifier APTY
python benchmarks/apty.py requests APTY REQUESTS
paratypes generate --input REQUESTS --json > PREDICTIONS
python benchmarks/apty.py pool APTY PREDICTIONS POOL KEY
python benchmarks/apty.py score VERDICTS KEY

APTY is apty_base.csv from github.com/worta/apty. judging.py describes the pool and the verdicts.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import judging
from apty_dataset import AptyExample, read_apty
from reporting import format_rate, print_table, run_cli

from paratypes import Detector
from paratypes.core.concurrency import map_in_order
from paratypes.core.requests import TypeRequest
from paratypes.generation.options import DEFAULT_MIN_SCORE
from paratypes.generation.proposer import Proposal, passes_guards
from paratypes.generation.verifier import Verifier
from paratypes.io import Row, write_rows

AGREEMENT_METRICS = ("precision", "recall", "accuracy")


def write_requests(apty_path: Path, output_path: Path) -> None:
    """Write APTY's requests as rows for `generate --input`."""
    write_rows(output_path, _read_request_rows(apty_path))


def _read_request_rows(apty_path: Path) -> list[Row]:
    requests = dict.fromkeys(
        (example.text, example.paraphrase_type) for example in read_apty(apty_path)
    )
    return [{"text": text, "types": [{"type": slug}]} for text, slug in requests]


def evaluate_verifier(apty_path: Path) -> None:
    """Filter ChatGPT's rewrites as for `--llm`, and compare the decisions with human verdicts."""
    examples = list(read_apty(apty_path))
    decisions = list(map_in_order(partial(_apply_filters, Verifier(Detector())), examples))
    labels = [example.is_correct for example in examples]
    rows = [
        (name, *_format_agreement([decision[name] for decision in decisions], labels))
        for name in decisions[0]
    ]
    print_table(("filter, against human verdicts", *AGREEMENT_METRICS), rows)


def _apply_filters(verifier: Verifier, example: AptyExample) -> dict[str, bool]:
    """Return whether each filter accepts the example's rewrite."""
    text, rewrite, request = example.text, example.rewrite, TypeRequest(example.paraphrase_type)
    guards_accept = passes_guards(text, request, rewrite)
    score, _ = verifier.verify_proposal(text, request, Proposal(rewrite))
    return {
        "accept all": True,
        "guards only": guards_accept,
        "verifier only": score >= DEFAULT_MIN_SCORE,
        "guards and verifier": guards_accept and score >= DEFAULT_MIN_SCORE,
    }


def _format_agreement(predictions: Sequence[bool], labels: Sequence[bool]) -> tuple[str, str, str]:
    """Format the `AGREEMENT_METRICS` of `predictions` against `labels`."""
    pairs = list(zip(predictions, labels, strict=True))
    return (
        format_rate(label for prediction, label in pairs if prediction),
        format_rate(prediction for prediction, label in pairs if label),
        format_rate(prediction == label for prediction, label in pairs),
    )


def create_pool(apty_path: Path, predictions_path: Path, pool_path: Path, key_path: Path) -> None:
    """Write the generator's top candidates and ChatGPT's rewrites as one pool, with its key."""
    chatgpt_entries = [
        replace(
            judging.build_entry(
                f"ChatGPT, prompt {example.prompt_id}",
                example.text,
                [TypeRequest(example.paraphrase_type)],
                example.rewrite,
            ),
            human_verdict=example.is_correct,
        )
        for example in read_apty(apty_path)
    ]
    entries = judging.read_prediction_entries(_read_request_rows(apty_path), predictions_path)
    judging.write_pool(entries + chatgpt_entries, pool_path, key_path)


def score_verdicts(verdicts_path: Path, key_path: Path) -> None:
    """Print each system's accuracy, and the judge's agreement with APTY's annotators."""
    entries = judging.read_judged_entries(verdicts_path, key_path)
    paratypes_entries = [entry for entry in entries if entry.system == judging.SYSTEM_NAME]
    chatgpt_entries = [entry for entry in entries if entry.system != judging.SYSTEM_NAME]
    by_prompt = {"ChatGPT, all prompts": chatgpt_entries}
    by_prompt |= judging.group_entries(chatgpt_entries, lambda entry: entry.system)
    by_type = judging.group_entries(paratypes_entries, lambda entry: entry.type_label)
    judging.print_scores("system", {judging.SYSTEM_NAME: paratypes_entries} | by_prompt)
    judging.print_scores(f"{judging.SYSTEM_NAME}, by type", by_type)
    rows = []
    for name, group in by_prompt.items():
        labels = [bool(entry.human_verdict) for entry in group]
        predictions = [entry.is_correct for entry in group]
        rows.append((name, format_rate(labels), *_format_agreement(predictions, labels)))
    print_table(("judge, against human verdicts", "human acceptance", *AGREEMENT_METRICS), rows)


if __name__ == "__main__":
    run_cli(
        __doc__,
        requests=write_requests,
        verifier=evaluate_verifier,
        pool=create_pool,
        score=score_verdicts,
    )
