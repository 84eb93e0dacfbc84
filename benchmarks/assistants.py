"""The time of a call over MCP, beside that of the Python call that reads the same fields.

Both write the same reply, so the difference is the protocol's: the SDK's client, the pipes and the
server. Each side gets a query once, so that neither is helped by its caches. The processor time
over MCP is that of the client and the server together.
"""

import os
import random
import statistics
import time
from collections.abc import Iterator

import anyio
import psutil
from mcp import Client, StdioServerParameters
from shared import arguments, command_line, indexed, print_table, scratch, unpack

import mathgrep
from mathgrep.mcp.tools import TOOLS

COLLECTION = "stacks"
CALLS = 100
WARM_UP = 20
Calls = tuple[str, str, list[dict]]


def calls_for(index: mathgrep.Index) -> Iterator[Calls]:
    """The queries are formulas and headings of the collection."""
    hits = list(index.search("$f(x) = y$", k=5000))
    random.Random(0).shuffle(hits)
    hits = hits[: WARM_UP + CALLS]
    formulas = [f"${hit.latex}$" for hit in hits]
    words = [(hit.section or [hit.title or "function"])[-1] for hit in hits]
    yield "`search`, a formula", "search", [{"query": one} for one in formulas]
    yield "`search`, words", "search", [{"query": one} for one in words]
    yield "`show`, 2 around", "show", [{"id": hit.id, "around": 2} for hit in hits]
    pairs = zip(formulas, reversed(formulas), strict=True)
    yield "`compare`", "compare", [{"a": a, "b": b} for a, b in pairs]


async def measure(index: mathgrep.Index) -> None:
    program, *words = command_line("mcp", "--index", index.location)
    started = StdioServerParameters(command=program, args=words, env=dict(os.environ))
    # Another instance chooses the queries, so that this one's caches are as cold as the server's.
    all_calls, rows = list(calls_for(mathgrep.Index(index.location))), []
    async with Client(started) as client:
        await client.list_tools()
        server = max(psutil.Process().children(), key=psutil.Process.create_time)

        async def in_python(tool: str, given: dict) -> str:
            return TOOLS[tool](**given).reply(index)

        async def over_mcp(tool: str, given: dict) -> str:
            return (await client.call_tool(tool, given)).content[0].text

        def processor_time() -> float:
            return time.process_time() + sum(server.cpu_times()[:2])

        for name, tool, calls in all_calls:
            medians, means, replies = [], [], []
            for call in in_python, over_mcp:
                for given in calls[:WARM_UP]:
                    await call(tool, given)
                times, before = [], processor_time()
                for given in calls[WARM_UP:]:
                    start = time.perf_counter()
                    replies.append(await call(tool, given))
                    times.append(time.perf_counter() - start)
                means.append((processor_time() - before) / len(times))
                medians.append(statistics.median(times))
            assert replies[: len(times)] == replies[len(times) :]
            rows.append([name, *_compared(*medians), *_compared(*means)])
    heading = "Python", "MCP", "Ratio", "Python, processor", "MCP, processor", "Ratio"
    print_table([f"{index.info().formulas:,} formulas, ms", *heading], rows)


def _compared(python: float, mcp: float) -> list[str]:
    return [f"{1000 * python:.1f}", f"{1000 * mcp:.1f}", f"{mcp / python:.2f}×"]


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--collection", default=COLLECTION)
    options = parser.parse_args()
    if options.index and options.index.exists():
        anyio.run(measure, mathgrep.Index(options.index))
        return
    with scratch() as folder:
        files = unpack(options.data, options.collection, folder)
        with indexed([files], options.index) as index:
            anyio.run(measure, index)


if __name__ == "__main__":
    main()
