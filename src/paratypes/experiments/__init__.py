"""The paper's experiments.

Each experiment is a module with a frozen `Config` dataclass and `run_experiment(config, run)`.
The fields of the config classes are the keys of the TOML files in `configs/`.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from paratypes.core.errors import InputError

EXPERIMENT_NAMES = (
    "corpus",
    "detection",
    "generation",
    "transfer",
    "language-models",
    "scaling",
    "analysis",
)
CONFIGS_DIRECTORY = Path(__file__).with_name("configs")

type ExperimentSize = Literal["small", "medium", "full"]


def load_experiment(name: str) -> ModuleType:
    """Import the module of the experiment `name`."""
    if name not in EXPERIMENT_NAMES:
        raise InputError(f"unknown experiment {name!r}; choose from {', '.join(EXPERIMENT_NAMES)}")
    return import_module(f"{__name__}.{name.replace('-', '_')}")


def read_config(
    name: str, size: ExperimentSize = "small", overrides_path: Path | None = None
) -> Any:
    """Read the bundled config of an experiment, and apply the TOML file at `overrides_path`."""
    # Imported here because it needs an extra, and the CLI reads EXPERIMENT_NAMES without one.
    from paratypes.core.settings import read_settings

    config_class = load_experiment(name).Config
    bundled_path = CONFIGS_DIRECTORY / f"{format_run_name(name, size)}.toml"
    if not bundled_path.is_file():
        raise InputError(f"experiment {name!r} has no {size} config; its default uses all pairs")
    paths = [bundled_path, overrides_path] if overrides_path else [bundled_path]
    return read_settings(config_class, *paths)


def format_run_name(name: str, size: ExperimentSize) -> str:
    """Return the stem of the bundled config, which also names the default output directory."""
    return name if size == "small" else f"{name}-{size}"
