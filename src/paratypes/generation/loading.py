"""Build the search strategy for a generator's model directory, or for a language model."""

from functools import cache
from pathlib import Path
from threading import Lock

from paratypes.detection.detector import Detector
from paratypes.generation.network.base_model import prepare_model_directory
from paratypes.generation.network.editor import NetworkEditor
from paratypes.generation.proposer import Editor, Proposer
from paratypes.generation.rewrite_verifier import (
    STEP_MANIFEST_KEY,
    WHOLE_MANIFEST_KEY,
    RewriteVerifier,
    parse_rewrite_weights,
)
from paratypes.generation.rewriting import RewriteSearch
from paratypes.generation.stacking import StackingSearch
from paratypes.generation.steps import StepSearch
from paratypes.generation.strategy import SearchStrategy
from paratypes.generation.verifier import Verifier, parse_verifier_weights
from paratypes.runtime.model_directory import REWRITER_DIRECTORY, read_manifest
from paratypes.runtime.onnx_session import Device


def locate_rewriter(model_directory: Path) -> Path:
    """Return the directory of the network for whole sentences: a nested generator, if any."""
    nested_directory = model_directory / REWRITER_DIRECTORY
    return nested_directory if nested_directory.is_dir() else model_directory


def create_language_model_strategy(language_model: Editor, detector: Detector) -> SearchStrategy:
    search = RewriteSearch(language_model, RewriteVerifier(detector))
    proposer = Proposer(language_model, use_rules=False)
    return SearchStrategy(proposer, Verifier(detector), lambda: search, prefers_one_pass=True)


def load_network_strategy(
    model_directory: Path, detector: Detector, base: str | Path | None, device: Device
) -> SearchStrategy:
    """Load the network for edits now, and a nested one for whole sentences on its first use."""
    rewriter_directory, lock = locate_rewriter(model_directory), Lock()
    manifests = {
        path: read_manifest(path, "generator") for path in {model_directory, rewriter_directory}
    }
    edit_weights = parse_verifier_weights(manifests[model_directory], model_directory)
    whole_weights, step_weights = (
        parse_rewrite_weights(manifests[rewriter_directory], key)
        for key in (WHOLE_MANIFEST_KEY, STEP_MANIFEST_KEY)
    )

    @cache
    def convert_model(directory: Path) -> Path:
        return prepare_model_directory(directory, manifests[directory], base, device)

    @cache
    def load_network(directory: Path) -> NetworkEditor:
        return NetworkEditor(convert_model(directory), device)

    def get_rewriter() -> NetworkEditor:
        with lock:
            return load_network(rewriter_directory)

    convert_model(rewriter_directory)  # a later process may be offline and have no `base`
    editor, verifier = load_network(model_directory), Verifier(detector, edit_weights)
    if whole_weights is None or step_weights is None:
        return SearchStrategy(Proposer(editor), verifier)
    proposer = Proposer(
        editor, True, lambda *arguments: get_rewriter().propose_deviations(*arguments)
    )
    return SearchStrategy(
        proposer,
        verifier,
        lambda: RewriteSearch(get_rewriter(), RewriteVerifier(detector, whole_weights)),
        StackingSearch(StepSearch(proposer, RewriteVerifier(detector, step_weights))),
    )
