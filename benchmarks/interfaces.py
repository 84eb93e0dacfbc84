"""Every feature through Python, HTTP and the shell, on a small and a large input.

The large one is PlanetMath as HTML, on which nothing was tuned. Python and HTTP give what
`--json` prints. Then the shell on the 364,000 formulas, and the first use after installing.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from serving import connect, served
from shared import (
    arguments,
    command_line,
    corpus_files,
    indexed,
    milliseconds,
    print_table,
    scratch,
    unpack,
)

import mathgrep
from mathgrep.indexing.files import files_at

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
LARGE = "planetmath-html"
SOME_FILES = 100
"""How many of the large collection are read by the commands that need no index."""
FORMULA = r"\sum_{k=1}^n k^2"
SEARCHES = {
    "A formula": (FORMULA, {}),
    "A formula, top 1,000": (FORMULA, {"k": 1000}),
    "A formula, by document": (FORMULA, {"by": "document"}),
    "Words": ("prime number", {}),
    "A name": ("Cauchy-Schwarz inequality", {}),
    "A question": ("how is the determinant defined?", {}),
    "`--kind theorem`": (FORMULA, {"kind": "theorem"}),
    "`--rank exercise`": ("x^2-5x+6=0", {"rank": "exercise"}),
    "`--by occurrence`": (FORMULA, {"by": "occurrence"}),
    "Words, by formula": ("prime number", {"by": "formula"}),
    "A phrase and a formula": (r'"random variable" $\sigma^2$', {}),
    "Wildcards": ("?a^2+?b^2", {}),
    "`--match contains`": ("x^2", {"match": "contains"}),
    "`--match contains`, with words": ("square $x^2$", {"match": "contains"}),
    "`--match same-form`": ("a^2+b^2=c^2", {"match": "same-form"}),
    "`--match equivalent`": ("(x+1)^2", {"match": "equivalent"}),
    "`--rank overlap`": (FORMULA, {"rank": "overlap"}),
}
Call = Callable[[], object]


def shell(*words: object, **environment: str) -> None:
    done = subprocess.run(command_line(*words), capture_output=True, env=os.environ | environment)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())


def http(port: int, path: str, **parameters: object) -> None:
    with connect(port) as connection:
        connection.request("GET", f"{path}?{urlencode(parameters)}")
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, body


def features(
    index: mathgrep.Index, port: int, folder: Path, files: list[Path], terms: int
) -> Iterator[tuple[str, Call | None, Call | None, Call | None]]:
    def search(query: str, options: dict) -> object:
        return index.search(query, **options).as_json()

    def directly() -> object:
        (temporary := mathgrep.Index(":memory:")).add(files)
        return temporary.search(FORMULA).as_json()

    get, there = partial(http, port), ("--index", index.location, "--json")
    inside = {"`--in`": (FORMULA, {"in": str(files[-1].parent)})}
    for name, (query, options) in (SEARCHES | inside).items():
        flags = [f"-k{v}" if key == "k" else f"--{key}={v}" for key, v in options.items()]
        keywords = {"in_" if key == "in" else key: value for key, value in options.items()}
        yield (
            name,
            partial(search, query, keywords),
            partial(get, "/api/search", q=query, **options),
            partial(shell, "search", query, *flags, *there),
        )
    a, b = ("+".join(f"{n}x^{{{n}}}" for n in range(1, terms + 1)[::way]) for way in (1, -1))
    yield (
        f"`compare`, {terms} terms",
        partial(mathgrep.compare, a, b),
        partial(get, "/api/compare", a=a, b=b),
        partial(shell, "compare", a, b),
    )
    hit = index.search(FORMULA)[0].id
    yield (
        "`show`",
        lambda: index.show(hit, 1).as_json(),
        partial(get, "/api/show", id=hit, around=1),
        partial(shell, "show", hit, "--around=1", *there),
    )
    yield "The search page", None, partial(get, "/", q=FORMULA), None
    yield "`info`", index.info, partial(get, "/api/info"), partial(shell, "info", *there)
    again = partial(shell, "index", folder, *there)
    yield "`index`, unchanged", partial(index.add, folder), None, again
    for command, call, words in (
        ("search", directly, [FORMULA]),
        ("extract", lambda: list(mathgrep.extract(*files)), []),
        ("group", partial(mathgrep.group, files), []),
    ):
        yield (
            f"`{command}`, {len(files)} files",
            call,
            None,
            partial(shell, command, *words, *files),
        )


def feature_table(folder: Path, terms: int, location: str | None = None) -> None:
    def time_of(call: Call | None) -> str:
        return f"{milliseconds(call):,.1f}" if call else ""

    files = sorted(found.path for found in files_at(folder))[:SOME_FILES]
    with indexed([folder], location) as index, served(index.location) as (port, _):
        timed = features(index, port, folder, files, terms)
        rows = [[name, *map(time_of, calls)] for name, *calls in timed]
        print_table([f"{index.info().formulas:,} formulas, ms", "Python", "HTTP", "Shell"], rows)


def start_table(index: mathgrep.Index) -> None:
    calls = {
        '`python -c "import numpy"`': partial(subprocess.run, [sys.executable, "-cimport numpy"]),
        "`mathgrep --help`": partial(shell, "--help"),
        "`mathgrep search`": partial(shell, "search", FORMULA, "--index", index.location),
    }
    times = [milliseconds(call, 9) for call in calls.values()]
    rows = (
        [name, f"{t:.0f}", f"{t / times[0]:.1f}×"] for name, t in zip(calls, times, strict=True)
    )
    print_table(["From the shell", "ms", "Ratio"], rows)


def first_use_table() -> None:
    """With a copy of the package in which no machine code can be kept."""
    rows = []
    with scratch() as folder:
        package = shutil.copytree(Path(mathgrep.__file__).parent, folder / "mathgrep")
        shutil.rmtree(kept := package / "runtime" / "compiled" / "__pycache__", ignore_errors=True)
        kept.touch()
        there = "--index", folder / "index"
        for name, cache, words in (
            ("`index`", "one", ("index", EXAMPLES, *there)),
            ("Then `search`", "one", ("search", FORMULA, *there)),
            ("`search` in files, before any `index`", "another", ("search", FORMULA, EXAMPLES)),
        ):
            run = partial(shell, *words, PYTHONPATH=str(folder), XDG_CACHE_HOME=str(folder / cache))
            rows.append([name, f"{(milliseconds(run, 1) - milliseconds(run, 1)) / 1000:.1f}"])
    print_table(["The first use", "Seconds more"], rows)


def main() -> None:
    parser = arguments(__doc__, index=True)
    parser.add_argument("--only", choices=["features", "start"])
    parser.add_argument("--opensearch", metavar="URL", help="keep the large index there")
    options = parser.parse_args()
    if options.only != "start":
        feature_table(EXAMPLES, 3)
        with scratch() as folder:
            feature_table(unpack(options.data, LARGE, folder), 300, options.opensearch)
    if options.only != "features":
        with indexed(corpus_files(options.data), options.index) as index:
            start_table(index)
        first_use_table()


if __name__ == "__main__":
    main()
