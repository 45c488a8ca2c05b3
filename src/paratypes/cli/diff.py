"""`paratypes diff`"""

import json
from pathlib import Path
from typing import Annotated

from rich.console import Console
from typer import Argument, Option

from paratypes.cli import options
from paratypes.cli.console import print_message, print_result
from paratypes.cli.detect import FailOn, exit_on_effects, parse_effects
from paratypes.io import write_text


def run_diff(
    old_path: Annotated[Path, Argument(metavar="OLD", help="The earlier version.")],
    new_path: Annotated[Path, Argument(metavar="NEW", help="The later version.")],
    report_path: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Write the redline as a web page.")
    ] = None,
    as_json: options.Json = False,
    fail_on_values: FailOn = None,
    model: options.Model = None,
    device: options.Device = "cpu",
) -> None:
    """Show what NEW alters, adds, deletes, rewords and moves in OLD.

    Reads .txt, .md, .docx and .pdf files. With git: git difftool -y -x 'paratypes diff'
    """
    from paratypes.cli.terminal.redline import render_diff
    from paratypes.detection.detector import Detector
    from paratypes.diffing.differ import diff_documents

    fail_on = parse_effects(fail_on_values or [])
    if report_path:
        options.validate_report_path(report_path, old_path, new_path)
    with Console(stderr=True).status("Comparing"):
        diff = diff_documents(old_path, new_path, Detector(model, device=device))
    if report_path:
        from paratypes.views.html import render_redline_page

        write_text(report_path, render_redline_page(diff))
    if as_json:
        print(json.dumps(diff.to_dict()))
    else:
        print_result(render_diff(diff, with_edits=report_path is None))
    for note in diff.notes:
        print_message(f"note: {note}")
    if report_path:
        print_message(f"wrote {report_path}")
    exit_on_effects(diff, fail_on)
