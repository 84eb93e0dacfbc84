import pytest

import mathgrep
from mathgrep.text import words

FIBONACCI = (
    "Let $F_n$ be the Fibonacci number.\n\n"
    + "Other things are said at length. " * 5
    + "\n\nThen $F_n=F_{n-1}+F_{n-2}$ holds, and $y=x$ too."
)


def extracted(write, text):
    return list(mathgrep.extract(write("a.txt", text)))


def test_the_window_is_ten_words_on_each_side(write):
    before, after = ([f"{side}{n}" for n in range(12)] for side in ("before", "after"))
    (found,) = extracted(write, f"{' '.join(before)}, $x$.\n\n{' '.join(after)}")
    assert found.context.split() == before[2:] + after[:10]


def test_a_formula_is_found_by_what_it_inherits(index):
    index.add({"id": "a", "text": FIBONACCI})
    hits = index.search("Fibonacci number", by="formula")
    assert [hit.source for hit in hits] == ["F_n", "F_n=F_{n-1}+F_{n-2}"]
    assert "Fibonacci number" in hits[0].descriptions[0]
    assert hits[1].symbols == {"F_n": hits[0].descriptions[0]}


@pytest.mark.parametrize(
    ("child", "parent", "inherits"),
    [
        ("a+b", r"\sqrt{a+b+c}", True),
        ("g(t)", "2g(t)", True),
        (r"u_{ij}=\sum_k c_k", "u_{ij}+1", True),
        (r"u_{ij}=\sum_k c_k", "u_n+1", True),
        (r"u_{ij}=\sum_k c_k", "c_k+1", False),
        ("u^2", "u+1", False),
    ],
)
def test_a_child_is_matched_as_itself_as_its_left_side_or_without_scripts(
    write, child, parent, inherits
):
    _, found = extracted(write, f"Let ${child}$ be the weight. Then ${parent}$.")
    assert any("weight" in text for text in found.inherited) == inherits


def test_the_nearest_definition_before_a_formula_comes_first(write):
    text = "Let $m$ be the slope. Let $c$ be the speed. Let $m$ be the mass. So $mc^2$."
    found = extracted(write, text + " Let $m$ be the month.")[3]
    assert [text.split()[-1] for text in found.inherited] == ["mass", "speed"]


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_where_clause_is_nearer_than_an_earlier_paragraph(write, gap):
    text = f"Let $g$ be the gradient.\n\nWe have $$T=L/g$${gap}where $g$ is the acceleration."
    assert extracted(write, text)[1].inherited == ["acceleration"]


def test_words_and_a_formula_together_by_formula(index):
    index.add(
        {"id": "a", "text": "The area is $r^2$."}, {"id": "b", "text": "The energy is $v^2$."}
    )
    assert [hit.id for hit in index.search("energy $x^2$", by="formula")] == ["b#1", "a#1"]


def test_a_phrase_comes_first(index):
    texts = {
        "apart": "Rate of learning: learning at any rate, with decay.",
        "whole": "A learning rate.",
    }
    index.add(
        {"id": name, "text": text + " So on." * 30 * (name == "whole")}
        for name, text in texts.items()
    )
    assert [hit.document for hit in index.search("learning rate decay")] == ["apart", "whole"]
    assert [hit.document for hit in index.search('"learning rates" decay')] == ["whole", "apart"]


def test_records_that_are_formulas_alone_are_found_by_a_query_with_words(index):
    index.add({"id": "bare", "latex": r"2\pi"}, {"id": "titled", "latex": "y", "title": "On pi"})
    assert {hit.id for hit in index.search("pi")} == {"bare", "titled"}


TEXTS = {
    "english": ("The eigenvalues of these matrices are all real.", "eigenvalue"),
    "german": ("Die Gleichungen und ihre Lösungen sind nicht schwer.", "Gleichung"),
    "french": ("Les équations différentielles sont dans le livre.", "differentielle"),
    "spanish": ("Las ecuaciones de la lista son muy conocidas.", "ecuación"),
    "russian": ("Мы решаем уравнения, и это не так сложно.", "уравнение"),
    "greek": ("Λύνουμε τις εξισώσεις του βιβλίου.", "εξισώσεις"),
}


def test_terse_russian_is_known_by_its_letters():
    assert words.language_of("Выпишите формулу условной вероятности.") == "russian"


@pytest.mark.parametrize("language", TEXTS)
def test_words_are_stemmed_in_their_language(index, language):
    index.add({"id": name, "text": text} for name, (text, _) in TEXTS.items())
    text, query = TEXTS[language]
    assert words.language_of(text) == language
    assert index.search(query)[0].document == language


@pytest.mark.parametrize(("query", "found"), [("学习率", "zh"), ("率", "zh"), ("勾配", "ja")])
def test_chinese_and_japanese_need_no_spaces(index, query, found):
    index.add(
        {"id": "zh", "text": r"其中$\eta$是学习率。"}, {"id": "ja", "text": "これは勾配$g$です。"}
    )
    assert index.search(query)[0].document == found
    assert index.search(query, by="formula")[0].document == found


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("french", "dérivée derivee dériver"),
        ("portuguese", "equação equacao equações"),
        ("turkish", "eşitlik esitlik eşitliği"),
    ],
)
def test_endings_with_accents_are_stemmed(language, forms):
    assert len(set(words.tokens(forms, language))) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ["Möbius", r"M\"obius", r"M{\"o}bius", r"M{\"{o}}bius", "Mobius", "Mo\u0308bius"],
        ["Čech", r"\v{C}ech", r"{\v C}ech"],
        ["Erdős", r"Erd\H{o}s", r"Erd{\H o}s"],
        ["Gauß", "Gauss", r"Gau\ss{}", r"Gau{\ss}"],
    ],
)
def test_accents_make_no_difference(index, spellings):
    index.add({"id": one, "text": f"The {one} band."} for one in spellings)
    for one in spellings:
        assert {hit.document for hit in index.search(one)} == set(spellings)


def test_the_legend_has_only_symbols_that_the_formula_shows(index, write):
    text = "Let $m_1$ be the first mass. Let $x_i$ be a sample. Then $m x_j^2$ grows."
    index.add(write("a.txt", text))
    assert index.search("m x_j^2")[0].symbols == {"x_i": "sample"}
