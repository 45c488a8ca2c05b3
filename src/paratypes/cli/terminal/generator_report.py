"""Render a generator's evaluation report for the terminal."""

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from paratypes.evaluation.generator import GeneratorReport
from paratypes.views.formatting import escape_control_characters


def render_generator_report(report: GeneratorReport) -> RenderableType:
    """Render the metrics next to those of both baselines, then the metric signatures."""
    metrics_by_title = {
        "%": report.metrics,
        "copy": report.copy_metrics,
        "reference": report.reference_metrics,
    }
    value_columns = (Column(title, justify="right", overflow="fold") for title in metrics_by_title)
    table = Table(Column("metric", overflow="fold"), *value_columns, box=None, pad_edge=False)
    for name in report.metrics:
        table.add_row(name, *(f"{metrics[name]:.1f}" for metrics in metrics_by_title.values()))
    signatures = (
        Text(escape_control_characters(f"{name}: {signature}"))
        for name, signature in report.signatures.items()
    )
    summary = f"Requests: {report.request_count:,}, failed: {report.failure_count:,}"
    return Group(summary, "", table, "", *signatures)
