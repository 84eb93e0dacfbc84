import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import shown

from mathgrep.documents.readers import markdown
from mathgrep.documents.readers.passages import Passages


@pytest.fixture
def read(write):
    def read(content):
        path = write("notes.md", content)
        [document] = markdown.read(path, path.parent).documents
        return document

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"*a* $x_1 * y_2 * \{z\}$", [(1, r"x_1 * y_2 * \{z\}")]),
        ("# On $a$\n\n- one\n  $b$\n\n> $c$", [(1, "a"), (4, "b"), (6, "c")]),
        ("| a | b |\n|---|---|\n| $|x|$ | $5 |\n| $6 | $y$ |", [(3, "|x|"), (4, "y")]),
        ("so $$a\n+ b\n=\n\nc\n$$\nand $d$", [(1, "a\n+ b\n=\n\nc"), (7, "d")]),
        ("> $$\n> a\n> > b\n> $$", [(1, "a\n > b")]),
        ("`$a$` ``$b ` c$`` <code>$d$</code> `$` $e$", [(1, "e")]),
        ("```sh\necho $a$ $$\n```\n$$b$$\n\n    $c$\n\n~~~\n$d$\n~~~", [(4, "b")]),
        ("<!-- $a$\n\n$b$ -->\n<pre>\n$c$\n</pre>\n\n%%\n$d$\n\n%%\n%% $e$ %%", []),
        ("[a](https://example.org/?$top=1) $b$", [(1, "b")]),
        ("<div>\n<b>$a &lt; b$</b>\n</div>", [(2, "a < b")]),
        (r"\(a\) \[b^2\] \[1\] \(see above\)", [(1, "a"), (1, "b^2")]),
        (r"\\(a\_1\\) and \\[b\\]", [(1, "a_1"), (1, "b")]),
        ("$`a$b`$\n\n```math\nc\n```\n```math\n$$d$$\n```", [(1, "a$b"), (4, "c"), (7, "d")]),
        ("{math}`a`\n```{math}\n:label: x\n\nb\n\nc\n```", [(1, "a"), (5, "b"), (7, "c")]),
        ("```{math} a\n```\n:::{math}\n---\nlabel: x\n---\nb\n:::", [(1, "a"), (7, "b")]),
        ("````{exercise}\n$a$\n```{code-cell}\n$b$\n```\n$c$\n````", [(2, "a"), (6, "c")]),
        (":::{note}\n$a$\n:::\n:::{code-block} sh\n$b$\n:::", [(2, "a")]),
        ("```{r, echo=FALSE}\nx$a$b\n```\n`r x$a` $c$", [(4, "c")]),
        (
            '!!! note "On $a$"\n\n    === "Tab"\n\n\n        $b$\n\n$c$',
            [(1, "a"), (6, "b"), (8, "c")],
        ),
        ("[^1]: $a$\n\n    $b$", [(1, "a"), (3, "b")]),
        ("```{=latex}\n\\[a^2\\]\n```", [(2, "a^2")]),
        ("---\nprice: $a$\n---\n$b$", [(4, "b")]),
    ],
)
def test_formulas_and_their_lines(read, text, expected):
    assert [(math.line, math.source) for _, math in read(text).formulas()] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A **bold** [link](x) &amp; `code`, \\$5.", ["A bold link & code, $5."]),
        ("Since\n\n$$a,$$\n\nit holds.\n\nNext.", ["Since ‹a,› it holds.", "Next."]),
        ("Thus\n```{math}\na.\n```\nwe go on", ["Thus ‹a.› we go on"]),
        ("| a | b |\n|---|---|\n| c | $d$ |", ["a b", "c ‹d›"]),
        ("<ul><li>a</li><li>b<br>c</li></ul>", ["a", "b c"]),
        ("(top)=\n# A {#b .c}\nSee {cite}`d` {ref}`this <e>` {term}`f`", ["A", "See [d] this f"]),
        ("> [!tip] A\n> [[b|c]] ![[d.png]] ==e==[^1]", ["A. c e"]),
        ("::: {.callout-note}\nA [@b]\n\n$$c$$ {#eq-d}\n:::", ["Note. A ‹c›"]),
        ("```{admonition} A\n:class: b\nC\n```", ["A. C"]),
        ("A <https://example.org> <b:%EF%B7%909%EF%B7%91>", ["A <b:%EF%B7%909%EF%B7%91>"]),
        ("A \\{math}`b`", ["A ‹b›"]),
        ("![The $a$ axis](b.png)", ["The ‹a› axis"]),
    ],
)
def test_words_are_free_of_markup(read, text, expected):
    assert [shown(passage) for passage in read(text).passages] == expected


def test_passages_keep_their_lines_after_a_long_formula(read):
    assert [passage.line for passage in read("$$\na\n$$\n\n# B\n\nC").passages] == [1, 5, 7]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntitle: "A: b"\n---\n# C', "A: b"),
        ("---\ntitle: [\n---\n# C", "C"),
        ("```\n# A\n```\nOn *the* $x^2$\n===\n# C", "On the $x^2$"),
        ("Words.", None),
    ],
)
def test_title(read, text, title):
    assert read(text).title == title


