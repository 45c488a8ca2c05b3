"""Builders for the predictions that the evaluation tests score."""

import json

from paratypes import Change, Detection

TEXTS = "a b c d", "a x y z"


def build_change(paraphrase_type, start, end, **fields):
    """Build a change with the same span in both texts."""
    return Change(paraphrase_type, ((start, end),), ((start, end),), **fields)


def build_detection(score, *changes):
    return Detection(*TEXTS, score >= 0.5, score, changes)


def round_values(metrics):
    return {name: round(metric.value, 1) for name, metric in metrics.items()}


def write_jsonl(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
