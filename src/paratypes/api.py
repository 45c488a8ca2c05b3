"""The top-level functions. Each loads its shipped model on first use and then reuses it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from paratypes.core.errors import InputError
from paratypes.generation.options import DEFAULT_MIN_SCORE, GenerationOptions
from paratypes.results import (
    Comparison,
    Detection,
    Diff,
    Generation,
    Profile,
    Ranking,
    Robustness,
    Utterance,
)

if TYPE_CHECKING:
    from paratypes.comparison.loading import Sources, Suspect
    from paratypes.detection.detector import Detector
    from paratypes.diffing.differ import Version
    from paratypes.evaluation.robustness import Predict, TypeName
    from paratypes.generation.generator import Generator
    from paratypes.generation.options import OptionArguments
    from paratypes.generation.requests import SlotSpec, TypeSpecs
    from paratypes.profiling.summary import Pairs


def detect(text1: str, text2: str, *, summary: bool = False) -> Detection:
    """Classify two texts as paraphrases or not, and locate their typed changes.

    Args:
        text1: The original text.
        text2: The rewritten text.
        summary: Read `text2` as a summary of `text1`, and also set `supported`.

    Returns:
        The verdict, its probability, and the changes with their spans in both texts.

    Raises:
        InputError: A text is empty, too long or not a string.
        ModelError: The shipped detector cannot be loaded.
    """
    return _load_default_detector().detect(text1, text2, summary=summary)


def detect_columns(
    texts1: Collection[str],
    texts2: Collection[str],
    *,
    summary: bool = False,
    detector: Detector | None = None,
) -> dict[str, list[Any]]:
    """Run `detect` on two columns, for `DataFrame.assign` or a batched `Dataset.map`.

    Args:
        texts1: The original texts.
        texts2: The rewritten texts, in the same order.
        summary: As in `detect`. Adds the columns `supported` and `support_score`.
        detector: The detector to use. Default: the shipped one.

    Returns:
        One list for each of `paraphrase`, `score`, `alters`, `adds`, `omits`, `changed_words`,
        `changes` (JSON), `warning` and `error`. An invalid row has only `error`.

    Raises:
        InputError: A column is a string, or the lengths differ.
        ModelError: The shipped detector cannot be loaded.
    """
    from paratypes.detection.columns import compute_result_columns

    return compute_result_columns(detector or _load_default_detector(), texts1, texts2, summary)


def compare(text1: Sources, text2: Suspect, *, detector: Detector | None = None) -> Comparison:
    """Find the passages of `text2` that are copied, paraphrased or altered from `text1`.

    Args:
        text1: One source: a text (`str`), a file (`Path`) or a `Document`. Or several: a directory
            (`Path`), a mapping of names to texts, or a list of `Document`.
        text2: The suspect: a text (`str`), a file (`Path`) or a `Document`.
        detector: The detector to use. Default: the shipped one.

    Returns:
        The matching passages, and the fraction of `text2` that they cover.

    Raises:
        InputError: A document is unreadable, empty or too long, there is no source, or two
            sources have the same name.
        ModelError: The shipped detector cannot be loaded.
    """
    from paratypes.comparison.comparator import compare_documents

    return compare_documents(text1, text2, detector or _load_default_detector())


def diff(old: Version, new: Version, *, detector: Detector | None = None) -> Diff:
    """Find what `new` alters, adds, deletes, rewords and moves in `old`.

    Args:
        old: The earlier version: a text (`str`), a file (`Path`) or a `Document`.
        new: The later version, in the same forms.
        detector: The detector to use. Default: the shipped one.

    Returns:
        A detection of the two texts, with its changes grouped into `edits`.

    Raises:
        InputError: A document is unreadable, empty or too long.
        ModelError: The shipped detector cannot be loaded.
    """
    from paratypes.diffing.differ import diff_documents

    return diff_documents(old, new, detector or _load_default_detector())


def compare_many(
    sources: Sources, suspects: Sources, *, peers: bool = False, detector: Detector | None = None
) -> Ranking:
    """Compare each of `suspects` with `sources`, which are indexed once.

    Args:
        sources: As `text1` of `compare`. With `peers`, it may be empty.
        suspects: A directory (`Path`), a mapping of names to texts, or a list of `Document`.
        peers: Also compare the text that matches no source with the other suspects.
        detector: The detector to use. Default: the shipped one.

    Returns:
        The comparisons by descending `matched_share`, and the suspects that could not be read.

    Raises:
        InputError: A source is invalid as in `compare`, there is no suspect, or two suspects have
            the same name.
        ModelError: The shipped detector cannot be loaded.
    """
    from paratypes.comparison.comparator import ComparisonBatch

    batch = ComparisonBatch(sources, suspects, peers, detector or _load_default_detector())
    return Ranking.from_results(batch.stream_results())


def generate(
    text: str,
    types: TypeSpecs = (),
    *,
    slots: Iterable[SlotSpec] = (),
    **options: Unpack[OptionArguments],
) -> Generation:
    """Rewrite a text by strength, goal or paraphrase type, using the shipped generator.

    Args:
        text: The text to rewrite.
        types: The types that every candidate must contain, each with an optional span, such as
            `"synonym"`, `"synonym=big"` or `"synonym@5:8"`.
        slots: Frozen spans such as `{"name": "city", "span": [14, 20]}`.
        **options: `n`, `seed`, `strength`, `goal` and `min_score`. See `Generator.generate`.

    Returns:
        The candidates in descending order of score, or the reason why there are none.

    Raises:
        InputError: An argument is invalid.
        ModelError: The generator or its base model cannot be loaded.
    """
    return _load_default_generator().generate(text, types, slots=slots, **options)


def profile(
    pairs: Pairs,
    *,
    name: str | None = None,
    detector: Detector | None = None,
    reference: str | Path | None = None,
    summary: bool = False,
    labels: bool = False,
) -> Profile:
    """Measure the change types, the effect rates and the deviations of a set of pairs.

    Args:
        pairs: The path of a file with the columns `text1` and `text2`, or an iterable of
            `(text1, text2)`. An invalid pair is skipped and counted in `Profile.failed`.
        name: The title in tables and charts. Default: the path, or `"pairs"`.
        detector: The detector to use. Default: the shipped one.
        reference: A file with one first text per line. `pairs` is then the path of a file with
            the second texts.
        summary: As in `detect`. Adds the rate `unsupported`.
        labels: Count the labels at the path `pairs`, instead of running a detector.

    Returns:
        The counts, the rates and the mean deviations.

    Raises:
        InputError: The file is unreadable or lacks a column, or there is no valid pair.
        ModelError: The shipped detector cannot be loaded.
    """
    from paratypes.profiling.summary import profile_labels, profile_pairs

    if not labels:
        return profile_pairs(pairs, name, detector or _load_default_detector(), reference, summary)
    if detector or reference or summary or not isinstance(pairs, str | Path):
        raise InputError(
            "labels=True requires a path, and excludes detector, reference and summary"
        )
    return profile_labels(Path(pairs), name)


def measure_robustness(
    predict: Predict,
    texts: Iterable[str],
    types: TypeName | Iterable[TypeName] = ("synonym", "spelling", "diathesis", "order"),
    *,
    min_score: float = DEFAULT_MIN_SCORE,
    batch_size: int = 32,
    max_examples: int = 5,
    generator: Generator | None = None,
) -> Robustness:
    """Rewrite each text once per type, and measure how often a classifier's prediction changes.

    Args:
        predict: Takes a list of texts and returns one label for each.
        texts: English texts, consumed lazily. An invalid one is skipped and counted in `failed`.
        types: The paraphrase types to test separately, without spans.
        min_score: The score below which a rewrite is rejected, from 0 to 1.
        batch_size: The maximum number of texts in a call to `predict`.
        max_examples: The maximum number of flips to keep per type.
        generator: The generator to use. Default: the shipped one.

    Returns:
        The flip rate per type and overall, with counts, intervals and examples.

    Raises:
        InputError: An argument or the output of `predict` is invalid, or no text is valid.
        ModelError: The generator or its base model cannot be loaded.
    """
    from paratypes.evaluation.robustness import measure_flip_rates

    return measure_flip_rates(
        predict,
        texts,
        types,
        lambda: generator or _load_default_generator(),
        min_score=min_score,
        batch_size=batch_size,
        max_examples=max_examples,
    )


def augment(
    rows: Iterable[Mapping[str, Any]],
    types: TypeSpecs = (),
    *,
    include_originals: bool = False,
    generator: Generator | None = None,
    workers: int | None = None,
    **options: Unpack[OptionArguments],
) -> Iterator[Utterance]:
    """Rewrite NLU data, keeping each row's slot values and other columns.

    Args:
        rows: Mappings with `text` and, optionally, `slots` and `types`. They are consumed lazily.
        types: The types for rows without `types`. Default: rewrite whole sentences.
        include_originals: Also yield each input row, before its rewrites.
        generator: The generator to use. Default: the shipped one.
        workers: The number of threads. Default: enough to fill the generator's batches.
        **options: `n`, `seed`, `strength`, `goal` and `min_score`. See `Generator.generate`.

    Returns:
        An iterator with one utterance per rewrite, in input order. At its end, a warning is logged
        if any row had no rewrite.

    Raises:
        InputError: An option is invalid, or the iteration reaches an invalid row.
        ModelError: The generator or its base model cannot be loaded.
    """
    from paratypes.augmentation import augment_rows

    generation_options = GenerationOptions(**options)
    return augment_rows(
        rows,
        types,
        generator or _load_default_generator(),
        generation_options,
        include_originals=include_originals,
        worker_count=workers,
    )


@cache
def _load_default_detector() -> Detector:
    from paratypes.detection.detector import Detector

    return Detector()


@cache
def _load_default_generator() -> Generator:
    from paratypes.generation.generator import Generator

    return Generator()
