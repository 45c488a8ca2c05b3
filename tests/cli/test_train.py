import subprocess
import sys
from types import SimpleNamespace


def test_train_without_torch_names_missing_extra():
    program = "import sys; sys.modules['torch'] = None; import paratypes.__main__"
    command = [sys.executable, "-c", program, "train", "detector", "--data", "x", "-o", "y"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.endswith("pip install '.[train]' in the project directory\n")


def test_train_options_override_recipe(cli, tmp_path, monkeypatch):
    recipes = []
    trainer = SimpleNamespace(train_detector=lambda recipe, _: recipes.append(recipe))
    monkeypatch.setitem(sys.modules, "paratypes.training.detector.trainer", trainer)
    (recipe_path := tmp_path / "r.toml").write_text('seed = 4\nepochs = 2\n[[sources]]\npath = "a"')
    cli("train", "detector", "--recipe", recipe_path, "--seed", 0, "-o", tmp_path)
    cli("train", "detector", "--data", "a", "--data", "b", "--epochs", 1, "-o", tmp_path)
    assert [
        (recipe.seed, recipe.epochs, [source.path for source in recipe.sources])
        for recipe in recipes
    ] == [(0, 2, ["a"]), (0, 1, ["a", "b"])]
