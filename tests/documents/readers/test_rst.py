import pytest
from docutils.parsers.rst import directives, roles
from reading import outline, shown

from mathgrep import Error
from mathgrep.documents.readers import rst


@pytest.fixture
def read(write):
    def read(content):
        path = write("notes.rst", content)
        [document] = rst.read(path, path.parent).documents
        return document

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So :math:`a_1 *b*` and\n`\\{c\\}`:math:.", [(1, "a_1 *b*"), (2, r"\{c\}")]),
        (
            ".. math:: a\n   :label: one\n\n.. math::\n\n   b\n\n   c",
            [(1, "a"), (6, "b"), (8, "c")],
        ),
        (
            ".. math::\n   :nowrap:\n\n   \\begin{align}\n   a\\\\\n\n   b\n   \\end{align}",
            [(5, "a"), (7, "b")],
        ),
        ("- one\n\n  .. note:: :math:`a`\n\n     .. math:: b", [(3, "a"), (5, "b")]),
        (".. prf:theorem:: On :math:`a`\n   :label: b\n\n   :math:`c`", [(1, "a"), (4, "c")]),
        ("On :math:`a`\n============\n\n:math:`b`\n   :math:`c`", [(1, "a"), (4, "b"), (5, "c")]),
        ("= =========\na :math:`b`\nc :math:`d`\n= =========", [(2, "b"), (3, "d")]),
        ("+-----------+\n| :math:`a` |\n+-----------+", [(2, "a")]),
        (".. list-table::\n\n   * - :math:`a`\n     - b", [(3, "a")]),
        ("| :math:`a`\n| :math:`b`\n\n:c: :math:`d`", [(1, "a"), (2, "b"), (4, "d")]),
        (".. [1] :math:`a`\n.. _b: https://example.org\n.. :math:`c`", [(1, "a")]),
        ("::\n\n   :math:`a`\n\n>>> $b$\n\n.. code:: sh\n\n   $c$\n\n``:math:`d` $e$``", []),
        ("`a`\n\n.. default-role:: math\n\n`b`\n\n.. default-role::\n\n`c`", [(5, "b")]),
        ("`a` and `\\alpha`", [(1, "a"), (1, r"\alpha")]),
        ("`a`, `C:\\Users` and `b^2`", [(1, "b^2")]),
        (".. role:: m(math)\n\n:m:`a`", [(3, "a")]),
        ("See\n|a|.\n\n.. |a| replace:: :math:`b`", [(2, "b")]),
        ("From $5 to $6 \\(see\\),\n$a_1$ and \\$b\\$", [(2, "a_1")]),
        (".. raw:: latex\n\n   \\[a\\]\n\n:raw-latex:`$b$`", [(3, "a"), (5, "b")]),
        (".. image:: https://latex.codecogs.com/png.latex?a%5E2", [(1, "a^2")]),
        ("a\u2028b\x0cc\n\n:math:`d`", [(3, "d")]),
    ],
)
def test_formulas_and_their_lines(read, text, expected):
    assert [(math.line, math.source) for _, math in read(text).formulas()] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A **b** *c* ``d`` e_ `f <g>`_ [1]_ h\\ i 2 * 3", ["A b c d e f hi 2 * 3"]),
        (":ref:`a` :ref:`b <c>` :py:func:`~d.e` :term:`f` :cite:p:`g`", ["a b e f"]),
        ("Since\n\n.. math:: a,\n\nit holds.\n\nNext.", ["Since ‹a,› it holds.", "Next."]),
        (".. figure:: a.png\n   :alt: b\n      c\n\n   The axis", ["The axis"]),
        (".. toctree::\n\n   a\n\n.. automodule:: b\n   :members:", []),
        ("A |b|\n\n.. |b| unicode:: U+3B1 .. alpha", ["A α"]),
        ("Title\n====\n\nA", ["Title", "A"]),
    ],
)
def test_words_are_free_of_markup(read, text, expected):
    assert [shown(passage) for passage in read(text).passages] == expected


def test_the_first_heading_is_the_title(read):
    assert read(".. _top:\n\n====\nOn x\n====\n\nMore\n----\n").title == "On x"


def test_a_malformed_table_keeps_its_formulas(read):
    assert [math.source for _, math in read("+----+\n| :math:`a` |\n+----+").formulas()] == ["a"]


def test_macros_in_raw_latex_are_expanded(read):
    [(_, math)] = read(".. raw:: latex\n\n   \\def\\v{x}\n\n:math:`\\v`").formulas()
    assert math.expanded == "x"


def test_nothing_else_is_read_printed_or_registered(read, write, capfd):
    private = write("private.txt", "secret")
    write("docutils.conf", "[general]\nreport_level: 1\nwarning_stream: log.txt\n")
    registered = dict(roles._roles), dict(directives._directives)
    document = read(
        f".. include:: {private}\n\n.. literalinclude:: {private}\n\n"
        f".. raw:: latex\n   :file: {private}\n\n.. csv-table::\n   :file: {private}\n\n"
        f".. |a| raw:: html\n   :file: {private}\n\n.. |b|\n   include:: {private}\n\n"
        f"- .. include:: {private}\n\n.. role:: own(math)\n\nOpen |a|\n====\n  *a\n b"
    )
    words = " ".join(map(shown, document.passages))
    assert "Open" in words
    assert "secret" not in words
    assert capfd.readouterr() == ("", "")
    assert (roles._roles, directives._directives) == registered
    assert not private.with_name("log.txt").exists()


def test_substitutions_cannot_multiply_a_text(read):
    levels = "".join(f".. |a{n + 1}| replace:: {f'|a{n}| ' * 10}\n" for n in range(9))
    text = f"{levels}.. |b| replace:: {'long ' * 200}\n\n|a9| {'|b| ' * 100}"
    assert len(" ".join(map(shown, read(text).passages))) < len(text)


def test_blocks_nested_too_deeply_are_refused(read):
    with pytest.raises(Error, match="nested too deeply"):
        read("- " * 2000 + "a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".. _a:\n\nB\n=\n\nSee :ref:`c <a>`::\n\n  d", ["[heading #a] B", "See <a>c</>:<code/>"]),
        (".. math:: a\n   :label: b\n\nBy :eq:`b`.", ["$$a$$#b", "By <b>(b)</>."]),
        (".. prf:definition:: Ring\n   :label: a\n\n   An *:math:`R`-ring* is **b**.",
         ["[definition Ring #a] Definition (Ring). An <term>$R$-ring</> is <term>b</>."]),
        (".. note:: A\n\n.. admonition:: Lemma 2\n\n   B",
         ["[remark] Note. A", "[theorem 2] Lemma 2. B"]),
        ("(b) c\n\n    - d\n(c) :dfn:`e`", [">(b) c", ">>• d", ">(c) <term>e</>"]),
        (".. figure:: a.png\n   :name: b\n\n   C", ["[caption #b] <figure/>C"]),
        (".. list-table:: A\n\n   * - b\n     - c\n\n= =\nd e\n= =",
         ["[caption] A", "[table] b\tc", "[table] d\te"]),
    ],
)  # fmt: skip
def test_structure(read, text, expected):
    assert outline(read(text).passages) == expected


def test_sections_follow_the_underlines(read):
    assert read("A\n=\n\nB\n-\n\nC\n-\n\nD").passages[-1].section == ("A", "C")
