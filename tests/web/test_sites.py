"""Real MkDocs and Sphinx sites, served from ports of their own, and searched from a browser."""

import http.server
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import lxml.html
import pytest
from playwright.sync_api import expect

import mathgrep

expect.set_options(timeout=20_000)

AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
HOSTILE = "<img src=x onerror=window.ran=1>"
HEADINGS = [
    ("Euler's formula & Möbius", "a_{1}"),
    ("Example", "a_{2}"),
    ("In O(n) time, x_y", "a_{3}"),
    ("Example", "a_{4}"),
    ("数学", "a_{5}"),
    ("Example", "a_{6}"),
]
"""Each heading is followed by a formula, which is used nowhere else."""
FILES = {
    "mkdocs/docs/index.md": "# Home\n\nWelcome, $w=0$.\n",
    "mkdocs/docs/guide/README.md": "# Guide\n\n## Sums {#own-id}\n\nSee $g=1$.\n",
    "mkdocs/docs/guide/two words.md": "# Series\n\n"
    + "".join(f"## {name}\n\nThe term ${latex}$.\n\n" for name, latex in HEADINGS)
    + "## Circles\n\nA circle is $x^2+y^2=r^2$.\n",
    "sphinx/index.rst": "Home\n====\n\nWelcome, :math:`w=0`.\n\n.. toctree::\n\n   guide/series\n",
    "sphinx/guide/series.rst": "Series\n======\n\nA note [1]_.\n\n.. [1] It takes two ids.\n\n"
    + "".join(f"{name}\n{'-' * 30}\n\nThe term :math:`{latex}`.\n\n" for name, latex in HEADINGS)
    + ".. _circles:\n\nCircles\n-------\n\nA circle is\n\n.. math:: x^2+y^2=r^2\n",
}
MKDOCS = """site_name: Notes
site_url: {site}
theme: {{name: mkdocs, highlightjs: false}}
markdown_extensions: [attr_list]
extra_javascript: ["{widget}"]
"""
SPHINX = 'html_baseurl = "{site}"\nhtml_js_files = ["{widget}"]\nmathjax_path = "none.js"\n'
GENERATORS = ["mkdocs", "sphinx"]


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_arguments):
        pass


class Sites(NamedTuple):
    folder: Path
    urls: dict[str, str]
    server: object


@pytest.fixture(scope="module")
def sites(tmp_path_factory, served):
    """Both sites, and one server for the sources of both."""
    folder, urls = tmp_path_factory.mktemp("sites"), {}
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    index = mathgrep.Index(folder / ".mathgrep")
    with ExitStack() as stack:
        for name in GENERATORS:
            files = partial(Files, directory=folder / "built" / name)
            site = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), files))
            threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(site.shutdown)
            urls[name] = f"http://127.0.0.1:{site.server_port}/v1/"
        index.add(folder / "mkdocs" / "docs", base_url=urls["mkdocs"])
        index.add(folder / "sphinx", base_url=urls["sphinx"])
        hostile = {"title": HOSTILE, "url": "javascript:window.ran=1", "text": f"evil {HOSTILE}"}
        index.add({"id": "hostile", **hostile})
        server = stack.enter_context(
            served(folder, *(f"--allow-origin={u}" for u in urls.values()))
        )
        widget = server.url("/widget.js").rstrip("?")
        for name, file, text, command in (
            ("mkdocs", "mkdocs.yml", MKDOCS, ["build", "-q", "-d"]),
            ("sphinx", "conf.py", SPHINX, ["-q", "."]),
        ):
            (folder / name / file).write_text(text.format(site=urls[name], widget=widget))
            build = [sys.executable, "-m", name, *command, folder / "built" / name / "v1"]
            subprocess.run(build, cwd=folder / name, check=True)
        yield Sites(folder, urls, server)


def _ask(page, query):
    page.get_by_role("searchbox", name="Search formulas").fill(query)
    return page.locator("mathgrep-search li")


@pytest.mark.parametrize("name", GENERATORS)
def test_a_visitor_finds_a_formula_and_lands_on_its_heading(sites, page, name):
    page.goto(sites.urls[name])
    # `/`, `n` and `s` are among the themes' shortcuts.
    box = page.get_by_role("searchbox", name="Search formulas")
    box.press_sequentially("n/s")
    expect(box).to_have_value("n/s")
    hits = _ask(page, "circle $p^2+q^2=s^2$")
    link = hits.locator(f"a[href^='{sites.urls[name]}']").first
    expect(link).to_have_text("Circles")
    expect(hits.first.locator("math")).to_be_visible()
    assert page.evaluate("document.fonts.load('1em mathgrep').then((fonts) => fonts.length)") == 1
    link.click()
    expect(page.locator(":target")).to_have_count(1)
    assert page.url.endswith("#circles")


