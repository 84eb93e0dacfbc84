"""Lets results show themselves typeset in Jupyter."""


class Displayable:
    def _repr_html_(self) -> str:
        # This is imported late, so that only notebooks wait for Jinja to load.
        from mathgrep.display.templating import for_notebook

        return for_notebook(self)
