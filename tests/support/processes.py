"""Run the `paratypes` command in a subprocess."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

COMMAND = [sys.executable, "-m", "paratypes"]


def run_in_terminal(*arguments, **environment_overrides):
    """Run the command in a pseudoterminal, and return its standard output and error."""
    controller, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment_overrides
    output = b""
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=terminal, stderr=terminal, env=environment
    ):
        os.close(terminal)
        with suppress(OSError):  # Linux raises EIO when the terminal side closes
            while chunk := os.read(controller, 4096):
                output += chunk
    os.close(controller)
    return output.decode()
