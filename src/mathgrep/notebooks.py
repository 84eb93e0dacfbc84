"""Lets results show themselves typeset in Jupyter."""


class Displayable:
    def _repr_html_(self) -> str:
        # The one import that runs upwards: only a notebook ever calls this.
        from mathgrep.display import for_notebook

        return for_notebook(self)
