"""`paratypes types`"""

from dataclasses import asdict

from paratypes.cli import options
from paratypes.cli.console import print_result
from paratypes.cli.terminal.results import render_types
from paratypes.core.typology import TYPES
from paratypes.io import STANDARD_STREAM, write_rows


def list_types(as_json: options.Json = False) -> None:
    """List the paraphrase types, with an example of each."""
    if as_json:
        write_rows(STANDARD_STREAM, map(asdict, TYPES))
    else:
        print_result(render_types())
