"""The search box for other sites: its script, and the hits that it shows."""

from functools import cache
from pathlib import Path

import msgspec
from starlette.responses import Response

import mathgrep
from mathgrep.display import templating
from mathgrep.web import api
from mathgrep.web.parameters import Search, checked

_FILES = Path(__file__).with_name("embedding")
_TEMPLATES = templating.environment(_FILES, linked=False)


def script(_index: mathgrep.Index, _given: api.Given) -> Response:
    return Response(_script(), 200, {"cache-control": "max-age=3600"}, "text/javascript")


def hits(index: mathgrep.Index, given: api.Given) -> Response:
    """Renders hits for a site's visitors, who are shown no path of this machine."""
    asked = checked(Search, given)
    found = api.hits_for(index, asked)
    markup = _TEMPLATES.get_template("widget.html").render(hits=found)
    return api.as_json({"markup": markup, "count": len(found), "notices": found.notices})


@cache
def _script() -> str:
    """The styles are part of the script, so a site's security policy need not name them."""
    sheets = templating.STYLESHEET, _FILES / "widget.css"
    styles = msgspec.json.encode("".join(one.read_text("utf-8") for one in sheets)).decode()
    return (_FILES / "widget.js").read_text("utf-8").replace('"STYLES"', styles)
