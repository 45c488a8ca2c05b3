"""Sampling of a generator's training set from the sources of a recipe."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.corpora.labelled import read_training_pairs
from paratypes.io import read_lines, read_rows, require_valid_row
from paratypes.training.batches import cycle_shuffled
from paratypes.training.generator.examples import EditExample, TextExample, build_edit_examples
from paratypes.training.generator.rewrites import read_rewrite_examples
from paratypes.training.recipe import GeneratorRecipe


def sample_training_examples(recipe: GeneratorRecipe, cache_directory: Path) -> list[TextExample]:
    """Draw the examples of single edits and of whole rewrites."""
    excluded_text = "\n".join(_read_texts(Path(recipe.leave_out))) if recipe.leave_out else ""
    rng = random.Random(recipe.seed)
    examples = _sample_edit_examples(recipe, excluded_text, rng)
    for source in recipe.rewrites:
        rewrites = [
            example
            for example in read_rewrite_examples(source, recipe.nli, cache_directory, rng)
            if example.request.text not in excluded_text and example.rewrite not in excluded_text
        ]
        if not rewrites:
            raise InputError(f"{source.path} yields no rewrites in format={source.format!r}")
        drawn = islice(cycle_shuffled(rewrites, rng), source.count)
        examples += (example.sample_text_example(rng) for example in drawn)
    return examples


def _sample_edit_examples(
    recipe: GeneratorRecipe, excluded_text: str, rng: random.Random
) -> list[TextExample]:
    """Draw `recipe.lessons` examples, with type frequencies proportional to `recipe.weights`."""
    edits_by_type: dict[str, list[EditExample]] = defaultdict(list)
    for source in recipe.sources:
        for pair in read_training_pairs(Path(source)):
            if pair.text1 not in excluded_text and pair.text2 not in excluded_text:
                for example in build_edit_examples(pair):
                    edits_by_type[example.paraphrase_type].append(example)
    if not edits_by_type:
        raise InputError(
            f"sources={list(recipe.sources)} contain no typed change with exact spans to train on"
        )
    streams = {slug: cycle_shuffled(edits, rng) for slug, edits in edits_by_type.items()}
    weights = [recipe.weights.get(slug, 1.0) for slug in streams]
    sampled_types = rng.choices(list(streams), weights, k=recipe.lessons)
    return [next(streams[slug]).sample_text_example(rng) for slug in sampled_types]


def _read_texts(path: Path) -> Iterator[str]:
    """Yield the lines of a `.txt` file, or the unescaped string cells of a file of rows."""
    if path.suffix.lower() == ".txt":
        yield from read_lines(path)
        return
    for row_number, record in enumerate(read_rows(path, ()), 1):
        with require_valid_row(path, row_number, record) as row:
            if row_number == 1:
                yield from row  # in a table without a header, the column names are data
            yield from (cell for cell in row.values() if isinstance(cell, str))
