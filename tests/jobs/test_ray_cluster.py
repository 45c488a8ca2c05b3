import socket
import sys

import pytest
from support.pair_files import write_pairs_with_invalid_rows

from paratypes.core.errors import ParatypesError
from paratypes.jobs.ray_cluster import connect_cluster

pytestmark = pytest.mark.slow


def test_connect_cluster_without_private_method_does_not_start_ray(monkeypatch):
    import ray

    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("ray.init was called"))
    monkeypatch.setitem(sys.modules, "ray._private.node", None)
    with pytest.raises(ParatypesError, match="cannot start a Ray cluster"):
        connect_cluster("local", 1)


def test_ray_address_without_listener_is_rejected(cli, tmp_path):
    pairs_path = write_pairs_with_invalid_rows(tmp_path / "pairs.jsonl", 1)
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))  # reserved, but not listening
        address = f"127.0.0.1:{bound_socket.getsockname()[1]}"
        result = cli("detect", "-i", pairs_path, "--ray", address)
    assert f"no Ray cluster is reachable at {address}" in result.stderr
