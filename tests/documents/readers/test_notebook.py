import json

import pytest

from mathgrep import Error
from mathgrep.documents.readers import notebook


def read(write, content):
    path = write("notes.ipynb", content if isinstance(content, str) else json.dumps(content))
    [document] = notebook.read(path, path.parent).documents
    return document


def places(document):
    return [(document.passages[n].cell, math.line, math.source) for n, math in document.formulas()]


def test_text_cells_and_typeset_outputs_are_read(write):
    outputs = [{"text": "$no$"}, {"data": {"text/latex": ["$b$"], "text/plain": "$no$"}}]
    cells = [
        {"cell_type": "code", "source": "print('$no$')"},
        {"cell_type": "markdown", "source": ["# Heat\n", "\n", "Let $a$ be"]},
        {"cell_type": "code", "source": "b", "outputs": outputs},
        {"cell_type": "raw", "source": "$no$"},
        {"cell_type": "code", "source": "%%latex\n\\[c\\]"},
        {"cell_type": "code", "source": "%%markdown\n\n$d$"},
    ]
    document = read(write, {"nbformat": 4, "cells": cells})
    assert document.title == "Heat"
    assert places(document) == [(2, 3, "a"), (3, None, "b"), (5, 2, "c"), (6, 3, "d")]


def test_format_3(write):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["On $a$"]},
        {"cell_type": "code", "input": ["b"], "outputs": [{"latex": ["$$b$$"]}]},
    ]
    document = read(write, {"nbformat": 3, "worksheets": [{"cells": cells}]})
    assert document.title == "On $a$"
    assert places(document) == [(1, 1, "a"), (2, None, "b")]


def test_a_magic_cell_and_its_output_count_once(write):
    output = {"data": {"text/latex": "$a$"}}
    cell = {"cell_type": "code", "source": "%%latex\n$a$", "outputs": [output]}
    assert places(read(write, {"nbformat": 4, "cells": [cell]})) == [(1, 2, "a")]


def test_macros_reach_later_cells(write):
    cells = [{"cell_type": "markdown", "source": text} for text in (r"$\def\v{x}$", r"$\v$")]
    *_, (_, math) = read(write, {"nbformat": 4, "cells": cells}).formulas()
    assert math.expanded == "x"


@pytest.mark.parametrize("content", ["", "{", "[]", "{}", '{"nbformat": 4, "cells": [1]}'])
def test_other_json_is_refused(write, content):
    with pytest.raises(Error, match="not a notebook"):
        read(write, content)


def with_output(data):
    return {"nbformat": 4, "cells": [{"cell_type": "code", "outputs": [{"data": data}]}]}


def test_an_html_output_gives_its_formulas_once(write):
    page = r"<script>$a$</script><td>$5</td><td>\(b &lt; c\)</td><math><mi>d</mi></math>"
    found = places(read(write, with_output({"text/html": page})))
    assert found == [(1, None, "b < c"), (1, None, "<math><mi>d</mi></math>")]
    both = with_output({"text/html": "$e$", "text/latex": "$e$"})
    assert places(read(write, both)) == [(1, None, "e")]


def test_what_only_python_writes_in_json_is_accepted(write):
    data = {"application/json": [float("nan"), float("-inf")], "text/latex": "$a\ud800$"}
    assert places(read(write, with_output(data))) == [(1, None, "a?")]
