"""Training on two processes. This file is also the script that `torchrun` starts."""

import logging
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from paratypes.training import loop

pytestmark = pytest.mark.slow

BATCH_COUNT = 7


def create_network(seed):
    """Every batch updates `shared`; each `per_batch` weight has a gradient in at most one batch."""
    torch.manual_seed(seed)
    per_batch = torch.nn.ParameterList(torch.randn(2) for _ in range(BATCH_COUNT + 1))
    return torch.nn.ParameterDict({"shared": torch.randn(2), "per_batch": per_batch})


def compute_loss(network, batch):
    return (network["shared"] * (batch + 1) + network["per_batch"][batch] - 1).square().sum() / 9


def run_worker(output_directory, failing_batch):
    logging.basicConfig()
    logging.getLogger("paratypes").setLevel(logging.INFO)
    rank = int(os.environ["RANK"])
    network = create_network(seed=rank)

    def process_batch(batch):
        if batch == failing_batch:
            raise SystemExit(1)
        with (output_directory / f"batches-{rank}").open("a") as batch_log:
            print(batch, end=" ", file=batch_log)
        return compute_loss(network, batch)

    loop.CHECKPOINT_SECONDS = 0
    groups = [{"params": list(network.parameters()), "lr": 0.1}]
    checkpoint_path = output_directory / loop.CHECKPOINT_FILE
    loop.fit_network(network, groups, range(BATCH_COUNT), process_batch, checkpoint_path, 0, "")
    torch.save(network.state_dict(), output_directory / f"model-{rank}")


def launch_workers(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    command = [*launcher, __file__, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def compute_expected_weights():
    """Train in one process, on the mean loss of two batches per step."""
    network = create_network(seed=0)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.01)
    for batches in ([0, 1], [2, 3], [4, 5], [6]):
        progress = (sum(batches) / len(batches) + 0.5) / BATCH_COUNT
        optimizer.param_groups[0]["lr"] = 0.1 * (1 - progress) / (1 - loop.WARMUP_FRACTION)
        (sum(compute_loss(network, batch) for batch in batches) / len(batches)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return network.state_dict()


def test_fit_network_on_two_processes_averages_gradients_and_resumes(tmp_path):
    assert launch_workers(tmp_path, 4).returncode
    assert torch.load(tmp_path / loop.CHECKPOINT_FILE)["done"] == 4
    for batch_log in tmp_path.glob("batches-*"):
        batch_log.unlink()
    result = launch_workers(tmp_path, -1)
    assert result.returncode == 0, result.stderr
    assert [(tmp_path / f"batches-{rank}").read_text() for rank in (0, 1)] == ["4 6 ", "5 "]
    assert [path.name for path in tmp_path.glob("model-*")] == ["model-0"]
    assert result.stderr.count("step 7/7") == 1
    torch.testing.assert_close(torch.load(tmp_path / "model-0"), compute_expected_weights())


if __name__ == "__main__":
    run_worker(Path(sys.argv[1]), int(sys.argv[2]))
