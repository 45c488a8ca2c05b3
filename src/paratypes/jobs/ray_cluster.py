"""Start a local Ray cluster, or connect to an existing one."""

import logging
import os
import re
import socket
from typing import Any

from paratypes.core.concurrency import count_cores
from paratypes.core.errors import InputError, ParatypesError
from paratypes.jobs.ray_adapter import disable_api_server

LOCAL_ADDRESS = "local"
_CONNECT_TIMEOUT_SECONDS = 10
_HOST_AND_PORT = re.compile(r"\[?([\w.:-]+?)\]?:(\d{1,5})")


def configure_ray_environment(address: str) -> None:
    """Validate `address`, and set the environment variables that Ray reads on import."""
    host = address if address in (LOCAL_ADDRESS, "auto") else _get_reachable_host(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Under `uv run`, Ray would otherwise upload the working directory to the cluster.
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # suppresses spurious error messages
    if host in (LOCAL_ADDRESS, "localhost", "127.0.0.1"):
        # Despite its name, this also restricts Ray to the loopback interface on Linux.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"


def connect_cluster(address: str, worker_count: int | None) -> None:
    """Connect to the cluster at `address`; `LOCAL_ADDRESS` starts a new one."""
    import ray

    is_local = address == LOCAL_ADDRESS
    options: dict[str, Any] = (
        {"num_cpus": worker_count or count_cores(), "include_dashboard": False} if is_local else {}
    )
    try:
        with disable_api_server():
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, **options)
    except Exception as error:  # Ray raises many exception types, including plain `Exception`
        action = "start a Ray cluster" if is_local else f"connect to the Ray cluster at {address}"
        raise ParatypesError(f"cannot {action}: {error}") from None


def _get_reachable_host(address: str) -> str:
    """Return the host of `address` if it accepts a connection; Ray would retry for minutes."""
    if not (match := _HOST_AND_PORT.fullmatch(address)) or int(match[2]) > 65535:
        raise InputError(f"--ray takes no value, auto or a head node's HOST:PORT, not {address!r}")
    host, port = match[1], int(match[2])
    try:
        socket.create_connection((host, port), timeout=_CONNECT_TIMEOUT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"no Ray cluster is reachable at {address} ({error})") from None
    return host
