"""Build the batch jobs for detection, generation and profiling.

Loaders and row handlers are partials of module-level functions, so Ray can pickle them. Models are
imported inside the loaders, so importing this module loads no inference runtime.
"""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from paratypes.core.errors import InputError
from paratypes.generation.options import GenerationOptions
from paratypes.io import Row
from paratypes.jobs.job import Job, RowFailure, RowHandler, RowResult
from paratypes.profiling.blank_lines import detect_aligned_pair
from paratypes.results import Detection, Generation, Profile

if TYPE_CHECKING:
    from paratypes.generation.generator import Generator
    from paratypes.generation.requests import TypeSpecs
    from paratypes.llm.model import LanguageModel
    from paratypes.profiling.measurement import PairMeasurement
    from paratypes.runtime.onnx_session import Device


@dataclass(frozen=True)
class ConfiguredLanguageModel:
    """A language model, with the name and settings that identify it in a job's fingerprint."""

    model: LanguageModel
    name: str
    settings: tuple[object, ...]


def create_detection_job(
    model: str | None,
    device: Device,
    llm: ConfiguredLanguageModel | None = None,
    *,
    summary: bool = False,
    is_aligned: bool = False,
) -> Job[Detection]:
    """Create a job for rows with `text1` and `text2`.

    If set, `llm` replaces `model`. `summary` is as in `Detector.detect`, and excludes `llm`.
    With `is_aligned`, a blank text is a result instead of an error; see `detect_aligned_pair`.
    """
    if llm and summary:
        raise InputError("summary=True requires a detector; a language model does not support it")
    return Job(
        load_handler=partial(_load_detection_handler, model, device, llm, summary, is_aligned),
        parse_result=Detection.from_dict,
        settings=("detect summary" if summary else "detect", llm and llm.settings, is_aligned),
        extra_columns=("changed_words", *(("supported", "support_score") if summary else ())),
        models={} if llm else {"detector": model},
        device=device,
        language_model=llm.name if llm else None,
    )


def create_generation_job(
    model: str | None,
    base: str | None,
    device: Device,
    llm: ConfiguredLanguageModel | None = None,
    *,
    default_types: Sequence[str],
    options: GenerationOptions,
) -> Job[Generation]:
    """Create a job for rows with `text`. `default_types` applies to rows without `types`."""
    return Job(
        load_handler=partial(
            _load_generation_handler, model, base, device, llm, default_types, options
        ),
        parse_result=Generation.from_dict,
        settings=("generate", default_types, options, llm and llm.settings),
        models={"generator": model, "detector": None},
        device=device,
        language_model=llm.name if llm else None,
    )


def create_profiling_job(
    model: str | None, device: Device, *, summary: bool = False, is_aligned: bool = False
) -> Job[PairMeasurement]:
    """Create a job for rows with `text1` and `text2`; `build_profile` aggregates its results."""
    from paratypes.profiling.measurement import PairMeasurement

    return Job(
        load_handler=partial(_load_profiling_handler, model, device, summary, is_aligned),
        parse_result=PairMeasurement.from_dict,
        settings=("profile", summary, is_aligned),
        models={"detector": model},
        device=device,
    )


def build_profile(
    row_results: Iterable[RowResult[PairMeasurement]], name: str, *, summary: bool = False
) -> Profile:
    """Aggregate the results of a profiling job."""
    from paratypes.profiling.summary import summarize_measurements

    measured_rows = (
        (row, InputError(result.message) if isinstance(result, RowFailure) else result)
        for row, result in row_results
    )
    return summarize_measurements(measured_rows, name, summary)


def _load_detection_handler(
    model: str | None,
    device: Device,
    llm: ConfiguredLanguageModel | None,
    summary: bool,
    is_aligned: bool,
) -> RowHandler[Detection]:
    from paratypes.detection.detector import Detector

    detect: Callable[[str, str], Detection] = (
        llm.model.detect if llm else partial(Detector(model, device=device).detect, summary=summary)
    )
    if is_aligned:
        detect = partial(detect_aligned_pair, detect, summary=summary)
    return partial(_detect_row, detect)


def _detect_row(detect: Callable[[str, str], Detection], row: Row) -> Detection:
    return detect(row["text1"], row["text2"])


def _load_generation_handler(
    model: str | None,
    base: str | None,
    device: Device,
    llm: ConfiguredLanguageModel | None,
    default_types: Sequence[str],
    options: GenerationOptions,
) -> RowHandler[Generation]:
    from paratypes.generation.generator import Generator

    language_model = llm.model if llm else None
    generator = Generator(model, base=base, language_model=language_model, device=device)
    return partial(rewrite_row, generator, default_types, options)


def rewrite_row(
    generator: Generator, default_types: TypeSpecs, options: GenerationOptions, row: Row
) -> Generation:
    """Generate for a row with `text` and, optionally, `types` and `slots`."""
    type_specs = _parse_types_cell(row.get("types")) or default_types
    slots = parse_slots_cell(row.get("slots"))
    return generator.generate(row["text"], type_specs, slots=slots, **vars(options))


def parse_slots_cell(cell: Any) -> Any:
    """Parse a table's cell as JSON. `parse_slots` rejects any other string."""
    with suppress(ValueError):
        cell = json.loads(cell) if isinstance(cell, str) else _convert_arrays(cell)
    return cell or ()


def _convert_arrays(cell: Any) -> Any:
    """Convert a pandas cell, which has arrays for lists and NaN for a missing value."""
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, list):
        return list(map(_convert_arrays, cell))
    if isinstance(cell, dict):
        return {key: _convert_arrays(value) for key, value in cell.items()}
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _parse_types_cell(cell: Any) -> Any:
    """Parse a string cell as JSON, or else as a comma- or semicolon-separated list."""
    if not isinstance(cell, str):
        return _convert_arrays(cell)
    try:
        return json.loads(cell)
    except ValueError:
        return [spec.strip() for spec in cell.replace(";", ",").split(",") if spec.strip()]


def _load_profiling_handler(
    model: str | None, device: Device, summary: bool, is_aligned: bool
) -> RowHandler[PairMeasurement]:
    return partial(_measure_row, _load_detection_handler(model, device, None, summary, is_aligned))


def _measure_row(detect_row: RowHandler[Detection], row: Row) -> PairMeasurement:
    from paratypes.profiling.measurement import measure_detection

    return measure_detection(detect_row(row))
