"""Choose between typed edits, stacked steps and whole rewrites for one passage."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from paratypes.core.errors import ModelError
from paratypes.core.requests import RewriteRequest, Strength
from paratypes.core.typology import MEANING_ALTERING_TYPES
from paratypes.generation.hypothesis import (
    MIN_RELIABLE_SCORE,
    Hypothesis,
    SearchLog,
    select_distinct,
)
from paratypes.generation.options import GenerationOptions
from paratypes.generation.passages import Passage
from paratypes.generation.proposer import Proposer
from paratypes.generation.rewriting import RewriteSearch
from paratypes.generation.search import EditSearch
from paratypes.generation.stacking import StackingSearch
from paratypes.generation.task import GenerationTask
from paratypes.generation.verifier import Verifier

type _Search = Callable[[RewriteRequest, GenerationOptions, SearchLog], list[Hypothesis]]

DEFAULT_STRENGTH: Strength = "medium"


@dataclass(frozen=True)
class SearchStrategy:
    proposer: Proposer
    verifier: Verifier
    get_rewrite_search: Callable[[], RewriteSearch] | None = None
    """It may load a network. `None` for a model that is trained only on single edits."""
    stacking_search: StackingSearch | None = None
    prefers_one_pass: bool = False
    """A language model can apply several types at once; the network rarely can."""

    def rewrite_passage(
        self, task: GenerationTask, passage: Passage, log: SearchLog
    ) -> list[Hypothesis]:
        options, types = task.options, task.get_requests(passage)
        request = RewriteRequest(
            passage.text,
            tuple(types),
            options.strength,
            options.goal,
            passage.frozen_spans,
            bool(task.slots),
        )
        if not types:
            return self._rewrite_without_types(request, options, log)
        require_all = len(task.passages) == 1
        if request.is_free:
            hypotheses = self._find_whole_rewrites(request, options, log)
            located_types = tuple(item for item in types if item.span)
            if hypotheses or require_all or located_types == request.types:
                return hypotheses
            request = replace(request, types=located_types)  # another sentence has the others
            find_rewrites = (
                self._find_whole_rewrites if located_types else self._rewrite_without_types
            )
            return find_rewrites(request, options, log)
        return self._apply_types(request, options, log, require_all)

    def _apply_types(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog, require_all: bool
    ) -> list[Hypothesis]:
        """Apply several types one by one or in one pass, each as the other's fallback."""
        types = list(request.types)
        keeps_meaning = all(item.type not in MEANING_ALTERING_TYPES for item in types)
        allows_one_pass = len(types) > 1 and keeps_meaning and self.get_rewrite_search

        def apply_in_one_pass() -> list[Hypothesis]:
            return self._find_whole_rewrites(request, options, log) if allows_one_pass else []

        if self.prefers_one_pass and (hypotheses := apply_in_one_pass()):
            return hypotheses
        search = EditSearch(self.proposer, self.verifier, options.min_score, log)
        hypotheses = search.find_requested_rewrites(
            request.text, types, request.frozen_spans, options.n, require_all=require_all
        )
        is_complete = any(item.satisfied_requests.issuperset(types) for item in hypotheses)
        if is_complete or self.prefers_one_pass:
            return hypotheses
        return apply_in_one_pass() or hypotheses

    def _rewrite_without_types(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> list[Hypothesis]:
        """Run searches until one rewrite is reliable or, for an utterance, `options.n` are."""
        searches = self._select_searches(request)
        if not request.is_free:
            request = replace(request, strength=DEFAULT_STRENGTH)
        min_score = 0 if options.strength else MIN_RELIABLE_SCORE
        hypotheses: list[Hypothesis] = []
        for search in searches:
            hypotheses = select_distinct(hypotheses + search(request, options, log), options.n)
            reliable_count = sum(hypothesis.score >= min_score for hypothesis in hypotheses)
            if reliable_count >= (options.n if request.is_utterance else 1):
                break
        return hypotheses

    def _select_searches(self, request: RewriteRequest) -> list[_Search]:
        searches: list[_Search] = []
        if request.is_free or self.get_rewrite_search:
            searches.append(self._find_whole_rewrites)
        if self.stacking_search:
            # An utterance is short, so its whole rewrites are reliable, and they vary more.
            searches.insert(1 if request.is_utterance else 0, self.stacking_search.find_rewrites)
        elif not request.goal:
            searches.append(self._find_single_edits)
        return searches

    def _find_whole_rewrites(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> list[Hypothesis]:
        if self.get_rewrite_search is None:
            raise ModelError(
                "strength and goal need a generator that is trained with [[rewrites]]; "
                "this one proposes only single edits"
            )
        return self.get_rewrite_search().find_rewrites(request, options, log)

    def _find_single_edits(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> list[Hypothesis]:
        search = EditSearch(self.proposer, self.verifier, options.min_score, log)
        return search.find_diverse_rewrites(
            request.text, request.frozen_spans, options.n, options.seed
        )
