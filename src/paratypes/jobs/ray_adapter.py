"""The only code that uses Ray's private API. The `ray` extra pins Ray's minor version for it."""

from contextlib import AbstractContextManager
from unittest.mock import patch


def disable_api_server() -> AbstractContextManager[object]:
    """Return a context manager in which `ray.init` does not start Ray's API server.

    Without a dashboard, that server only collects usage statistics. Even with statistics disabled,
    it queries the metadata endpoints of three cloud providers, and no public setting prevents this.

    If Ray no longer has the private method, this raises `ImportError`, or `AttributeError` on
    entry, so that no cluster starts unpatched.
    """
    from ray._private.node import Node

    return patch.object(Node, "start_api_server")
