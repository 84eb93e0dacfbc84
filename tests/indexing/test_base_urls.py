import pickle
from pathlib import Path

import pytest

import mathgrep

BASE = "https://example.org/v1"
PAGE = "# Euler's sum\n\nSo $x=1$.\n"
RST = "Euler's sum\n===========\n\nSo :math:`x=1`.\n"
HTML = (
    '<link rel="canonical" href="https://old.example/a">'
    '<h1 id="é 1">A</h1><h2>No id</h2><p>So $x=1$.<h2 id="later">B</h2>'
)


def _link(index):
    (hit,) = index.search("x=1", match="identical")
    return hit.link


@pytest.mark.parametrize(
    ("files", "ending", "link"),
    [
        ({"a/b c.md": PAGE}, "", "/a/b%20c/#eulers-sum"),
        ({"README.md": PAGE}, "/", "/#eulers-sum"),
        ({"a.md": PAGE}, "/{page}", "/a#eulers-sum"),
        ({"a.md": PAGE, "conf.py": ""}, "", "/a.html#euler-s-sum"),
        ({"docs/source/a.rst": RST, "docs/source/conf.py": ""}, "", "/a.html#euler-s-sum"),
        ({"a/index.rst": RST}, "/{page}/", "/a/#euler-s-sum"),
        ({"docs/a.md": PAGE, "mkdocs.yml": "x: !!python/name:a.b"}, "", "/a/#eulers-sum"),
        (
            {"src/a.md": PAGE, "mkdocs.yml": "docs_dir: src\nuse_directory_urls: false"},
            "",
            "/a.html#eulers-sum",
        ),
        ({"a/index.html": HTML}, "", "/a/#%C3%A9%201"),
        ({"a#b.tex": r"\section{A} So $x=1$."}, "", "/a%23b.tex"),
    ],
)
def test_a_hit_links_to_where_its_file_is_published(index, write, files, ending, link):
    for name, text in files.items():
        write(f"site/{name}", text)
    index.add("site", base_url=BASE + ending)
    assert _link(index) == BASE + link


def test_a_project_that_holds_more_than_its_pages_is_warned_of(index, write):
    write("site/mkdocs.yml", "site_name: a")
    write("site/docs/a.md", PAGE)
    assert not index.add("site/docs", base_url=BASE).warnings
    (warning,) = index.add("site", base_url=BASE).warnings
    assert "only site/docs is published" in warning.reason


def test_a_hit_in_a_pdf_links_to_its_page(index):
    index.add(Path(__file__).parents[1] / "documents/readers/pdf/samples/paper.pdf", base_url=BASE)
    assert index.search("x=1")[0].link.startswith(f"{BASE}/paper.pdf#page=")


def test_the_base_url_is_remembered_changed_and_forgotten(index, write, command):
    write("site/a.html", HTML)
    assert command("index", "site", "--base-url", BASE).status == 0
    write("site/a.html", HTML + "More.")
    assert command("index").status == 0
    assert command("search", "x=1", "--json").json["hits"][0]["url"] == f"{BASE}/a.html"
    assert pickle.loads(pickle.dumps(index.search("x=1")))[0].link.startswith(f"{BASE}/a.html#")
    assert index.update(base_url="https://new.example").updated == 0
    assert index.view("site/a.html").url == "https://new.example/a.html"
    index.update(base_url="")
    assert _link(index) == "https://old.example/a#%C3%A9%201"


def test_other_folders_and_records_keep_their_own_addresses(index, write):
    write("site/r.jsonl", [{"id": "r", "latex": "x=1", "url": "https://r.example/#r"}])
    index.add(write("site2/a.md", "So $y=2$.").parent)
    index.add("site", base_url=BASE)
    assert _link(index) == "https://r.example/#r"
    assert index.search("y=2")[0].link is None
    with pytest.raises(mathgrep.Error, match="name the folder"):
        index.update(base_url=BASE)


@pytest.mark.parametrize(
    "url", ["example.org", "javascript:a", "https://me:pw@a.org", "https://a.org/?b", "http://", 1]
)
def test_a_bad_base_url_is_refused_before_anything_is_written(index, write, url):
    with pytest.raises(mathgrep.Error, match="the base URL must look like"):
        index.add(write("a.md", PAGE), base_url=url)
    assert not index.location.exists()


def test_serve_refuses_a_base_url_that_is_bad_or_has_no_folder(command):
    assert command("serve", ".", "--base-url", "a.org").is_error("must look like")
    assert command("serve", "--base-url", BASE).is_error("name the folder")
