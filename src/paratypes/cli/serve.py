"""`paratypes serve`"""

import signal
from ipaddress import ip_address
from typing import Annotated

from typer import Option

from paratypes.cli import options
from paratypes.cli.console import print_message
from paratypes.cli.extras import require_extra


def run_serve(
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="0 selects a free port.")
    ] = 8000,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="By default, only this machine can connect.")
    ] = "127.0.0.1",
    allowed_hosts: Annotated[
        list[str] | None,
        Option(
            "--allow-host", metavar="NAME", help="An additional host name to accept. Repeatable."
        ),
    ] = None,
    model: options.Model = None,
    generator_model: Annotated[
        str | None, Option("--generator", metavar="MODEL", help="Like --model, for the generator.")
    ] = None,
    base: options.Base = None,
    device: options.Device = "cpu",
) -> None:
    """Serve the web page and the JSON API."""
    with require_extra("web"):
        from paratypes.web import server
    from paratypes.detection.detector import Detector
    from paratypes.generation.generator import Generator
    from paratypes.web.models import ModelRegistry

    with server.create_listener(host, port) as listener:
        detector = Detector(model, device=device)
        models = ModelRegistry(
            detector, lambda: Generator(generator_model, detector, base, device=device)
        )
        app = server.create_app(models, [host, *(allowed_hosts or ())])
        if not ip_address(listener.getsockname()[0]).is_loopback:
            print_message(
                f"warning: there is no login, so anyone who can reach {host} can use this server"
            )
        print_message(
            f"serving at {server.get_url(listener)} (API reference at /docs); Ctrl+C stops"
        )
        # After shutdown the server re-raises SIGINT; the default handler exits without waiting
        # for worker threads.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.create_server(app).run([listener])
