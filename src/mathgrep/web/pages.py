"""The views of the web page. Each has a URL, and is rendered entirely on the server."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

import mathgrep
from mathgrep.display import links, templating
from mathgrep.exercises.lists import FILE_SUFFIXES, MAX_FILE_BYTES
from mathgrep.exercises.worksheet.printing import mathml_of
from mathgrep.exercises.worksheet.wording import runs_of
from mathgrep.search.query import read_query
from mathgrep.web import api, palette, suggestions
from mathgrep.web.api import Given
from mathgrep.web.parameters import (
    MOST_HITS,
    Document,
    Search,
    Typeset,
    checked,
    filters_in,
)
from mathgrep.web.reader import Reader

_TEMPLATES = templating.environment(Path(__file__).with_name("templates"), linked=True)
_TEMPLATES.globals.update(runs_of=runs_of, mathml_of=mathml_of, uploads=FILE_SUFFIXES)
_TEMPLATES.globals.update(largest_upload=MAX_FILE_BYTES)
_TEMPLATES.filters["json"] = lambda value: msgspec.json.encode(value).decode()
_TEMPLATES.globals.update(suggestions=suggestions, keys=palette.ROWS, read_query=read_query)
_FORMS = {"/": "search", "/compare": "compare", "/families": "families"}
_HITS_AT_A_TIME = 10


def search(index: mathgrep.Index, given: Given) -> Response:
    contents = index.contents()
    if not str(given.get("q", "")).strip():
        examples = suggestions.examples_from(index)
        return page("search", given, contents=contents, totals=index.info(), examples=examples)
    asked = checked(Search, given)
    hits, wanted = api.hits_for(index, asked), asked.k
    is_last = len(hits) < wanted or asked.offset + len(hits) == hits.total
    more = None if is_last or wanted == MOST_HITS else min(wanted + _HITS_AT_A_TIME, MOST_HITS)
    return page("search", given, contents=contents, hits=hits, more=more, is_last=is_last)


def document(index: mathgrep.Index, given: Given) -> Response:
    asked = checked(Document, given)
    return page("document", given, reader=Reader(index, asked))


def compare(_index: mathgrep.Index, given: Given) -> Response:
    if "a" in given and "b" in given:
        return page("compare", given, found=api.comparison_for(given))
    return page("compare", given)


def typeset(_index: mathgrep.Index, given: Given) -> Response:
    """Renders the preview that appears under an input box as the user types."""
    asked = checked(Typeset, given)
    return page("typeset", given, text=asked.text, is_query=asked.query)


def failure(path: str, given: Given, problem: HTTPException) -> Response:
    """Renders an error on the page that caused it, so that the form keeps what was typed."""
    return page(_FORMS.get(path, "layout"), given, problem.status_code, problem=problem)


def page(name: str, given: Mapping[str, object], status: int = 200, **values: object) -> Response:
    fields = {key: str(value) for key, value in given.items()}
    with links.keeping(filters_in(given)):
        markup = _TEMPLATES.get_template(f"{name}.html").render(page=name, given=fields, **values)
    return HTMLResponse(markup, status)
