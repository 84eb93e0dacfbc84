import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import mathgrep
from mathgrep.cli import commands

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MATHGREP_INDEX", raising=False)


@pytest.fixture
def index(tmp_path):
    return mathgrep.Index(tmp_path / ".mathgrep")


@pytest.fixture
def write(tmp_path):
    """Writes a file: text, bytes, or a list of records."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def is_error(self, *causes):
        one_line = self.status == 2 and not self.out and len(self.err.splitlines()) == 1
        return one_line and all(cause in self.err for cause in causes)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `mathgrep` with these arguments."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["mathgrep", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            commands.run()
        return Outcome(ending.value.code or 0, *capsys.readouterr())

    return command
