from dataclasses import dataclass, replace

import pytest

from paratypes import InputError
from paratypes.experiments import read_config
from paratypes.experiments.common import experiment_run
from paratypes.experiments.common.experiment_run import ExperimentRun


@dataclass(frozen=True)
class Config:
    seed: int


@pytest.fixture
def create_run(tmp_path):
    return lambda seed: ExperimentRun(Config(seed), tmp_path, tmp_path / "output")


def test_run_step_reuses_result_only_for_same_config(create_run):
    assert create_run(0).run_step("a/b", lambda: (1, 2)) == [1, 2]
    assert create_run(1).run_step("a/b", lambda: 3) == 3
    assert create_run(0).run_step("a/b", lambda: 4) == [1, 2]


def test_run_step_reuses_result_after_adding_systems_or_later_seeds(tmp_path):
    config = read_config("scaling")

    def run_step(result, **changes):
        run = ExperimentRun(replace(config, **changes), tmp_path, tmp_path)
        return run.run_step("a", lambda: result)

    assert run_step(1, seeds=(0,)) == 1
    assert run_step(2, seeds=(0, 1), groups=replace(config.groups, models=("other",))) == 1
    assert run_step(3, seeds=(1, 0)) == 3


def test_run_batches_resumes_at_interrupted_batch_and_restores_order(create_run, monkeypatch):
    monkeypatch.setattr(experiment_run, "STEP_SECONDS", 0)
    words, batches = ["ccc", "a", "eeeee", "bb", "dddd"], []

    def compute_batch(batch):
        batches.append(batch)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return map(str.upper, batch)

    with pytest.raises(KeyboardInterrupt):
        create_run(0).run_batches("a", words, compute_batch, 2, len)
    assert create_run(0).run_batches("a", words, compute_batch, 2, len) == [*map(str.upper, words)]
    assert batches == [["a", "bb"], ["ccc", "dddd"], ["ccc", "dddd"], ["eeeee"]]


def test_get_data_path_rejects_file_modified_between_runs(create_run, tmp_path):
    (tmp_path / "pairs").write_text("old")
    create_run(0).get_data_path("pairs").write_text("new")
    with pytest.raises(InputError, match="has changed"):
        create_run(0).get_data_path("pairs")


def test_experiment_run_accepts_added_required_file_but_not_added_optional_file(
    create_run, tmp_path
):
    run = create_run(0)
    with pytest.raises(InputError, match="does not exist"):
        run.get_data_path("required")
    assert not run.has_data("optional")
    (tmp_path / "required").touch()
    (tmp_path / "optional").touch()
    assert run.get_data_path("required").is_file()
    with pytest.raises(InputError, match="has been added"):
        run.has_data("optional")
