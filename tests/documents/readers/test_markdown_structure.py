"""The structure that the dialects of Markdown give."""

import json

import pytest
from reading import outline

from mathgrep.documents.readers import markdown, notebook, text


@pytest.fixture
def read(write):
    def read(content):
        path = write("notes.md", content)
        return markdown.read(path, path.parent).documents[0].passages

    return read


CASES = {
    "# A {#a}\n(b)=\n## 2.1 B\n## C\n:label:`c`\n\n<a id='d'></a>\n\n## D {-}": [
        "[heading #a] A", "[heading 2.1 #b] 2.1 B", "[heading #c] C", "[heading #d] D",
    ],
    "# Notation\n:label:`a`\n\nB": ["[heading #a] Notation", "[definition] B"],
    "$$a$$\n:eqlabel:`b`\n\n$$c$$ {#eq-d}\n\n$$e$$ (f)\n\n$$g$$ (2)\n\n$$h (\\#eq:i)$$": [
        "$$a$$#b $$c$$#eq-d $$e$$#f $$g$$(2) $$h$$#eq:i"
    ],
    "So $a$ (roughly)": ["So $a$ (roughly)"],
    "```{math}\n:label: a\nb\n```\nBy {eq}`a`, @eq-c, \\@ref(eq:d) and [this](#a).": [
        "$$b$$#a", "By <a>(a)</>, <eq-c>(eq-c)</>, <eq:d>(eq:d)</> and <a>this</>."
    ],
    "See :numref:`fig_a`.\n![An $x$.](a.svg)\n:width:`4px`\n:label:`fig_a`\nMore.": [
        "See <fig_a>Figure a</>.", "[caption #fig_a] An $x$.<figure/>", "More.",
    ],
    "![](a.png){#fig-a}": ["[caption #fig-a] Figure<figure/>"],
    "```{figure} a.png\n:name: b\nC\n```": ["[caption #b] <figure/>C"],
    "```{r a, fig.cap='B'}\nplot(x)\n```": ["[caption #a] <code/>B"],
    "```{prf:definition} Ring\n:label: a\nA *ring* is:\n1. b\n1. c\n```\nD": [
        "[definition Ring #a] Definition (Ring). A <term>ring</> is:",
        "[definition Ring #a] >1. b", "[definition Ring #a] >2. c", "D",
    ],
    "::: {#thm-a}\n## Euler\nB\n\n::: proof\nC\n:::\n:::\nD": [
        "[theorem Euler #thm-a] Theorem (Euler). B", "[theorem Euler #thm-a] [proof] Proof. C", "D",
    ],
    '::: {.lemma #a name="Zorn"}\nB\n:::\n```{theorem, c, name="D"}\nE\n```': [
        "[theorem Zorn #a] Lemma (Zorn). B", "[theorem D #c] Theorem (D). E",
    ],
    "> [!theorem]- Green\n> A ^b-12\n\n> [!NOTE]\n> C\n\n> D": [
        "[theorem Green #b-12] Theorem (Green). A", "[remark] Note. C", "D",
    ],
    '!!! info "Lemma 2: Zorn"\n    A\n\n??? lemma "Lemma"\n    B\n\n!!! note "Why"\n    C': [
        "[theorem 2 Zorn] Lemma 2: Zorn. A", "[theorem] Lemma. B", "[remark Why] Why. C",
    ],
    "- :::tip\n  A\n\nB": ["[remark] >• Tip. A", "B"],
    "<details><summary>Proof</summary>\n\nA\n\n</details>\n\n<h2 id=b>C</h2>": [
        "[proof] Proof. A", "[heading #b] C",
    ],
    "**Theorem 1** (Euler). A\n\n    code": [
        "[theorem 1 Euler] <strong>Theorem 1</> (Euler). A<code/>"
    ],
    "| a | `b` |\n|-|-|\n| | $c$ |\n\n: D {#tbl-e}": [
        "[table] a\t<code>b</>", "[table] \t$c$", "[caption #tbl-e] D",
    ],
    "```{list-table}\n:name: a\n* - b\n  - c\n* - d\n  - e\n```": [
        "[table #a] b\tc", "[table #a] d\te"
    ],
    "3. a\n   - b\n\n   c\n4. d": [">3. a", ">>• b", "> c", ">4. d"],
}  # fmt: skip


@pytest.mark.parametrize("written", CASES)
def test_each_dialect_gives_its_structure(read, written):
    assert outline(read(written)) == CASES[written]


def test_sections_follow_the_levels_of_headings(read):
    assert read("# A\n### B\nC\n---\nD")[-1].section == ("A", "C")


@pytest.mark.parametrize(("reader", "name"), [(markdown, "a.md"), (text, "a.txt")])
def test_a_formula_knows_its_column(write, reader, name):
    path = write(name, "é $a$ $b$\n\n> So $$c\nd$$ $e$")
    [document] = reader.read(path, path.parent).documents
    places = [(math.line, math.column, math.display) for _, math in document.formulas()]
    assert places == [(1, 3, False), (1, 7, False), (3, 6, True), (4, 5, False)]


def test_an_exercise_and_its_solution_may_span_cells(write):
    sources = [
        ("markdown", "## Work\n```{exercise-start}\n:label: a\n```\nDo it."),
        ("code", "x = 1"),
        ("markdown", "Now.\n```{exercise-end}\n```\n```{solution} a\nDone.\n```\nAfter."),
    ]
    cells = [{"cell_type": kind, "source": source} for kind, source in sources]
    path = write("a.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    passages = notebook.read(path, path.parent).documents[0].passages
    assert outline(passages[1:]) == [
        "[exercise #a] Exercise. Do it.<code/>\nNow.",
        "[solution] Solution. Done.",
        "After.",
    ]
    assert (passages[1].solution, passages[-1].section) == ((2, 3), ("Work",))
