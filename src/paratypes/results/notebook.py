"""Rich display of results in Jupyter notebooks."""

from typing import Any


class NotebookDisplayMixin:
    """Implements IPython's `_repr_html_` protocol with the HTML renderer."""

    def _repr_html_(self: Any) -> str:
        from paratypes.views.html import render_notebook_output  # Jinja is slow to import

        return render_notebook_output(self)
