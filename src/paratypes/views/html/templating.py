"""The Jinja environment. Every value is escaped unless it is `Markup`."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from paratypes.core.typology import TYPES, find_type
from paratypes.views.formatting import format_excerpt, format_percent
from paratypes.views.html.highlights import segment_document, segment_text, shorten_to_context
from paratypes.views.verdicts import describe_verdict, get_severity, is_uncertain, sort_changes

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def render_template(
    name: str, directory: Path = _TEMPLATE_DIRECTORY, /, **context: object
) -> Markup:
    """Render the template file `name` in `directory` with the variables in `context`."""
    return Markup(_get_environment(directory).get_template(name).render(context))


@cache
def _get_environment(directory: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(directory),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        TYPES=TYPES,
        describe_verdict=describe_verdict,
        enumerate=enumerate,
        find_type=find_type,
        get_severity=get_severity,
        is_uncertain=is_uncertain,
        segment_document=segment_document,
        segment_text=segment_text,
        shorten_to_context=shorten_to_context,
        sort_changes=sort_changes,
    )
    environment.filters.update(
        csp_hash=_compute_csp_hash, excerpt=format_excerpt, percent=format_percent
    )
    return environment


def _compute_csp_hash(source: str) -> str:
    """Return the Content Security Policy hash that allows an inline script or style."""
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
