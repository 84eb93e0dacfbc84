"""One real server over a small collection, and a browser."""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright

import mathgrep

SCRIPT = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
RUN_AXE = """async (rules) => {
    const options = { resultTypes: ["violations"], preload: false, runOnly: rules ?? undefined };
    return (await axe.run(options)).violations;
}"""
LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
TRIANGLES = r"""# Triangles

Let $c$ be the hypotenuse. Then $a^2+b^2=c^2$.

The roots are $x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}$.
"""
HOSTILE_MATHML = (
    '<math><mi onclick="window.ran=1" href="javascript:window.ran=1">w</mi><mo>+</mo>'
    "<mtext>&lt;script&gt;window.ran=1&lt;/script&gt;</mtext><script>window.ran=1</script></math>"
)
RECORDS = [
    {
        "id": "circle",
        "title": "Circle",
        "url": "https://example.org/c",
        "latex": "x^2+y^2=r^2",
        "shape": "round",
    },
    {"id": "again", "latex": "a^2+b^2=c^2"},
    *({"id": f"line{n}", "latex": f"y={n}t+1"} for n in range(2, 16)),
    {
        "id": f'"><b>{SCRIPT}',
        "title": f"</title>{SCRIPT}",
        "url": "javascript:window.ran=1",
        "text": rf"hostile {SCRIPT} $w+\text{{{SCRIPT}}}$ $\href{{javascript:window.ran=1}}{{w}}$",
    },
    {"id": "markup", "title": "hostile", "mathml": HOSTILE_MATHML},
]


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server(NamedTuple):
    folder: Path
    port: int

    @property
    def index(self):
        return mathgrep.Index(self.folder / ".mathgrep")

    def url(self, page="/", /, **parameters):
        return f"http://127.0.0.1:{self.port}{page}?{urlencode(parameters)}"

    def get(self, page, /, **parameters):
        return self.send("GET", f"{page}?{urlencode(parameters)}")

    def send(self, method, target, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, target, body, headers or {})
            response = connection.getresponse()
            return Answer(
                response.status, response.headers, response.read().decode("utf-8", "replace")
            )


@contextmanager
def _served(folder, *options):
    command = [sys.executable, "-m", "mathgrep", "serve", "--index", ".mathgrep", "--port", "0"]
    with subprocess.Popen(
        [*command, *options], cwd=folder, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(filter(None, (re.search(r":(\d+)/", line) for line in process.stderr)))
            yield Server(folder, int(address[1]))
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "notes").mkdir()
    (folder / "notes" / "triangles.md").write_text(TRIANGLES)
    (folder / "secret.md").write_text("A secret, $s=1$.")
    mathgrep.Index(folder / ".mathgrep").add(folder / "notes", RECORDS)
    with _served(folder) as running:
        yield running


@pytest.fixture(scope="session")
def served():
    """Serves a folder's index within a `with` block, for a server that tests share."""
    return _served


@pytest.fixture
def serve():
    """Starts a server of the test's own, over the index in this folder."""
    with ExitStack() as stack:
        yield lambda folder, *options: stack.enter_context(_served(folder, *options))


@pytest.fixture
def script():
    return SCRIPT


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(browser):
    """A tab, in which no script may fail and nothing may offend the security policy."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        tab, problems = context.new_page(), []
        tab.set_default_timeout(20_000)
        tab.on("pageerror", problems.append)
        tab.on("console", lambda one: "Security Policy" in one.text and problems.append(one.text))
        yield tab
        for one in context.pages:  # Chromium can hang if it is closed while a page is on its way.
            with suppress(PlaywrightError):
                one.goto("about:blank")
    assert not problems


@pytest.fixture
def faults(page):
    """Gives what axe-core finds in the tab as it is now, in both themes and at two widths."""
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make axe` installs axe-core")
    page.add_init_script(path=AXE)

    def find():
        page.evaluate("for (const one of document.querySelectorAll('details')) one.open = true")
        found = []
        # Only the rules on colour and on scrolling depend on the theme and the width.
        for scheme, width, rules in ("light", 1200, None), ("dark", 390, LOOKS):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            page.evaluate(TWO_FRAMES)  # The page's scripts answer to the new width in these.
            for rule in page.evaluate(RUN_AXE, rules):
                found += [(scheme, rule["id"], node["html"][:120]) for node in rule["nodes"]]
        return found

    return find
