"""`mathgrep mcp`, through the SDK's own client."""

import json
import os
import subprocess
import sys
import threading

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

import mathgrep
from mathgrep.mcp import replies
from mathgrep.mcp.server import server_for
from mathgrep.runtime.cancellation import Cancelled, checkpoint

NOTES = r"""\newcommand{\R}{\mathbb{R}}
\section{Triangles}
Let $c$ be the hypotenuse.

\begin{theorem}[Pythagoras]\label{thm:p}
For sides $a, b \in \R$ we have $a^2+b^2=c^2$, or $c^2-b^2=a^2$.
\end{theorem}

\begin{proof}Move the four triangles.\end{proof}
"""
STATEMENT = (
    r"**Theorem (Pythagoras).** For sides $a, b \in \mathbb{R}$ we have $a^2+b^2=c^2$,"
    " or $c^2-b^2=a^2$."
)
COMMAND = [sys.executable, "-m", "mathgrep", "mcp"]


@pytest.fixture
def notes(index, write):
    index.add(write("notes/a.tex", NOTES))
    return index


def _call(index, tool, timeout=60, **arguments):
    async def call():
        async with Client(server_for(index, timeout)) as client:
            return await client.call_tool(tool, arguments)

    result = anyio.run(call)
    return ("Error: " if result.is_error else "") + result.content[0].text


def test_an_assistant_starts_the_command_and_uses_each_tool(notes):
    async def talk():
        started = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ))
        async with Client(started) as client:
            tools = {one.name: one for one in (await client.list_tools()).tools}
            assert list(tools) == ["search", "show", "compare"]
            assert all(one.annotations.read_only_hint for one in tools.values())
            assert tools["search"].input_schema["required"] == ["query"]
            assert "`?a^2 + ?b^2`" in tools["search"].description
            with pytest.raises(MCPError, match="the tools are search, show, compare"):
                await client.call_tool("index", {})
            calls = (
                ("search", {"query": "x^2+y^2=z^2", "match": "same-form"}),
                ("show", {"id": "notes/a.tex#3", "around": 1}),
                ("compare", {"a": "sqrt(x^2)", "b": "x"}),
            )
            return [(await client.call_tool(*call)).content[0].text for call in calls]

    found, shown, compared = anyio.run(talk)
    citation = "Cite: notes/a.tex:6\nIn: Triangles > Theorem (Pythagoras); label thm:p\n"
    assert found.startswith("Hits 1 to 1 of 1 for: $x^2+y^2 = z^2$\n\n1. [notes/a.tex#3] score 0.")
    assert found.endswith(f"{citation}Formula: $a^2+b^2=c^2$\n{STATEMENT}")
    assert shown == (
        f"{citation}\n[notes/a.tex#p2] Let $c$ be the hypotenuse.\n\n[notes/a.tex#3] {STATEMENT}"
        "\n\n[notes/a.tex#p4] **Proof.** Move the four triangles."
    )
    assert "Equivalent: no. At x = " in compared


