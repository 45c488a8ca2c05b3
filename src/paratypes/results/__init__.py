"""The result types of the public API. Each has a `to_dict` method that returns its JSON form."""

from paratypes.core.documents import Document
from paratypes.results.augmentation import Utterance
from paratypes.results.comparison import (
    MATCH_KINDS,
    Comparison,
    Exclusion,
    ExclusionReason,
    Match,
    MatchKind,
    Passage,
)
from paratypes.results.detection import EFFECTS, Change, Detection, Effect
from paratypes.results.diff import EDIT_KINDS, Diff, Edit, EditKind, Location
from paratypes.results.generation import Candidate, Generation, Slot
from paratypes.results.profile import Profile
from paratypes.results.ranking import FailedComparison, Ranking
from paratypes.results.robustness import Flip, FlipStatistics, Robustness

__all__ = [
    "EDIT_KINDS",
    "EFFECTS",
    "MATCH_KINDS",
    "Candidate",
    "Change",
    "Comparison",
    "Detection",
    "Diff",
    "Document",
    "Edit",
    "EditKind",
    "Effect",
    "Exclusion",
    "ExclusionReason",
    "FailedComparison",
    "Flip",
    "FlipStatistics",
    "Generation",
    "Location",
    "Match",
    "MatchKind",
    "Passage",
    "Profile",
    "Ranking",
    "Robustness",
    "Slot",
    "Utterance",
]
