import tarfile

import pytest
from lxml import html

import mathgrep
from mathgrep.display import links


def shown(result):
    return html.fragment_fromstring(result._repr_html_(), create_parent=True)


def texts(markup, name):
    """Of the outermost elements of a class."""
    has = f"[contains(@class, '{name}')]"
    return [one.text_content().strip() for one in markup.xpath(f"//*{has}[not(ancestor::*{has})]")]


@pytest.mark.parametrize(
    ("query", "highlighted"),
    [("b^2-4ac", ["b2−4ac"]), ("q^2-4pr", ["b2−4ac"]), ("sqrt(?u)", ["b2−4ac"]), ("2a", ["2a"])],
)
def test_a_notebook_shows_what_matched(index, query, highlighted):
    index.add({"id": "roots", "latex": r"x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}"})
    hits = index.search(query)
    assert texts(shown(hits), "match") == texts(shown(hits[0]), "match") == highlighted
    assert not shown(hits).xpath("//a | //button")


def test_a_notebook_shows_comparisons_and_groups():
    assert texts(shown(mathgrep.compare("x+1", "y+2")), "figure")[:3] == ["No", "Yes", "No"]
    compared = mathgrep.compare("x^2=4", "x=2")
    assert texts(shown(compared), "reason") == [compared.reason]
    groups = mathgrep.group({"id": n, "latex": f"x^2={n}"} for n in range(1, 4))
    assert len(shown(groups).xpath("//li/math")) == 3
    assert len(shown(groups[0]).xpath("//li/math")) == len(groups[0].members)


def test_a_notebook_gets_no_markup_from_a_document(server):
    markup = shown(server.index.search("hostile $w$", k=50))
    assert "<script>" in markup.text_content()
    assert not markup.xpath("//script | //img | //b | //@onclick | //@href[starts-with(., 'java')]")


@pytest.mark.parametrize("url", ["javascript:f()", " https://a.b", "data:text/html,x", "//a.b"])
def test_links_are_to_the_web_only(url):
    assert links.external(url) is None


def test_a_document_opens_by_a_hit_and_without_its_file(index, write, tmp_path):
    with tarfile.open(tmp_path / "box.tar", "w") as archive:
        archive.add(write("side.tex", r"\begin{document}$x+1$\end{document}"), "in/side.tex")
    twins = [write(f"{n}.jsonl", [{"id": "twin", "latex": f"x+{n}"}]) for n in (2, 3)]
    files = [tmp_path / "box.tar", write("a/b.md", "Words.\n\nPlain ${}$ $x+4$."), *twins]
    index.add(files, {"id": "a/record", "text": "Given $x+5$."})
    for file in files:
        file.unlink()
    hits = index.search("x+1")
    assert len(hits) == 5
    for hit in hits:
        assert index.view(hit.document, hit.path).entry(hit.anchor).formula.latex == hit.latex
    with pytest.raises(mathgrep.Error, match="no such document"):
        index.view("a/../a/b.md")


def test_the_dependency_graph(index):
    index.add({"id": "d", "text": "Take $t$, then $u=t^2$, then $v=u+1$, and $w=2v$."})
    view = index.view("d")
    (child,) = view.dependencies(view.entry("d#3")).children
    assert [child.entry.id, *(one.entry.id for one in child.children)] == ["d#2", "d#1"]
    assert [one.id for one in view.uses(view.entry("d#3"))] == ["d#4"]
