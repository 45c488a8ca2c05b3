"""Render a detector's evaluation report for the terminal."""

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from paratypes.evaluation.detector import DetectorReport


def render_detector_report(report: DetectorReport) -> RenderableType:
    """Render the overall metrics, then one table for each per-type or per-class metric."""
    tables: dict[str, Table] = {}
    for name, estimate in report.metrics.items():
        heading, label = name.split("/", 1) if "/" in name else ("", name)
        if heading not in tables:
            tables[heading] = _create_metric_table(heading or "metric")
        tables[heading].add_row(
            Text(label),  # an error class from the gold file is not markup
            f"{estimate.value:.1f}",
            f"{estimate.low:.1f} - {estimate.high:5.1f}",
            f"{report.baseline[name]:.1f}" if name in report.baseline else "",
            f"{estimate.count:,}",
        )
    summary = f"Pairs: {report.pair_count:,}"
    if report.failure_count:
        summary += f", of which {report.failure_count:,} failed and count as wrong"
    return Group(summary, *(part for table in tables.values() for part in ("", table)))


def _create_metric_table(heading: str) -> Table:
    titles = "%", "95% interval", "word diff", "count"
    value_columns = (Column(title, justify="right", overflow="fold") for title in titles)
    label_column = Column(heading, min_width=25, overflow="fold")
    return Table(label_column, *value_columns, box=None, pad_edge=False)
