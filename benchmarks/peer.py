"""Runs Approach Zero, through the driver that comes with the data, in an environment of its own."""

import json
import subprocess
import sys
from pathlib import Path

_REQUIREMENTS = "pya0==0.3.7", "nltk"
_CACHE_MB = 50  # Its fastest setting.


class Peer:
    """Keeps its environment and its indexes in `home`, and builds each only once."""

    def __init__(self, data: Path, home: Path) -> None:
        self._home = home
        python = home / "venv" / "bin" / "python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
            subprocess.run([python, "-m", "pip", "install", "-q", *_REQUIREMENTS], check=True)
        self._driver = [python, data.parent / "tools" / "approach0.py"]

    def index(self, corpus: Path, *options: str) -> dict:
        """Index the corpus under its file's name, and return the driver's report."""
        report = self._home / f"{corpus.stem}.json"
        if not report.exists():
            report.write_text(self._run("index", corpus, self._home / corpus.stem, *options))
        return json.loads(report.read_text())

    def times(self, corpus: Path, queries: list[str], k: int, *options: str) -> list[float]:
        """Milliseconds for each query: the median of three calls."""
        topics, times = self._home / "topics.tsv", self._home / "times.tsv"
        lines = (f"{number}\t{' '.join(query.split())}\n" for number, query in enumerate(queries))
        topics.write_text("".join(lines), encoding="utf-8")
        settings = "-k", k, "--cache-mb", _CACHE_MB, "--times", times, *options
        self._run("search", self._home / corpus.stem, topics, self._home / "run", *settings)
        return [float(line.split()[1]) for line in times.read_text().splitlines()]

    def last_run(self, topics: list[str]) -> dict[str, dict[str, float]]:
        """The hits of the latest `times`, under these names for its queries."""
        run: dict[str, dict[str, float]] = {}
        for line in (self._home / "run").read_text().splitlines():
            number, _, id, rank, *_ = line.split()
            run.setdefault(topics[int(number)], {})[id] = -float(rank)
        return run

    def _run(self, *arguments: object) -> str:
        command = [str(part) for part in (*self._driver, *arguments)]
        output = subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)
        return output.splitlines()[-1]
