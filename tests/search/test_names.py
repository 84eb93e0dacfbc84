"""A name or a question finds the passage that states the thing, and shows its formula."""

import pytest

from mathgrep import formula
from mathgrep.text import statements, wording

BOOK = r"""# Probability

## Bayes' theorem

We shall need Bayes' theorem later.

Dividing one by the other gives
$$P(A|B) = \frac{P(B|A)P(A)}{P(B)}$$

## Errors

The mean squared error (MSE) is popular.

Let there be $n$ points. The residual is
$$r_i = y_i - f(x_i)$$
and the mean squared error is
$$L = \frac{1}{n}\sum_i r_i^2$$

## Language

How we define the number of workers is how it is defined.

**Definition.** The perplexity is the exponential of the entropy.

**Example.** The perplexity of a die is six.

The activation is $\operatorname{relu}(x) = \max(x, 0)$, and $r e l u + x$ is a sum.

## Exercises

1. State Bayes' theorem, given $P(A) = 0.5 + P(B)$.
"""


@pytest.fixture
def book(index, write):
    index.add(write("book.md", BOOK))
    return index


@pytest.mark.parametrize("query", ["Bayes' theorem", "Bayes rule", "what is Bayes's law?"])
def test_a_statement_comes_before_its_heading_mentions_and_exercises(book, query):
    assert book.search(query)[0].source.startswith("P(A|B)")


@pytest.mark.parametrize(("query", "start"), [("residual", "r_i ="), ("mean squared error", "L =")])
def test_a_passage_shows_the_formula_that_is_named(book, query, start):
    assert book.search(query)[0].source.startswith(start)


@pytest.mark.parametrize(
    ("query", "kind"),
    [("how is perplexity defined?", "definition"), ("an example of perplexity", "example")],
)
def test_question_words_tell_the_kind_and_match_nothing(book, query, kind):
    hits = book.search(query)
    assert hits[0].kind == kind
    assert not any("workers" in hit.text for hit in hits)


def test_an_abbreviation_finds_its_long_form(book):
    assert any("The residual" in hit.text for hit in book.search("MSE"))


def test_a_statement_comes_before_a_page_that_proves_it(index):
    titles = {"proof": "Proof of Rolle's theorem", "statement": "On Rolle's theorem"}
    index.add({"id": n, "title": one, "text": "So $$f'(c)=0$$"} for n, one in titles.items())
    assert [hit.document for hit in index.search("Rolle")] == ["statement", "proof"]


def test_question_words_alone_are_searched_for(book):
    assert "workers" in book.search("how defined")[0].text


def test_words_in_the_querys_order_come_first(index):
    texts = {"apart": "A field of one vector.", "together": "A vector field of one."}
    index.add({"id": name, "text": text} for name, text in texts.items())
    assert [hit.document for hit in index.search("vector field")] == ["together", "apart"]


def test_a_query_with_two_readings_gets_the_better_one(index):
    texts = {"letters": "So $r+e+l+u(x)+lu+re$.", "words": "The ReLU of x is never negative."}
    index.add({"id": name, "text": text} for name, text in texts.items())
    index.add({"id": "formula", "text": r"Take $y=\operatorname{relu}(x)$."})
    assert [hit.document for hit in index.search("relu(x)")][:2] == ["formula", "words"]


def test_words_that_are_nowhere_are_told_with_a_near_spelling(book, command):
    hits = book.search("the Lagrange perplexty of errors")
    assert hits.missing == [("Lagrange", None), ("perplexty", "perplexity")]
    assert hits.as_json()["missing"][1] == {"word": "perplexty", "suggestion": "perplexity"}
    assert "“perplexty”. Did you mean “perplexity”?" in command("search", "perplexty").err
    for query in "why is perplexity defined?", "qvB", "x^2":
        assert book.search(query).missing == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("in simple harmonic motion (SHM), a", {"SHM": "simple harmonic motion"}),
        ("the Kullback–Leibler (KL) divergence", {"KL": "Kullback Leibler"}),
        ("its center of mass (CM)", {"CM": "center of mass"}),
        ("recurrent neural networks (RNNs)", {"RNN": "recurrent neural networks"}),
        ("as in case (II) or (AB)", {}),
    ],
)
def test_an_abbreviation_is_introduced_by_its_initials(text, found):
    assert wording.abbreviations(text) == found


@pytest.mark.parametrize("left", ["a", "F_{net}", r"\vec F_x", "f(x)"])
@pytest.mark.parametrize("rest", ["=b+c", "=b<c"])
def test_the_subject_of_a_relation_is_its_left_side(left, rest):
    assert statements.subject(formula.parse(left + rest)) == formula.parse(left).code
    assert statements.subject(formula.parse(f"{left}+1{rest}")) is None


def test_a_heading_names_each_of_its_two_topics(index, write):
    text = "\n\nIt is given by\n$$K=mv^2/2$$\n"
    index.add(
        write("a.md", "# Work of kinetic energy" + text),
        write("b.md", "# Work and kinetic energy" + text),
    )
    scores = {hit.document: hit.score for hit in index.search("kinetic energy", kind="text")}
    assert scores["b.md"] > scores["a.md"]


@pytest.mark.parametrize(
    ("query", "first"), [("pressure from depth", "pressure"), ("depth from pressure", "depth")]
)
def test_the_thing_itself_counts_more_than_what_qualifies_it(index, query, first):
    index.add({"id": one, "text": f"The {one} is $$y=ax+b$$"} for one in ("depth", "pressure"))
    hits = index.search(query)
    assert hits[0].document == first
    assert hits[0].score > hits[1].score


def test_words_that_frame_a_name_count_less(index):
    index.add({"id": one, "text": f"The {one} is $$y=ax+b$$"} for one in ("term", "depth"))
    hits = index.search("pressure in terms of depth")
    assert hits[0].document == "depth"
    assert hits[0].score > hits[1].score
