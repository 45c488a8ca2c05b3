"""`paratypes compare`"""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from rich.console import Console
from typer import Argument, Exit, Option

from paratypes.cli import options
from paratypes.cli.console import print_message, print_result
from paratypes.cli.progress import track_progress
from paratypes.cli.terminal.comparison import render_comparison, render_ranking
from paratypes.core.errors import InputError
from paratypes.io import STANDARD_STREAM, is_table, validate_output_path, write_rows, write_text
from paratypes.io.document_reader import SUFFIXES
from paratypes.io.row_writer import validate_row_format
from paratypes.results import Ranking


def run_compare(
    source_path: Annotated[
        Path, Argument(metavar="SOURCE", help="A document, or a directory of documents.")
    ],
    suspect_path: Annotated[
        Path,
        Argument(metavar="SUSPECT", help="The document to check, or a directory of them to rank."),
    ],
    peers: Annotated[
        bool, Option("--peers", help="Also compare the documents in SUSPECT with each other.")
    ] = False,
    report_path: Annotated[
        Path | None,
        Option(
            "--html",
            metavar="FILE",
            help="Write a side-by-side report; for a directory, a table that links to each report.",
        ),
    ] = None,
    full_sources: Annotated[
        bool, Option("--full-sources", help="Embed whole sources in reports, not only the matches.")
    ] = False,
    output_path: options.Output = None,
    as_json: options.Json = False,
    model: options.Model = None,
    device: options.Device = "cpu",
) -> None:
    """Find the passages of SUSPECT that are copied, paraphrased or altered from SOURCE.

    Reads .txt, .md, .docx and .pdf files. Cited quotations and reference lists are not counted.
    """
    from paratypes.comparison.comparator import ComparisonBatch, compare_documents
    from paratypes.detection.detector import Detector

    is_batch = suspect_path.is_dir()
    if peers and not is_batch:
        raise InputError(f"--peers requires a directory as SUSPECT, not {suspect_path}")
    if full_sources and not report_path:
        raise InputError("--full-sources requires --html FILE")
    if output_path == STANDARD_STREAM:
        output_path, as_json = None, True
    _validate_output_paths(report_path, output_path, source_path, suspect_path)

    detector = Detector(model, device=device)
    if is_batch:
        with Console(stderr=True).status("Indexing"):
            batch = ComparisonBatch(source_path, suspect_path, peers, detector)
        results = track_progress(batch.stream_results(), range(batch.suspect_count))
        ranking = Ranking.from_results(results)
    else:
        with Console(stderr=True).status("Comparing"):
            ranking = Ranking((compare_documents(source_path, suspect_path, detector),))

    if output_path:
        write_rows(output_path, ranking.to_table() if is_table(output_path) else ranking.to_dicts())
    if report_path:
        report_path = _write_reports(ranking, report_path, is_batch, full_sources)
    if as_json:
        write_rows(STANDARD_STREAM, ranking.to_dicts())
    elif is_batch:
        print_result(render_ranking(ranking))
    else:
        print_result(render_comparison(ranking.comparisons[0], with_matches=report_path is None))
    for note in ranking.notes:
        print_message(f"note: {note}")
    for failure in ranking.failures:
        print_message(f"error: {failure.error}")
    for path in filter(None, (output_path, report_path)):
        print_message(f"wrote {path}")
    if ranking.failures:
        raise Exit(1)


def _validate_output_paths(
    report_path: Path | None, output_path: Path | None, source_path: Path, suspect_path: Path
) -> None:
    """Reject a path that is unwritable, could overwrite a document, or would become a suspect."""
    if report_path and not (suspect_path.is_dir() and report_path.is_dir()):
        options.validate_report_path(report_path, source_path, suspect_path)
    if output_path:
        validate_output_path(output_path, source_path, suspect_path)
        if output_path.suffix.lower() in SUFFIXES:
            raise InputError(f"--output takes a name like results.csv, not {output_path}")
        validate_row_format(output_path)
    for path in filter(None, (report_path, output_path)):
        if path.resolve().is_relative_to(suspect_path.resolve()):
            raise InputError(f"{path} would be checked in the next run: write it outside SUSPECT")


def _write_reports(ranking: Ranking, path: Path, is_batch: bool, full_sources: bool) -> Path:
    """Write the report, or the ranking page and a report per suspect. Return the page's path."""
    from paratypes.views.html import render_ranking_page, report

    if not is_batch:
        write_text(path, report(ranking.comparisons[0], full_sources=full_sources))
        return path
    if path.is_dir() or not path.suffix:
        path.mkdir(exist_ok=True)
        path /= "index.html"
    report_urls = {}
    for comparison in ranking.comparisons:
        relative_path = Path(f"{path.stem}_files", f"{comparison.suspect.name}.html")
        (path.parent / relative_path).parent.mkdir(parents=True, exist_ok=True)
        write_text(path.parent / relative_path, report(comparison, full_sources=full_sources))
        url = quote(relative_path.as_posix(), errors="surrogateescape")
        report_urls[comparison.suspect.name] = url
    write_text(path, render_ranking_page(ranking, report_urls))
    return path
