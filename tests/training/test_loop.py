import pytest
import torch

from paratypes import InputError
from paratypes.training import loop


def test_fit_network_resumed_after_interrupt_equals_uninterrupted_run(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def train_network(checkpoint_name, interrupt_at=None, run_identity="same"):
        torch.manual_seed(0)
        network = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(8, 1))
        steps = []

        def compute_loss(step):
            if step == interrupt_at:
                raise KeyboardInterrupt
            steps.append(step)
            return (network(torch.ones(8)) - step).square().sum()

        groups = [{"params": list(network.parameters()), "lr": 0.1}]
        checkpoint_path = tmp_path / checkpoint_name
        loop.fit_network(network, groups, range(10), compute_loss, checkpoint_path, 0, run_identity)
        return steps, network[1].weight.tolist()

    with pytest.raises(KeyboardInterrupt):
        train_network("interrupted", interrupt_at=6)
    _, expected_weights = train_network("complete")
    assert train_network("interrupted") == ([6, 7, 8, 9], expected_weights)
    with pytest.raises(InputError, match="other settings"):
        train_network("complete", run_identity="other")
