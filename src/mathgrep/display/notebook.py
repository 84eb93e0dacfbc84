"""Lets results show themselves typeset in Jupyter."""


class Displayable:
    def _repr_html_(self) -> str:
        from mathgrep.display.templating import for_notebook  # Only a notebook waits for Jinja.

        return for_notebook(self)
