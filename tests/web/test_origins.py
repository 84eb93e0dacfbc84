import http.server
import threading

import pytest

from mathgrep.web.origins import origin_of

SITE = "http://maths.example"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost:8000", "Host": "localhost:8000"}, 200),
        ({"Origin": SITE, "Host": "localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": SITE, "Host": "localhost", "X-Forwarded-Host": "maths.example"}, 200),
        ({"Origin": SITE, "Host": "localhost", "Cookie": f"a=b; mathgrep-origin={SITE}"}, 200),
        ({"Origin": "http://other.example", "Cookie": f"mathgrep-origin={SITE}"}, 403),
        ({"Origin": SITE}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://["}, 403),
        ({"Origin": "http://localhost:9000", "Host": "localhost:8000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_a_post_is_taken_from_programs_and_from_the_page_alone(server, headers, status):
    assert server.send("POST", "/api/search", '{"q": "x"}', headers).status == status


def test_a_link_from_another_site_works(server):
    assert server.send("GET", "/?q=x", headers={"Sec-Fetch-Site": "cross-site"}).status == 200


@pytest.fixture
def proxy(server):
    """The barest proxy that the manual allows. It is a browser's way to every site."""

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = "/" + self.path.split("/", 3)[3]
            answer = server.send(self.command, path, body, {**self.headers, "Host": "localhost"})
            self.send_response_only(answer.status)
            for name, value in answer.headers.items():
                if name != "content-length":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.text.encode())

        do_POST = do_GET  # noqa: N815

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield {"server": f"http://127.0.0.1:{relay.server_port}"}
        relay.shutdown()


def test_the_page_posts_through_a_proxy_over_plain_http(browser, proxy):
    with browser.new_context(proxy=proxy) as context:
        page = context.new_page()
        page.goto(SITE)
        with page.expect_response(f"{SITE}/typeset") as preview:
            page.fill("[name=q]", "a^2+b^2" + " " * 31_000)
        # Chromium can hang if it is closed while a page is on its way.
        with page.expect_navigation() as search:
            page.evaluate("document.forms[0].requestSubmit()")
        for response in preview.value, search.value:
            assert (response.request.method, response.status) == ("POST", 200)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://Docs.Example.org:443/guide/", "https://docs.example.org"),
        ("http://localhost:8001/", "http://localhost:8001"),
        ("http://[::1]:8001", "http://[::1]:8001"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_origin_is_spelt_as_a_browser_sends_it(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize("url", ["*", "null", "example.org", "https://*.a.org", "http://a:b", ""])
def test_only_one_site_can_be_named_as_an_origin(command, url):
    assert command("serve", "--allow-origin", url).is_error("the URL of one site")
