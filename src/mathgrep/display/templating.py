"""Sets up the Jinja templates that render results."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mathgrep.display import fields, links, prose, trees, typesetting

STYLESHEET = Path(__file__).with_name("results.css")


def environment(*folders: Path, linked: bool) -> Environment:
    """Loads the result templates and those in `folders`.

    `linked` turns on links to the server's pages, which a notebook does not have.
    """
    templates = Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        extensions=["jinja2.ext.loopcontrols"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(linked=linked, links=links, trees=trees, typesetting=typesetting)
    templates.globals.update(prose=prose, record_fields=fields)
    return templates


def for_notebook(result: object) -> str:
    """Renders a hit, a comparison, a group, or a list of hits or groups, with its styles."""
    kinds = {kind.__name__ for kind in type(result).__mro__}
    styles = STYLESHEET.read_text(encoding="utf-8")
    template = _unlinked().get_template("notebook.html")
    return template.render(result=result, kinds=kinds, styles=styles)


@cache
def _unlinked() -> Environment:
    return environment(linked=False)