def test_standard_output_carries_the_protocol_alone_until_the_input_ends(notes):
    noisy = (
        "import mathgrep, mathgrep.cli as cli; search = mathgrep.Index.search;"
        "mathgrep.Index.search = lambda *a, **k: print('noise', flush=True) or search(*a, **k);"
        "cli.main()"
    )
    client = {"name": "test", "version": "1"}
    opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    call = {"name": "search", "arguments": {"query": "hypotenuse"}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", noisy, "mcp"], text=True, **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=opening)["serverInfo"]["name"] == "mathgrep"
        send(method="notifications/initialized")
        assert "Let $c$" in send(id=2, method="tools/call", params=call)["content"][0]["text"]
        assert (*process.communicate(timeout=60), process.returncode) == ("", "noise\n", 0)


def test_a_passage_is_given_once_and_the_next_page_is_offered(notes):
    reply = _call(notes, "search", query="?x^2", match="contains", k=1)
    assert reply.startswith("Hits 1 to 1 of 2 for")
    assert reply.endswith("For more, set offset to 1.")
    assert "Where: ?x = $" in reply
    reply = _call(notes, "search", query="?x^2", match="contains")
    assert reply.count(STATEMENT) == 1
    assert reply.endswith("The text is that of hit 1.")


def test_filters_and_spelling(notes):
    assert "#p4]" in _call(notes, "search", query="triangles", kind="proof", **{"in": "notes"})
    assert _call(notes, "search", query="hypotenuse", kind=["proof"]).startswith("No hits")
    assert "hypotenuse" in _call(notes, "search", query="hypotenuze")


def test_a_record_is_found_by_its_fields_and_cited_with_them(index):
    index.add({"id": f"r{n}", "latex": "x^2", "url": "https://a.example/r", "n": n} for n in (1, 2))
    reply = _call(index, "search", query="x^2", where="n=2")
    assert reply.endswith('Cite: r2 https://a.example/r\nFields: {"n":2}\n$x^2$')


def test_an_exercise_is_shown_with_its_solution(index, write):
    text = r"\begin{exercise}Solve $2x=6$.\end{exercise}\begin{solution}$x=3$\end{solution}"
    index.add(write("a.tex", text))
    reply = _call(index, "search", query="5y=10", kind="exercise", rank="exercise")
    assert reply.endswith("Solve $2x=6$.\nIt has a solution, which `show` gives.")
    assert _call(index, "show", id="a.tex#1").endswith("$x=3$")
    assert _call(index, "show", id="a.tex#1", around=1).count("$x=3$") == 1


def test_a_long_reply_ends_between_hits_and_says_how_to_go_on(index, monkeypatch):
    monkeypatch.setattr(replies, "LONGEST_REPLY", 1500)
    monkeypatch.setattr(replies, "LONGEST_PASSAGE", 1000)
    index.add({"id": f"r{n}", "text": f"{n} " + "prime " * 500 + "end"} for n in range(5))
    reply = _call(index, "search", query="prime")
    assert reply.count("`show` gives all 3,005 characters") == 2
    assert reply.endswith("For more, set offset to 2.")
    assert _call(index, "show", id="r1").endswith("prime end")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search", {}, "missing parameter `query`"),
        ("search", {"query": "x", "k": 101}, "k: "),
        ("search", {"query": "x", "kind": "lemma"}, "kind: must be one of"),
        ("search", {"query": "\frac{a}{b}"}, "double each backslash"),
        ("search", {"query": "secret", "paths": ["secret.md"]}, "unknown parameter `paths`"),
        ("search", {"query": "secret", "in": "secret.md"}, "nothing is indexed there"),
        ("search", {"query": "secret", "in": "link"}, "nothing is indexed there"),
        ("show", {"id": "secret.md", "path": "secret.md"}, "nothing with this id"),
        ("compare", {"a": "", "b": "x"}, "the first formula is empty"),
    ],
)
def test_a_bad_call_is_explained_and_opens_no_file(notes, write, tool, arguments, cause):
    write("secret.md", "A secret.").with_name("link").symlink_to("notes")
    reply = _call(notes, tool, **arguments)
    assert reply.startswith("Error: ")
    assert cause in reply


def test_an_index_that_is_made_later_is_found(index, write):
    assert "Error: " in _call(index, "search", query="hypotenuse")
    mathgrep.Index(index.location).add(write("a.tex", NOTES))
    assert "Let $c$" in _call(index, "search", query="hypotenuse")


def test_a_call_that_takes_too_long_is_stopped(index, monkeypatch):
    stopped = threading.Event()

    def endless(*_formulas):
        with pytest.raises(Cancelled):  # noqa: PT012
            while not stopped.wait(0.01):
                checkpoint()
        stopped.set()

    monkeypatch.setattr(mathgrep, "compare", endless)
    reply = _call(index, "compare", timeout=0.5, a="x", b="y")
    assert reply == "Error: the call was stopped after 0.5 seconds"
    assert stopped.wait(60)


def test_without_the_extra_the_command_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert command("mcp").is_error("pip install 'mathgrep[mcp]'")
