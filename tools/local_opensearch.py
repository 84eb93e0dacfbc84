"""Runs OpenSearch on this machine's loopback, for the tests and the benchmark.

The first start installs it from conda-forge, with micromamba. `start` notes the cluster in the
file .opensearch, where the tests and `stop` find it.
"""

import argparse
import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

PACKAGE = "opensearch=3.5"
NOTE = Path(__file__).resolve().parents[1] / ".opensearch"
LOOPBACK = "127.0.0.1"
HOME = Path("/var/tmp", f"mathgrep-opensearch-{os.getuid()}")
"""OpenSearch refuses to run as root, and the user `nobody` may be unable to enter a checkout."""

_PROGRAMS = HOME / "env"
_OPENSEARCH = _PROGRAMS / "libexec" / "opensearch"
_JAVA_OPTIONS = "-Xms768m -Xmx768m -XX:+UseSerialGC -XX:-UsePerfData"
_START_SECONDS = 300


@dataclass
class Nodes:
    folder: str
    ports: list[int]
    processes: list[int]

    @property
    def url(self) -> str:
        return "http://" + ",".join(f"{LOOPBACK}:{port}" for port in self.ports)

    def is_running(self, node: int) -> bool:
        """A noted process id may since have gone to another program."""
        command = ["ps", "-ww", "-o", "args=", "-p", str(self.processes[node])]
        return self.folder in subprocess.run(command, capture_output=True, text=True).stdout

    def kill(self, node: int) -> None:
        if self.is_running(node):
            os.killpg(self.processes[node], signal.SIGKILL)

    def launch(self, node: int) -> None:
        """Start a node, or start it again with the data that it had."""
        home = Path(self.folder, str(node))
        account = pwd.getpwnam("nobody") if os.getuid() == 0 else None
        for path in (home, *home.rglob("*")) if account else ():
            os.chown(path, account.pw_uid, account.pw_gid)
        with (home / "output").open("ab") as output:
            self.processes[node] = subprocess.Popen(
                [_OPENSEARCH / "bin" / "opensearch", f"-Epath.data={home / 'data'}"],
                env={
                    "PATH": os.defpath,
                    "OPENSEARCH_JAVA_HOME": str(_PROGRAMS / "lib" / "jvm"),
                    "OPENSEARCH_PATH_CONF": str(home / "config"),
                    "OPENSEARCH_TMPDIR": str(home),
                },
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                user=account and account.pw_uid,
                group=account and account.pw_gid,
                extra_groups=account and [],
            ).pid

    def wait(self) -> None:
        """Until every node has joined, and every copy of every shard is in service."""
        deadline = time.monotonic() + _START_SECONDS
        while not all(map(self._is_ready, self.ports)):
            time.sleep(1)
            for node in range(len(self.ports)):
                if not self.is_running(node) or time.monotonic() > deadline:
                    output = Path(self.folder, str(node), "output").read_text()
                    sys.exit(f"OpenSearch did not start:\n{output[-3000:]}")

    def _is_ready(self, port: int) -> bool:
        wanted = f"wait_for_nodes={len(self.ports)}&wait_for_status=green&timeout=1s"
        with suppress(OSError, HTTPException), closing(HTTPConnection(LOOPBACK, port, 5)) as link:
            link.request("GET", f"/_cluster/health?{wanted}&cluster_manager_timeout=1s")
            return link.getresponse().status == 200
        return False

    def stop(self) -> None:
        """The data goes too."""
        for node in range(len(self.ports)):
            self.kill(node)
        shutil.rmtree(self.folder, ignore_errors=True)


def start(count: int) -> Nodes:
    _install()
    ports = _free_ports(2 * count)
    nodes = Nodes(tempfile.mkdtemp(prefix="nodes-", dir=HOME), ports[:count], [0] * count)
    Path(nodes.folder).chmod(0o755)
    try:
        for node in range(count):
            _configure(Path(nodes.folder, str(node)), node, ports[node], ports[count:])
            nodes.launch(node)
        nodes.wait()
    except BaseException:
        nodes.stop()
        raise
    return nodes


def noted() -> Nodes | None:
    return Nodes(**json.loads(NOTE.read_text())) if NOTE.exists() else None


def _install() -> None:
    HOME.mkdir(exist_ok=True)
    if HOME.lstat().st_uid != os.getuid():
        sys.exit(f"{HOME} belongs to another user")
    if (_OPENSEARCH / "plugins").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("installing OpenSearch needs micromamba on the PATH")
    command = ["micromamba", "create", "-qy", "-p", _PROGRAMS, "-c", "conda-forge", PACKAGE]
    subprocess.run(command, check=True, stdout=sys.stderr, umask=0o022)
    (_OPENSEARCH / "plugins").mkdir()


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


def _configure(home: Path, node: int, port: int, transport_ports: list[int]) -> None:
    config = shutil.copytree(_OPENSEARCH / "config", home / "config")
    settings = {
        "cluster.name": home.parent.name,
        "node.name": str(node),
        "path.logs": str(home / "logs"),
        "network.host": LOOPBACK,
        "http.port": port,
        "transport.port": transport_ports[node],
        "discovery.seed_hosts": [f"{LOOPBACK}:{one}" for one in transport_ports],
        "cluster.initial_cluster_manager_nodes": [str(n) for n in range(len(transport_ports))],
        "cluster.routing.allocation.disk.threshold_enabled": False,
        # It would count the garbage that the serial collector leaves until the heap is full.
        "indices.breaker.total.use_real_memory": False,
    }
    (config / "opensearch.yml").write_text(json.dumps(settings))
    # Of the stock options, those for the collector and for logs in the shared folder must go.
    stock = (config / "jvm.options").read_text().splitlines()
    unwanted = "-Xm", "G1", "logs/", "HeapDump", "AlwaysPreTouch"
    kept = [line for line in stock if not any(word in line for word in unwanted)]
    (config / "jvm.options").write_text("\n".join([*kept, *_JAVA_OPTIONS.split()]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--nodes", type=int, default=1)
    options = parser.parse_args()
    if earlier := noted():
        earlier.stop()
        NOTE.unlink()
    if options.action == "start":
        nodes = start(options.nodes)
        NOTE.write_text(json.dumps(asdict(nodes)))
        print(nodes.url)


if __name__ == "__main__":
    main()
