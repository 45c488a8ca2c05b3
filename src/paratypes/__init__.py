"""Detect and generate paraphrases by linguistic type."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from paratypes.api import (
    augment,
    compare,
    compare_many,
    detect,
    detect_columns,
    diff,
    generate,
    measure_robustness,
    profile,
)
from paratypes.core.errors import InputError, ModelError, NotEnglishWarning, ParatypesError
from paratypes.core.typology import TYPES, ParaphraseType, find_type
from paratypes.io.document_reader import read_document
from paratypes.results import (
    Candidate,
    Change,
    Comparison,
    Detection,
    Diff,
    Document,
    Edit,
    Effect,
    Exclusion,
    FailedComparison,
    Generation,
    Match,
    Passage,
    Profile,
    Ranking,
    Robustness,
    Slot,
    Utterance,
)

if TYPE_CHECKING:
    from paratypes.detection.detector import Detector
    from paratypes.generation.generator import Generator
    from paratypes.llm.model import LanguageModel

__all__ = [
    "TYPES",
    "Candidate",
    "Change",
    "Comparison",
    "Detection",
    "Detector",
    "Diff",
    "Document",
    "Edit",
    "Effect",
    "Exclusion",
    "FailedComparison",
    "Generation",
    "Generator",
    "InputError",
    "LanguageModel",
    "Match",
    "ModelError",
    "NotEnglishWarning",
    "ParaphraseType",
    "ParatypesError",
    "Passage",
    "Profile",
    "Ranking",
    "Robustness",
    "Slot",
    "Utterance",
    "augment",
    "compare",
    "compare_many",
    "detect",
    "detect_columns",
    "diff",
    "find_type",
    "generate",
    "measure_robustness",
    "profile",
    "read_document",
]

# Imported on first access, so that `import paratypes` and `--help` load no inference runtime.
_LAZY_EXPORT_MODULES = {
    "Detector": "paratypes.detection.detector",
    "Generator": "paratypes.generation.generator",
    "LanguageModel": "paratypes.llm.model",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_EXPORT_MODULES:
        raise AttributeError(f"module 'paratypes' has no attribute {name!r}")
    return getattr(import_module(_LAZY_EXPORT_MODULES[name]), name)
