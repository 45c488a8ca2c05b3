from dataclasses import replace

import pytest
from support.training import MARKED_PAIRS

from paratypes.io import write_rows
from paratypes.training.generator.sampling import sample_training_examples
from paratypes.training.recipe import GeneratorRecipe


@pytest.mark.parametrize("file_name", ["excluded.jsonl", "excluded.csv", "excluded.txt"])
def test_sample_training_examples_skips_excluded_sentence_in_any_format(tmp_path, file_name):
    text = 'Zoë will buy "it", too.'
    data_path, exclusion_path = tmp_path / "pairs.txt", tmp_path / file_name
    line = f"synonym || {text.replace('buy', '[buy]')} || {text.replace('buy', '[get]')}"
    data_path.write_text(f"{MARKED_PAIRS[0]}\n{line}", "utf-8")
    if exclusion_path.suffix == ".txt":
        exclusion_path.write_text(text, "utf-16")
    else:
        write_rows(exclusion_path, [{"id": 1, "text": text}])
    recipe = GeneratorRecipe((str(data_path),), lessons=8)
    assert "Zoë" in str(sample_training_examples(recipe, tmp_path))
    recipe = replace(recipe, leave_out=str(exclusion_path))
    assert "Zoë" not in str(sample_training_examples(recipe, tmp_path))
