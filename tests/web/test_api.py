import html
import json
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlencode

import msgspec
import pytest

from mathgrep.search.semantic import WITHOUT_ENCODER
from mathgrep.text import models
from mathgrep.web import openapi
from mathgrep.web.parameters import LARGEST_BODY, LONGEST_TEXT


@pytest.mark.parametrize(
    "options",
    [{}, {"match": "same-form", "offset": 1}, {"in": "notes", "by": "passage"}, {"min": 0.8}],
)
def test_a_search_answers_as_the_command_does(server, command, monkeypatch, options):
    monkeypatch.chdir(server.folder)
    flags = [f"--{name}={value}" for name, value in options.items()]
    expected = command("search", "p^2+q^2=s^2", "-k", 3, "--json", *flags).json
    given = {"q": "p^2+q^2=s^2", "k": 3, **options}
    assert expected["hits"]
    assert server.get("/api/search", **given).json == expected
    assert server.send("POST", "/api/search", json.dumps(given)).json == expected


def test_a_comparison_answers_as_the_command_does(server, command):
    expected = command("compare", "x+1", "y+2z", "--raw", "--json").json
    assert server.get("/api/compare", a="x+1", b="y+2z", raw="true").json == expected
    assert server.get("/api/compare", a="x+1", b="y+2z").json != expected


def test_in_and_kind_may_be_repeated(server, command, monkeypatch):
    monkeypatch.chdir(server.folder)
    record = server.get("/api/search", q="x", k=100).json["hits"]
    record = next(hit["document"] for hit in record if not hit["path"])
    given = {"q": "x", "k": 100, "in": ["notes", record], "kind": ["text", "heading"]}
    flags = [f"--{name}={one}" for name in ("in", "kind") for one in given[name]]
    expected = command("search", "x", "-k", 100, "--json", *flags).json
    assert {hit["path"] and "notes" for hit in expected["hits"]} == {"notes", None}
    assert server.send("GET", f"/api/search?{urlencode(given, doseq=True)}").json == expected
    assert server.send("POST", "/api/search", json.dumps(given)).json == expected
    assert "theorem" in server.get("/api/search", q="x", kind="lemma").json["error"]


def test_a_passage_is_shown_as_the_command_shows_it(server, command, monkeypatch):
    monkeypatch.chdir(server.folder)
    expected = command("show", "notes/triangles.md#p2", "--around", 1, "--json").json
    assert expected["section"] == ["Triangles"]
    assert server.get("/api/show", id="notes/triangles.md#p2", around=1).json == expected
    assert server.get("/api/show", id="notes/triangles.md#p99").status == 400


def test_the_description_fits_the_answers(server):
    described = server.get("/openapi.json").json
    answers = {
        "search": server.get("/api/search", q="a^2+b^2=c^2").json,
        "show": server.get("/api/show", id="notes/triangles.md#1", around=1).json,
        "compare": server.get("/api/compare", a="x", b="y").json,
        "info": server.get("/api/info").json,
        "status": server.get("/api/status").json,
    }
    assert set(described["paths"]) == {f"/api/{name}" for name in answers}
    for name, answer in answers.items():
        kind = openapi.json_type(openapi.OPERATIONS[name][2])
        assert json.loads(msgspec.json.encode(msgspec.convert(answer, kind))) == answer
        assert described["components"]["schemas"][kind.__name__]["required"] == list(answer)
    parameters = described["paths"]["/api/search"]["get"]["parameters"]
    assert (
        " ".join(one["name"] for one in parameters) == "q k offset in kind where by match rank min"
    )


@pytest.mark.parametrize(
    ("target", "body", "status", "cause"),
    [
        ("/api/search", None, 400, "`q`"),
        ("/api/search?q=%20", None, 400, "empty"),
        ("/api/search?q=x&k=0", None, 400, "k:"),
        ("/api/search?q=x&k=1001", None, 400, "k:"),
        ("/api/search?q=x&k=many", None, 400, "k:"),
        ("/api/search?q=x&offset=99999999", None, 400, "offset:"),
        ("/api/search?q=x&min=nan", None, 400, "min:"),
        ("/api/search?q=x&match=near", None, 400, "same-form"),
        ("/api/search?q=x&in=%00", None, 400, "in:"),
        ("/api/search?q=x&index=other", None, 400, "`index`"),
        ("/api/search?q=some+words&match=identical", None, 400, "needs a formula"),
        ("/api/compare?a=x", None, 400, "`b`"),
        ("/api/search", "[1]", 400, "JSON object"),
        ("/api/search", b'{"q": "\xff"}', 400, "JSON object"),
        ("/api/search", '{"q": 5}', 400, "q:"),
        pytest.param("/api/search", '{"q":' + "[" * 100_000, 400, "JSON", id="deep"),
        pytest.param("/api/search", f'{{"q": "x{"x" * LONGEST_TEXT}"}}', 400, "q:", id="long"),
        pytest.param("/api/search", " " * (LARGEST_BODY + 1), 413, "body", id="large"),
        pytest.param("/api/search", [b" " * LARGEST_BODY] * 2, 413, "body", id="chunked"),
        pytest.param("/api/search?q=" + "x" * 200_000, None, 414, "POST", id="url"),
        ("/api/index", None, 404, "Not Found"),
        ("/static/../server.py", None, 404, "Not Found"),
    ],
)
def test_a_bad_request(server, target, body, status, cause):
    answer = server.send("POST" if body else "GET", target, body)
    assert answer.status == status
    assert cause in answer.json["error"]


