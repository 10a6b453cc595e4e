"""An extension for the reader of docstrings behind the API page."""

from typing import Any

import griffe


class BareExamples(griffe.Extension):
    """Gives its heading to an example that has none. Markdown would take the `>>>` for a quotation."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring and "Examples\n---" not in obj.docstring.value:
            obj.docstring.value = obj.docstring.value.replace("\n\n>>>", "\n\nExamples\n--------\n>>>", 1)
