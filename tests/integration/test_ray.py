"""Run jobs on a real local Ray cluster with two workers."""

import secrets
import subprocess
import sys
from ipaddress import ip_address

import psutil
import pytest
from support.pair_files import write_pairs_with_invalid_rows
from support.processes import COMMAND

pytestmark = pytest.mark.slow

HEAD_NODE_PROGRAM = """
from paratypes.jobs.ray_cluster import configure_ray_environment, connect_cluster
configure_ray_environment("local")
connect_cluster("local", 2)
import ray, sys
print(ray.get_runtime_context().gcs_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster():
    """Start a cluster as a bare `--ray` does, and yield its address and root process."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with pytest.MonkeyPatch.context() as patch:
        # Without a token, Ray writes one to the home directory.
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setenv("RAY_USAGE_STATS_ENABLED", "1")
        with subprocess.Popen(
            [sys.executable, "-c", HEAD_NODE_PROGRAM], text=True, **pipes
        ) as head:
            yield head.stdout.readline().strip(), psutil.Process(head.pid)


def find_processes(head, substring):
    """Return the descendants of `head` with `substring` in their first three arguments."""
    return [
        process
        for process in head.children(recursive=True)
        if substring in " ".join((process.as_dict(["cmdline"])["cmdline"] or [])[:3])
    ]


def test_detect_on_ray_resumes_after_worker_and_driver_are_killed(cli, cluster, tmp_path):
    address, head = cluster
    pairs_path = write_pairs_with_invalid_rows(tmp_path / "pairs.jsonl", 240)
    command = [*COMMAND, "detect", "-i", pairs_path, "-o", tmp_path / "ray.csv", "--ray", address]
    with subprocess.Popen([*command, "--json"], 0, stdout=subprocess.PIPE, pipesize=4096) as job:
        job.stdout.readline()
        max(find_processes(head, "_Worker"), key=lambda worker: worker.cpu_times().user).kill()
        for _ in range(210):  # the remaining rows exceed the pipe buffer, so the job blocks
            assert job.stdout.readline()
        job.kill()
    resumed_run = subprocess.run(command, capture_output=True, text=True)
    assert "rows reused from an earlier run" in resumed_run.stderr
    thread_run = cli("detect", "-i", pairs_path, "-o", tmp_path / "threads.csv")
    assert resumed_run.stderr.splitlines()[-1] == thread_run.stderr.splitlines()[-1]
    assert (tmp_path / "ray.csv").read_text() == (tmp_path / "threads.csv").read_text()


def assert_ray_matches_threads(cli, address, *arguments):
    command = [*COMMAND, *arguments, "--json", "--ray", address, "--workers", "1"]
    ray_run = subprocess.run(command, capture_output=True, text=True)
    thread_run = cli(*arguments, "--json")
    assert ray_run.stdout
    messages = [line for line in ray_run.stderr.splitlines() if "ray log level" not in line]
    assert (ray_run.stdout, messages) == (thread_run.stdout, thread_run.stderr.splitlines())


def test_profile_on_ray_matches_threads(cli, cluster, tmp_path):
    paths = [write_pairs_with_invalid_rows(tmp_path / f"{count}.jsonl", count) for count in (6, 2)]
    assert_ray_matches_threads(cli, cluster[0], "profile", *paths)


def test_generate_on_ray_matches_threads(cli, cluster, generator, tmp_path):
    (texts_path := tmp_path / "texts.csv").write_text("text\nI do not know.\nIt is not here.\n")
    assert_ray_matches_threads(
        cli, cluster[0], "generate", "-i", texts_path, "-t", "spelling", "-n", "1"
    )


def test_local_cluster_uses_only_loopback_and_no_usage_statistics(cluster):
    _, head = cluster
    processes = [head, *head.children(recursive=True)]
    connections = [
        connection
        for process in processes
        if process.is_running()
        for connection in process.net_connections()
    ]
    assert sum(connection.status == psutil.CONN_LISTEN for connection in connections) > 2
    hosts = {connection.laddr.ip.removeprefix("::ffff:") for connection in connections}
    assert all(ip_address(host).is_loopback for host in hosts)
    assert find_processes(head, "raylet/raylet")[0].environ()["RAY_USAGE_STATS_ENABLED"] == "0"
    assert not find_processes(head, "dashboard.py")  # it queries cloud metadata endpoints