@pytest.mark.parametrize(
    "definition",
    [
        "---\nmath:\n  '\\half': '#1/2'\n---",
        "---\nmath:\n  '\\half':\n    macro: '#1/2'\n---",
        "---\nheader-includes:\n  - \\newcommand{\\half}[1]{#1/2}\n---",
        "\\newcommand{\\half}[1]{#1/2}",
    ],
)
def test_macros_are_expanded(read, definition):
    [(_, math)] = read(definition + "\n\n$\\half{x}$").formulas()
    assert math.expanded == "x/2"


def test_encodings_and_line_ends_change_nothing(read):
    text = "---\ntitle: Été\n---\nCafé\n\n$$\na\n$$\n"
    for encoding in ("utf-8-sig", "utf-16", "latin-1"):
        assert read(text.replace("\n", "\r\n").encode(encoding)) == read(text)


PIECES = [
    *"$`\n>|*[]\\ a\ufdd0",
    "$$",
    "```",
    ":::",
    "{math}",
    "{note}",
    "!!! a",
    "    ",
    "- ",
    "%%",
    *("# ", "![a](b)", "![", "](b)", ":label:`a`", "{ref}`", "[!tip]", "{list-table}", "|-|"),
    *("<table>", "<tr>", "<details>", "<summary>", "<h2>", "(a)=", "{exercise-start}", "1. "),
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_is_read_and_no_mark_escapes(text):
    passages = Passages()
    markdown.Markdown(passages).add(text)
    for passage in passages.finish():
        assert 1 <= passage.line <= text.count("\n") + 1
        assert "\ufdd0" not in shown(passage)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (
            r"w\_{j+1}=a\_nx^n+\mathbf{v}\_i+\sum\_\alpha",
            r"w_{j+1}=a_nx^n+\mathbf{v}_i+\sum_\alpha",
        ),
        (r"t \in \\{2,5\\}\\,x^\*", r"t \in \{2,5\}\,x^*"),
        (r"\\frac{a}{\\|b\\|} \< \[c\]", r"\frac{a}{\|b\|} < [c]"),
        (
            r"\left\\{\begin{matrix}a\\\\b\end{matrix}\right.",
            r"\left\{\begin{matrix}a\\b\end{matrix}\right.",
        ),
        (r"u=v (\#eq:growth)", "u=v"),
    ],
)
def test_escapes_for_markdown_are_undone(read, written, meant):
    assert [math.source for _, math in read(f"So $${written}$$").formulas()] == [meant]


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{a\_b} + n\_samples + max\_n + f(\_) + 3 + \_\_\_",
        r"\begin{matrix}a\\{b}\\|c|\\[2pt]\\\hline\\sin\end{matrix}",
        r"x=1\\y=2",
    ],
)
def test_escapes_that_are_tex_stay(read, tex):
    assert [math.source for _, math in read(f"$${tex}$$").formulas()] == [tex]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('So ![[eq]](https://latex.codecogs.com/svg.latex?f(a)^{{2}} "f").', ["So ‹f(a)^{{2}}›."]),
        ('So <img alt="a>" src="https://a.org/math?math=a &lt; \\(b\\)">.', [r"So ‹a < \(b\)›."]),
        ("So ![eq][1].\n\n[1]: https://latex.codecogs.com/svg.latex?a%5E2", ["So ‹a^2›."]),
        ("```\n![](https://latex.codecogs.com/svg.latex?a)\n```", []),
        ("So\n\n{{< katex display=true >}}\na_1*b_1\n{{< /katex >}}", ["So ‹a_1*b_1›"]),
        (
            "{{< katex >}}\n\nA {{<katex>}}{a}{{</katex>}} {{% math %}}$b${{% /math %}}",
            ["A ‹{a}› ‹b›"],
        ),
        ('A {% katex inline %}a{% endkatex %} {{< math "O(n)" >}}', ["A ‹a› ‹O(n)›"]),
        ("A {{< math >}} \\(a\\) {{< /math >}}", ["A ‹a›"]),
    ],
)
def test_formulas_in_pictures_and_shortcodes(read, text, expected):
    assert [shown(passage) for passage in read(text).passages] == expected


def test_a_shortcode_s_formula_has_its_own_line(read):
    [(_, math)] = read("A\n{{< katex >}}\na\n{{< /katex >}}").formulas()
    assert math.line == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$y = 3x + `r round(fit$b, 2)`$$ and $k$", [r"y = 3x + {\square}", "k"]),
        ("$`{python} a` x$ and $`r b`$", [r"{\square} x"]),
        ("From $`r low` to $`r high`, so $k$", ["k"]),
    ],
)
def test_inline_code_in_a_formula_is_an_unknown_value(write, text, expected):
    path = write("report.Rmd", text)
    [document] = markdown.read(path, path.parent).documents
    assert [math.source for _, math in document.formulas()] == expected
