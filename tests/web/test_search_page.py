"""The search page's filters, counts and examples, and the marks of a comparison."""

from urllib.parse import parse_qs, urlencode, urlsplit

import lxml.html
import pytest
from playwright.sync_api import expect

import mathgrep
from mathgrep.display import differences
from mathgrep.formula import read, to_latex

NOTES = {
    "algebra/rings/ideals.md": "# Ideals\n\n## Sums of $n^2$\n\n**Theorem 1.** $a^2+b^2=c^2$.",
    "algebra/groups.md": "# Groups\n\n## Right angles\n\nHere $a^2+b^2=c^2$.",
    "physics/light.md": "# Light\n\nAgain $a^2+b^2=c^2$, and $E=mc^2$.",
}


@pytest.fixture
def library(tmp_path):
    for name, text in NOTES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    index = mathgrep.Index(tmp_path / ".mathgrep")
    index.add(tmp_path / "algebra", tmp_path / "physics")
    return index


def shown(server, page="/", /, **parameters):
    answer = server.send("GET", f"{page}?{urlencode(parameters)}", None, {"accept": "text/html"})
    return lxml.html.fromstring(answer.text)


def texts(root, name):
    return [" ".join(one.text_content().split()) for one in root.find_class(name)]


def test_the_contents_follow_the_index(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert library.contents().folders == {"algebra": 2, "algebra/rings": 1, "physics": 1}
    assert library.contents().kinds == {"text": 2, "heading": 5, "theorem": 1}
    library.remove("algebra/rings")
    assert library.contents().folders == {"algebra": 1, "physics": 1}


def test_filters_are_chosen_and_persist(page, library, tmp_path, serve):
    served = serve(tmp_path)
    page.goto(served.url())
    expect(page.locator(".own")).to_contain_text("Right angles")
    page.goto(served.url(q="a^2+b^2=c^2", match="identical", by="passage"))
    expect(page.locator(".count")).to_have_text("3 hits")
    for title, label, count in ("Folders", "algebra 2", "2 hits"), ("Kinds", "Theorems", "1 hit"):
        page.get_by_text(f"{title}:").click()
        page.get_by_role("checkbox", name=label).click()
        expect(page.locator(".count")).to_have_text(count)
        expect(page.get_by_role("checkbox", name=label)).to_be_visible()
    expect(page.locator(".trail")).to_have_text("Sums of n2 › Theorem 1")
    page.locator(".hit h2 a").click()
    page.locator("#here a.formula").first.click()
    expect(page.locator(".filter strong")).to_have_text(["algebra", "Theorems and laws"])


def test_every_link_to_a_search_keeps_the_filters(server):
    answer = server.send("GET", "/?q=y%3D2t%2B1&kind=text&kind=proof")
    links = lxml.html.fromstring(answer.text).xpath("//main//a[starts-with(@href, '/?')]/@href")
    assert len(links) > 10
    assert all(parse_qs(urlsplit(one).query)["kind"] == ["text", "proof"] for one in links)


def test_the_page_keeps_to_a_field(server):
    (link,) = shown(server, q="x^2+y^2=z").xpath("//ul[contains(@class, 'own-fields')]//a/@href")
    page = lxml.html.fromstring(server.send("GET", link).text)
    assert page.xpath("//input[@name='where'][@checked]/@value") == ["shape=round"]
    links = page.xpath("//main//a[starts-with(@href, '/?') or starts-with(@href, '/doc')]/@href")
    assert {tuple(parse_qs(urlsplit(one).query)["where"]) for one in links} == {("shape=round",)}
    opened = server.send("GET", next(one for one in links if one.startswith("/doc")).split("#")[0])
    assert (opened.status, 'value="shape=round"' in opened.text) == (200, True)
    by_url = server.get("/api/search", q="x^2", where="shape=round")
    by_body = server.send("POST", "/api/search", '{"q": "x^2", "where": {"shape": ["round"]}}')
    for answer in by_url, by_body:
        assert [hit["fields"] for hit in answer.json["hits"]] == [{"shape": "round"}]


def test_the_first_page_has_examples_that_the_index_holds(server):
    links = shown(server).xpath("//ul[contains(@class, 'own')]//a/@href")
    queries = [parse_qs(urlsplit(one).query)["q"][0] for one in links]
    formulas = [one for one in queries if one.startswith("$")]
    assert formulas
    assert all(server.index.search(one, match="identical") for one in formulas)


def test_a_lowest_score_keeps_the_hits_that_show_it(server):
    scores = texts(shown(server, q="x^2+y^2=z"), "score")
    assert len(set(scores)) > 2
    for score in set(scores):
        least = score.removeprefix("score ")
        page = shown(server, q="x^2+y^2=z", min=least)
        assert texts(page, "score").count(score) == scores.count(score)
        assert page.xpath("//input[@name='min']/@value") == [least]


def test_an_error_names_an_option_by_its_label(server):
    (problem,) = texts(shown(server, q="just words", match="contains"), "problem")
    assert "“formulas that contain it” needs a formula" in problem


def test_the_preview_prints_a_formula_once(server):
    assert server.get("/typeset", text="relu(x) = max(x,0)", query=1).text.count("max") == 1


def test_a_comparison_leads_with_the_differences_and_the_reason(server):
    page = shown(server, "/compare", a="2x+3=7", b="2x+3>7^")
    assert texts(page, "match") == ["=", ">"]
    assert texts(page, "reason") == [mathgrep.compare("2x+3=7", "2x+3>7").reason]
    assert "In the second formula" in texts(page, "repairs")[0]


@pytest.mark.parametrize(
    ("first", "second", "marked"),
    [
        ("x^2+1", "x^3+1", [["2"], ["3"]]),
        (r"\frac{a+b}{c}", r"\frac{a-b}{c}+1", [["+"], ["-", "+1"]]),
        ("(a)(b)", "(b)", [["(a)"], []]),
        (r"a\le b", "a <= b", [[], []]),
    ],
)
def test_only_what_differs_is_marked(first, second, marked):
    sides = differences.between(read(first).layout, read(second).layout)
    assert [[to_latex(part.layout).strip() for part in side] for side in sides] == marked
