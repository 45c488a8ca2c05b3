from pathlib import Path

import pytest

from paratypes import InputError
from paratypes.core.settings import read_settings
from paratypes.training.recipe import GeneratorRecipe, Recipe, Source, describe_run

RECIPES_DIRECTORY = Path(__file__).parents[2] / "recipes"


@pytest.mark.parametrize(
    ("toml", "expected_message"),
    [
        ('sources = "corpus"', "sources: "),
        ('sources = ["a"]\nlessons = "many"', "lessons: "),
        ('sources = ["a"]\nlesson = 5', "lesson: no such setting"),
        ('sources = ["a"]\nweights = {synonim = 2}', "did you mean synonym"),
    ],
)
def test_recipe_with_invalid_setting_raises_error_that_names_it(tmp_path, toml, expected_message):
    (path := tmp_path / "recipe.toml").write_text(toml)
    with pytest.raises(InputError, match=expected_message):
        read_settings(GeneratorRecipe, path)


def test_bundled_recipes_are_valid():
    recipe_classes = {"detector": Recipe, "generator": GeneratorRecipe}
    recipes = [
        read_settings(recipe_classes[path.stem.partition("-")[0]], path)
        for path in RECIPES_DIRECTORY.glob("*.toml")
    ]
    assert set(map(type, recipes)) == {Recipe, GeneratorRecipe}
    assert all("@" in getattr(recipe, "encoder", getattr(recipe, "base", "")) for recipe in recipes)


def test_describe_run_ignores_only_default_revision():
    sources = (Source("pairs.csv"),)
    name = Recipe.encoder.partition("@")[0]
    assert describe_run(Recipe(sources)) == describe_run(Recipe(sources, name))
    assert describe_run(Recipe(sources)) != describe_run(Recipe(sources, f"{name}@v2"))
