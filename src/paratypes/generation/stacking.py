"""Rewrite one passage by stacking steps that were verified one at a time.

A small network makes an error in most sentences that it rewrites freely. With separate steps, an
error costs only its own step.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from paratypes.core.requests import RewriteRequest, Strength
from paratypes.generation.composition import merge_edits
from paratypes.generation.frozen import map_frozen_spans
from paratypes.generation.goals import count_contractions, meets_goal
from paratypes.generation.hypothesis import (
    MIN_RELIABLE_SCORE,
    Hypothesis,
    SearchLog,
    is_similar,
    select_distinct,
)
from paratypes.generation.options import GenerationOptions
from paratypes.generation.rewrite_verifier import match_allowed_changes
from paratypes.generation.rewriting import passes_rewrite_guards
from paratypes.generation.steps import Step, StepSearch
from paratypes.text.distance import compute_word_distance


@dataclass(frozen=True)
class StackLimits:
    target_distance: float
    """The word distance at which stacking stops."""
    max_risk: float = 2.0
    """The highest risk of a step that the goal does not need."""
    min_score: float = 0.0
    max_distance: float = 1.0


_LIMITS: dict[Strength | None, StackLimits] = {
    None: StackLimits(0.1),
    "light": StackLimits(0.1, min_score=MIN_RELIABLE_SCORE, max_distance=0.3),
    "medium": StackLimits(0.3, min_score=MIN_RELIABLE_SCORE),
    "heavy": StackLimits(0.45, max_risk=10.0),
}
_REUSE_PENALTY = 2.0
"""The factor on a step's risk for each earlier stack that has it."""
_RISK_NOISE = 0.6
"""The standard deviation of the seeded noise on the logarithm of a step's risk."""


@dataclass(frozen=True)
class StackingSearch:
    step_search: StepSearch

    def find_rewrites(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> list[Hypothesis]:
        """Return up to `options.n` distinct rewrites, by descending score."""
        steps = list(self.step_search.find_steps(request, options, log))
        if not steps:
            return []
        limits = _fit_limits(_LIMITS[request.strength], request, steps, options.min_score)
        rng, use_counts = random.Random(options.seed), Counter[Step]()
        accepted: list[Hypothesis] = []
        seen_texts = {request.text}
        for attempt in range(4 * options.n):
            noise = _RISK_NOISE if attempt or options.seed else 0
            steps.sort(
                key=lambda step: (
                    step.risk * _REUSE_PENALTY ** use_counts[step] * rng.lognormvariate(0, noise)
                )
            )
            stack, text = stack_steps(request, steps, limits)
            use_counts.update(stack)
            if text in seen_texts or any(is_similar(text, other.text) for other in accepted):
                continue
            seen_texts.add(text)
            if hypothesis := self._verify_stack(request, stack, text):
                accepted.append(hypothesis)
                if len(accepted) == options.n:
                    break
                # A shorter stack would outscore the first, so `max_risk` no longer ends one.
                distance = compute_word_distance(request.text, accepted[0].text)
                limits = replace(
                    limits, target_distance=distance, max_risk=math.inf, min_score=options.min_score
                )
        if request.is_utterance and not (options.strength or options.goal):
            # Training data needs many correct variants more than it needs distant ones.
            accepted += (step.hypothesis for step in steps)
        return select_distinct(accepted, options.n)

    def _verify_stack(
        self, request: RewriteRequest, stack: Sequence[Step], text: str
    ) -> Hypothesis | None:
        if not meets_goal(request, text):
            return None
        if text == stack[0].hypothesis.text:
            return stack[0].hypothesis
        frozen_spans = map_frozen_spans(request.frozen_spans, request.text, text)
        if frozen_spans is None or not passes_rewrite_guards(request, text):
            return None
        prediction = self.step_search.verifier.detector.predict(request.text, text)
        changes = match_allowed_changes(request, prediction)
        score = math.prod(step.hypothesis.score for step in stack)
        return None if changes is None else Hypothesis(text, frozen_spans, (), score, changes)


def _fit_limits(
    limits: StackLimits, request: RewriteRequest, steps: Sequence[Step], min_score: float
) -> StackLimits:
    """Relax `limits` until they admit one of `steps`, but not below the caller's `min_score`."""
    if request.goal:  # it may need several steps
        return replace(limits, min_score=min_score, max_distance=1)
    distances = {step: compute_word_distance(request.text, step.hypothesis.text) for step in steps}
    max_distance = max(limits.max_distance, min(distances.values()))
    best_score = max(step.hypothesis.score for step in steps if distances[step] <= max_distance)
    min_score = max(min_score, min(limits.min_score, best_score))
    return replace(limits, min_score=min_score, max_distance=max_distance)


def stack_steps(
    request: RewriteRequest, steps: Sequence[Step], limits: StackLimits
) -> tuple[list[Step], str]:
    """Take compatible `steps` in order, and return them with the rewritten text."""
    stack: list[Step] = []
    text, contraction_count = request.text, count_contractions(request.text)
    is_complete = False
    for step in steps:
        stacked = [*stack, step]
        counts = [count_contractions(item.hypothesis.text) for item in stacked]
        if (
            (is_complete and step.risk > limits.max_risk)
            or min(counts) < contraction_count < max(counts)  # it would mix two registers
            or math.prod(item.hypothesis.score for item in stacked) < limits.min_score
        ):
            continue
        merged = merge_edits(request.text, [item.edit for item in stacked])
        if not merged:
            continue
        distance = compute_word_distance(request.text, merged)
        if distance <= limits.max_distance:
            stack, text, is_complete = stacked, merged, meets_goal(request, merged)
            if is_complete and distance >= limits.target_distance:
                break
    return stack, text
