import pytest

from paratypes import InputError
from paratypes.experiments import EXPERIMENT_NAMES, read_config


@pytest.mark.parametrize("size", ["small", "medium", "full"])
@pytest.mark.parametrize("name", EXPERIMENT_NAMES)
def test_read_config_returns_frozen_config_for_every_experiment(name, size):
    if size == "medium" and name in ("corpus", "analysis"):
        with pytest.raises(InputError, match="has no medium config"):
            read_config(name, size)
    else:
        assert type(read_config(name, size)).__dataclass_params__.frozen


@pytest.mark.network
def test_read_config_for_full_analysis_selects_roberta_large():
    assert read_config("analysis", "full").encoder.endswith("roberta-large")