def test_nothing_can_be_changed(server):
    assert {server.send(verb, "/api/search?q=x").status for verb in ("PUT", "DELETE")} == {405}


def test_an_error_does_not_tell_what_is_on_disk(server):
    def error(page, name, **others):
        answers = (server.get(page, **{name: one}, **others) for one in ("secret.md", "absent.md"))
        return {(one.status, one.json["error"].split(".md")[-1]) for one in answers}

    assert error("/api/search", "in", q="x") == {(400, ": nothing is indexed there")}
    assert error("/document", "id") == {(400, ": the index has no such document")}


def test_only_local_names_are_answered(server):
    def status(host):
        return server.send("GET", "/api/info", headers={"Host": host}).status

    assert {status(host) for host in ("localhost", "localhost:80", "[::1]:80")} == {200}
    assert {status(host) for host in ("example.org", "localhost.example.org", "[", "")} == {403}


def test_every_answer_has_the_policy(server):
    for page in "/", "/api/info", "/static/page.js", "/nowhere":
        assert "default-src 'none'" in server.get(page).headers["content-security-policy"]


def test_it_follows_the_index_and_keeps_its_place_secret(index, serve, tmp_path):
    index.add({"id": "first", "latex": "x+1"})
    server = serve(tmp_path)
    index.add({"id": "second", "latex": r"\sqrt{y}"})
    assert server.get("/api/search", q="sqrt(y)").json["hits"][0]["id"] == "second"
    shutil.rmtree(index.location)
    answer = server.get("/api/search", q="x")
    assert answer.status == 503
    assert tmp_path.name not in answer.text


def test_a_port_in_use(index, command):
    index.add({"id": "one", "latex": "x"})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert command("serve", "--port", port).is_error(str(port), "in use")


def test_no_index(command):
    assert command("serve", "--port", 0).is_error("no index")


def test_other_commands_do_not_load_the_web_libraries():
    program = "import sys, mathgrep.cli.commands, mathgrep.search.hits; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "mathgrep.cli.serving" in loaded
    assert {"starlette", "uvicorn", "jinja2"}.isdisjoint(loaded)


def test_a_scope_follows_no_link_on_the_server(server):
    (link := server.folder / "shortcut").symlink_to(server.folder / "notes")
    assert server.get("/api/search", q="x", **{"in": str(link)}).status == 400
    link.unlink()


def test_a_page_ignores_the_tags_of_a_shared_link(server):
    assert server.get("/", q="x", utm_source="mail").status == 200


def test_a_query_has_a_limit_of_formulas(server):
    def search(count, formula):
        return server.get("/api/search", q=f"roots {formula} " * count)

    assert search(1000, "$a^2$").json["hits"]
    for formula in "$a^2$", "a^2":
        assert search(1001, formula).json == {
            "error": "the query has 1,001 formulas; the limit is 1,000"
        }


def test_each_reply_says_that_the_encoder_is_missing(serve, index, tmp_path):
    models.obtain(models.DEFAULT_MODEL)
    (folder := tmp_path / "private").mkdir()
    for file in models._files(models.DEFAULT_MODEL):
        shutil.copy(file, folder)
    index.add({"id": "a", "text": "A stone falls."}, model=folder)
    shutil.rmtree(folder)
    server = serve(tmp_path)
    assert server.get("/api/search", q="stone").json["warnings"] == [WITHOUT_ENCODER]
    for page in "/", "/widget/hits", "/api/search":
        text = server.get(page, q="stone").text
        assert (WITHOUT_ENCODER in html.unescape(text), "private" in text) == (True, False)
