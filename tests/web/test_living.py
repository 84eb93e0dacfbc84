"""`mathgrep serve PATH` and `mathgrep index --watch`, as commands."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect


def test_one_command_indexes_a_folder_serves_it_and_follows_it(tmp_path, serve):
    (tmp_path / "a.md").write_text("Apples")
    server = serve(tmp_path, ".")
    while server.get("/api/status").json["indexing"]:
        time.sleep(0.05)
    assert server.get("/api/search", q="apples").json["hits"]
    (tmp_path / "b.md").write_text("Pears")
    while not server.get("/api/search", q="pears").json["hits"]:
        time.sleep(0.05)


def test_a_missing_path_is_refused_before_an_index_is_made(command, tmp_path):
    assert command("serve", tmp_path / "no", "--index", tmp_path / "idx").is_error("no")
    assert not (tmp_path / "idx").exists()


def test_the_page_shows_the_progress(page, server):
    status = {"indexing": True, "done": 1, "total": 4}
    page.route("**/api/status", lambda route: route.fulfill(json=status))
    page.goto(server.url(q="x"))
    expect(page.locator("#indexing")).to_contain_text("can already search", timeout=20_000)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    expect(page.get_by_role("button", name="Reload")).to_be_hidden()
    status["indexing"] = False
    expect(page.get_by_role("button", name="Reload")).to_be_visible(timeout=20_000)


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_a_log_in_the_folder_causes_no_update_and_ctrl_c_is_the_normal_end(tmp_path):
    (tmp_path / "a.md").write_text("Apples")
    log = tmp_path / "log.txt"
    command = [
        sys.executable,
        "-m",
        "mathgrep",
        "index",
        "--watch",
        "--json",
        "--index",
        "idx",
        ".",
    ]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=tmp_path, stdout=output, stderr=subprocess.PIPE) as process,
    ):
        assert b"watching" in process.stderr.readline()
        (tmp_path / "b.md").write_text("Pears")
        while '"documents": 3' not in log.read_text():
            time.sleep(0.05)
        lines = log.read_text().splitlines()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert len(log.read_text().splitlines()) <= len(lines) + 1
    assert json.loads(lines[0])["added"] == 2
