"""The inputs, cached steps and output files of one experiment run."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import batched
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from matplotlib.figure import Figure
from tabulate import tabulate

from paratypes.core.errors import InputError
from paratypes.io import write_rows, write_text
from paratypes.runtime.model_directory import compute_checksum

logger = logging.getLogger(__name__)

STEP_SECONDS = 60
_SYSTEM_KEYS = ("encoders", "models", "additional_models", "prompts", "tags", "priors")
"""Config keys that select which steps run, and affect the result of none."""


class ExperimentRun:
    """A resumable run. Step results are cached under a hash of `config`."""

    def __init__(self, config: Any, data_directory: Path, output_directory: Path) -> None:
        self.output_directory = output_directory
        self.tables: dict[str, str] = {}
        """The Markdown of each table written so far, by name."""
        self._data_directory = data_directory
        self._config_json = json.dumps(asdict(config), indent=2, default=str)
        step_settings = json.dumps(asdict(config, dict_factory=_select_step_settings), default=str)
        config_hash = hashlib.sha256(step_settings.encode()).hexdigest()[:12]
        self._steps_directory = output_directory / "steps" / config_hash

    def has_data(self, name: str) -> bool:
        """Return whether the optional data file `name` exists.

        Raises `InputError` if that has changed since the first call, as cached steps depend on it.
        """
        path = self._data_directory / name
        exists = path.is_file()
        if self._load_or_compute(f"has {name}", lambda: exists) != exists:
            raise self._create_stale_data_error(path, "been added" if exists else "been removed")
        return exists

    def get_data_path(self, name: str) -> Path:
        """Return the path of a data file, such as `etpc/train.jsonl`, and verify its checksum.

        Call this outside of steps, so that a resumed run repeats the verification.
        """
        path = self._data_directory / name
        if not path.is_file():
            raise InputError(
                f"data file {path} does not exist; create it with `paratypes data`, or set --data"
            )
        checksum = compute_checksum(path)
        if self._load_or_compute(f"data {name}", lambda: checksum) != checksum:
            raise self._create_stale_data_error(path, "changed")
        return path

    def run_step[Result](self, name: str, compute: Callable[[], Result]) -> Result:
        """Call `compute` unless the step is cached. The result is always decoded from JSON."""

        def log_and_compute() -> Result:
            logger.info("%s", name)
            return compute()

        return self._load_or_compute(name, log_and_compute)

    def run_batches[Item, Result](
        self,
        name: str,
        items: Sequence[Item],
        compute_batch: Callable[[list[Item]], Iterable[Result]],
        batch_size: int,
        get_length: Callable[[Item], int] = lambda _: 0,
    ) -> list[Result]:
        """Return one result per item, in input order, and cache them every `STEP_SECONDS`.

        Items are batched in order of `get_length`, to reduce padding.
        """
        indices = sorted(range(len(items)), key=lambda index: get_length(items[index]))
        results: list[Result] = []

        def compute_step() -> list[Result]:
            deadline = time.monotonic() + STEP_SECONDS
            step_results: list[Result] = []
            for batch in batched(indices[len(results) :], batch_size, strict=False):
                step_results += compute_batch([items[index] for index in batch])
                if time.monotonic() >= deadline:
                    break
            return step_results

        while len(results) < len(items):
            results += self.run_step(f"{name}, from {len(results) + 1}", compute_step)
        results_by_index = dict(zip(indices, results, strict=True))
        return [results_by_index[index] for index in range(len(items))]

    def create_step_directory(self, name: str) -> Path:
        """Return the directory for the checkpoints and models of a step, creating it if needed."""
        path = self._steps_directory / _escape_step_name(name)
        path.mkdir(parents=True, exist_ok=True)
        return path

    def write_table(self, name: str, rows: Sequence[Mapping[str, Any]], decimals: int = 1) -> None:
        """Write `name.csv` at full precision and `name.md` rounded. `None` is an empty cell."""
        write_rows(self._prepare_output_path(f"{name}.csv"), map(dict, rows))
        self.tables[name] = tabulate(rows, "keys", "pipe", floatfmt=f".{decimals}f")
        self._prepare_output_path(f"{name}.md").write_text(self.tables[name] + "\n", "utf-8")

    def write_figure(self, name: str, figure: Figure) -> None:
        """Write `name.png`."""
        figure.savefig(self._prepare_output_path(f"{name}.png"), dpi=150, bbox_inches="tight")

    def _create_stale_data_error(self, path: Path, event: str) -> InputError:
        return InputError(
            f"data file {path} has {event} since the run in {self.output_directory} started; "
            "choose another output directory"
        )

    def _prepare_output_path(self, file_name: str) -> Path:
        """Create the output directory, record the config in it, and return the file's path."""
        self.output_directory.mkdir(parents=True, exist_ok=True)
        (self.output_directory / "settings.json").write_text(self._config_json + "\n", "utf-8")
        return self.output_directory / file_name

    def _load_or_compute[Result](self, name: str, compute: Callable[[], Result]) -> Result:
        path = self._steps_directory / f"{_escape_step_name(name)}.json"
        if not path.exists():
            self._steps_directory.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps(compute()))
        return cast(Result, json.loads(path.read_text("utf-8")))


def _select_step_settings(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """Omit what can be extended without invalidating a step. The first seed selects the data."""
    return {
        key: value[0] if key == "seeds" else value
        for key, value in fields
        if key not in _SYSTEM_KEYS
    }


def _escape_step_name(name: str) -> str:
    return quote(name, safe=" ,")