@pytest.mark.parametrize("name", GENERATORS)
def test_sources_and_built_pages_link_to_the_headings_that_the_generator_made(sites, index, name):
    built = sites.folder / "built" / name / "v1"
    index.add(built)  # These pages state their canonical addresses.
    for heading, latex in [*HEADINGS, ("Home", "w=0"), *[("Sums", "g=1")] * (name == "mkdocs")]:
        places = set()
        for one, folder in (index, built), (sites.server.index, sites.folder / name):
            (hit,) = one.search(f"${latex}$", match="identical", in_=folder)
            path, id = unquote(hit.link.removeprefix(sites.urls[name])).split("#")
            file = built / path if path.endswith(".html") else built / path / "index.html"
            target = lxml.html.parse(file).getroot().get_element_by_id(id)
            assert target.text_content().strip().replace("’", "'").startswith(heading)
            places.add((file, id))
        assert len(places) == 1


def test_the_box_works_by_keyboard_and_keeps_text_as_text(sites, page):
    page.goto(sites.urls["sphinx"])
    hits, status = _ask(page, "term"), page.locator("mathgrep-search").get_by_role("status")
    expect(status).to_have_text("10 hits.")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(status).to_have_text("14 hits.")
    expect(hits.nth(10).get_by_role("link")).to_be_focused()
    page.keyboard.press("Escape")
    expect(hits.first).to_be_hidden()
    box = page.get_by_role("searchbox", name="Search formulas")
    box.fill(f"evil {HOSTILE}")
    expect(hits.first).to_contain_text(f"evil {HOSTILE}")
    assert hits.first.locator("img, a").count() == 0
    assert page.evaluate("window.ran") is None
    box.fill("$$ $$")
    expect(status).to_have_text("Cannot search: the query is empty.")


def test_the_box_suits_a_phone_and_a_dark_theme_whatever_the_styles(sites, page):
    if not AXE.exists():
        pytest.skip("`make axe` installs axe-core")  # In CI, the page's own test fails without it.
    page.add_init_script(path=AXE)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(sites.urls["mkdocs"])
    hits = _ask(page, "x^2+y^2=r^2")
    expect(hits.first).to_contain_text("Circles")
    form = page.locator("mathgrep-search form")
    box = form.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 360
    page.add_style_tag(content="body *, li { letter-spacing: 9px; display: none !important }")
    for text, paper, lightness in ("#111", "#fff", "1"), ("#ddd", "#000", "0.24"):
        page.add_style_tag(content=f"body {{ color: {text}; background: {paper} }}")
        expect(form.locator(".panel")).to_have_css("background-color", f"oklch({lightness} 0 0)")
        expect(hits.first).to_have_css("letter-spacing", "normal")
        assert page.evaluate("axe.run('mathgrep-search').then((found) => found.violations)") == []


def test_a_site_that_is_not_allowed_gets_no_hits(sites, page):
    page.goto(sites.urls["sphinx"].replace("127.0.0.1", "localhost"))
    _ask(page, "term")
    expect(page.locator("mathgrep-search").get_by_role("status")).to_contain_text("does not answer")


def test_an_allowed_origin_reads_the_api_and_nothing_else(sites):
    origin = sites.urls["mkdocs"].removesuffix("/v1/")

    def reader(method, target, origin=origin, **headers):
        body = '{"q": "x"}' if method == "POST" else None
        answer = sites.server.send(method, target, body, {"Origin": origin, **headers})
        return answer.status, answer.headers["access-control-allow-origin"]

    assert reader("POST", "/api/search") == (200, origin)
    assert reader("GET", "/api/search") == (400, origin)
    assert reader("GET", "/api/info", Host="docs.example") == (403, origin)
    asking = {"Access-Control-Request-Method": "POST"}
    assert reader("OPTIONS", "/api/search", **asking) == (200, origin)
    assert reader("GET", "/?q=x") == (200, None)
    assert reader("POST", "/") == (403, None)
    assert reader("POST", "/api/search", f"{origin}0") == (403, None)
    assert reader("GET", "/api/info", "null") == (200, None)
    assert "Origin" in sites.server.get("/api/info").headers["vary"]
    assert "docs/guide" not in sites.server.get("/widget/hits", q="term").text


def test_with_no_origin_allowed_no_other_site_reads_anything(server):
    for target in "/widget.js", "/widget/hits?q=x", "/api/info":
        headers = server.send("GET", target, headers={"Origin": "http://docs.example"}).headers
        assert headers["cross-origin-resource-policy"] == "same-origin"
        assert "access-control-allow-origin" not in headers


def test_behind_the_sites_own_proxy_the_box_needs_no_origin(server, page):
    def relay(route):
        path = route.request.url.removeprefix("http://docs.example")
        if not path.startswith("/find/"):
            route.fulfill(
                body="<main><script src=/find/widget.js data-in=notes></script></main>",
                content_type="text/html",
                headers={"content-security-policy": "default-src 'self'"},
            )
            return
        route.fulfill(response=route.fetch(url=server.url(path.removeprefix("/find")).rstrip("?")))

    page.route("**/*", relay)
    page.goto("http://docs.example/")
    _ask(page, "p^2+q^2=s^2")
    expect(page.locator("main mathgrep-search .name").first).to_have_text("Triangles")
    assert "Circle" not in page.locator("mathgrep-search ol").inner_text()
    page.unroute_all(behavior="ignoreErrors")
