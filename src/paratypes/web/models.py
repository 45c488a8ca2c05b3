"""The models that the server shares between requests."""

from collections.abc import Callable
from threading import Lock
from typing import Literal

from paratypes.detection.detector import Detector
from paratypes.generation.generator import Generator

# Not a `type` statement, which would add a named schema to the OpenAPI document.
GeneratorState = Literal["unloaded", "loading", "ready"]


class ModelRegistry:
    """Provides the detector, and loads the generator lazily because that may require a download."""

    def __init__(self, detector: Detector, load_generator: Callable[[], Generator]) -> None:
        self.detector = detector
        self._load_generator = load_generator
        self._generator: Generator | None = None
        self._lock = Lock()

    @property
    def generator_state(self) -> GeneratorState:
        if self._generator is not None:
            return "ready"
        return "loading" if self._lock.locked() else "unloaded"

    def get_generator(self) -> Generator:
        """Return the generator, blocking while it loads. After a failure, the next call retries."""
        with self._lock:
            if self._generator is None:
                self._generator = self._load_generator()
            return self._generator
