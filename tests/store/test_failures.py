"""OpenSearch when things go wrong. The faults come from a proxy in front of the real server."""

import logging
import socket
import ssl
import sys
import time
import traceback
from base64 import b64encode

import pytest
import trustme

from mathgrep import Error, Index
from mathgrep.store.opensearch import Address, cluster
from mathgrep.store.protocol import FORMAT

RECORDS = [{"id": str(n), "latex": f"x^{n}"} for n in range(6)]
PASSWORD = "s3cr/t@#π"


def test_a_missing_index_is_not_created_by_reading(server, name, url, command):
    for arguments in ["info"], ["search", "x"], ["remove", "x"]:
        assert command(*arguments, "--index", url).is_error("no index at", url)
    assert server.ask("GET", f"/{name}")[0] == 404


def test_a_foreign_index_is_left_alone(server, name, url, command, write):
    server.ask("PUT", f"/{name}", {"settings": {"number_of_replicas": 0}})
    server.ask("PUT", f"/{name}/_doc/1?refresh", {"theirs": 1})
    before = server.ask("GET", f"/{name}")
    for arguments in ["index", write("a.md", "$x$"), "--replicas", 2], ["remove", "1"], ["info"]:
        assert command(*arguments, "--index", url).is_error("not made by mathgrep")
    assert server.ask("GET", f"/{name}") == before
    assert server.ask("GET", f"/{name}/_count")[1]["count"] == 1


@pytest.mark.parametrize("word", ["docs", "error", "hits"])
def test_an_index_may_be_named_as_a_part_of_a_reply_is(server, word):
    try:
        assert Index(f"{server.url}/{word}").add(RECORDS).added == len(RECORDS)
    finally:
        server.ask("DELETE", f"/{word}")


def test_shards_and_replicas(server, name, url, command, write):
    index = "index", write("a.md", "$x$"), "--index", url
    assert command(*index, "--shards", 3, "--replicas", 0).status == 0
    assert command(*index, "--replicas", 2).status == 0
    settings = server.ask("GET", f"/{name}")[1][name]["settings"]["index"]
    assert (settings["number_of_shards"], settings["number_of_replicas"]) == ("3", "2")
    assert command(*index, "--shards", 2).is_error("3 shard")
    assert command(*index[:2], "--shards", 2).is_error("only an index on OpenSearch")


@pytest.mark.parametrize(
    "rest", ["", "/", "/*", "/a,b", "/_all", "/Big", "/a?x=1", "/../a", "0000/a"]
)
def test_a_bad_url_is_refused_and_not_repeated(rest):
    with pytest.raises(Error, match="HOST:PORT/NAME") as refusal:
        Index(f"http://me:{PASSWORD}@127.0.0.1:100{rest}")
    assert PASSWORD not in str(refusal.value)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mathgrep.store.opensearch", None)
    with pytest.raises(Error, match=r"mathgrep\[opensearch\]"):
        Index("http://127.0.0.1:100/a")


@pytest.mark.parametrize("silent", [False, True])
def test_an_unreachable_cluster_is_one_line_within_seconds(command, silent):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        host, start = f"127.0.0.1:{port.getsockname()[1]}", time.monotonic()
        outcome = command("info", "--index", f"http://me:{PASSWORD}@{host}/a")
    assert outcome.is_error("cannot reach", f"http://{host}/a")
    assert time.monotonic() - start < 10


def test_another_node_stands_in(server, name):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        index = Index(f"http://127.0.0.1:{port.getsockname()[1]},{server.host}/{name}")
        assert index.add(RECORDS).added == index.info().formulas == len(RECORDS)


def test_credentials_are_sent_and_never_shown(proxy, name, command, monkeypatch, caplog):
    def guard(request):
        expected = "Basic " + b64encode(f"me:{PASSWORD}".encode()).decode()
        return request.forward() if request.headers["Authorization"] == expected else (401, {})

    caplog.set_level(logging.DEBUG)
    host = proxy(guard)
    url = f"http://me:{PASSWORD}@{host}/{name}"
    index = Index(url)
    index.add(RECORDS)
    assert repr(index) == f"Index('http://{host}/{name}')"
    assert command("info", "--json", "--index", url).json["index"] == index.location
    with pytest.raises(Error, match="refused access") as refusal:
        Index(url.replace("me:", "you:")).info()
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value)) + caplog.text
    monkeypatch.setenv("MATHGREP_USER", "me")
    monkeypatch.setenv("MATHGREP_PASSWORD", PASSWORD)
    assert Index(index.location).info() == index.info()


@pytest.mark.parametrize("shape", [lambda why: {"root_cause": [{"reason": why}]}, str])
def test_the_clusters_reason_for_a_refusal_is_passed_on(proxy, name, command, write, shape):
    def guard(request):
        echo = f"{PASSWORD} {request.headers['Authorization']}"
        refusal = {"error": shape(f"no permissions for [indices:data/write/bulk]\n{echo}")}
        return (403, refusal) if "_bulk" in request.path else request.forward()

    url = f"http://me:{PASSWORD}@{proxy(guard)}/{name}"
    outcome = command("index", write("a.md", "$x$"), "--index", url)
    assert outcome.is_error("(403: no permissions for [indices:data/write/bulk] … Basic …)")


@pytest.mark.parametrize(
    ("url", "nodes"),
    [
        ("http://a.test/prefix/name", ["http://a.test:80/prefix"]),
        ("https://a.test,b.test:9200/name", ["https://a.test:443", "https://b.test:9200"]),
        ("http://[::1]/name", ["http://[::1]:80"]),
    ],
)
def test_a_url_without_a_port_has_that_of_its_scheme(url, nodes):
    assert (Address.parse(url).nodes, str(Address.parse(url))) == (nodes, url)


def test_tls_is_verified(proxy, name, tmp_path, monkeypatch):
    def front(certified):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        return f"https://{proxy(lambda request: request.forward(), context)}/{name}"

    authority, ca = trustme.CA(), tmp_path / "ca.pem"
    authority.cert_pem.write_to_path(ca)
    url = front("127.0.0.1")
    for untrusted in Index(url), Index(front("other.test"), ca=ca):
        with pytest.raises(Error, match="no trusted connection"):
            untrusted.info()
    with pytest.raises(Error, match="certificate authority"):
        Index(url, ca=tmp_path / "none.pem")
    Index(url, ca=ca).add(RECORDS)
    monkeypatch.setenv("MATHGREP_CA", str(ca))
    assert Index(url).info().formulas == len(RECORDS)


def test_a_busy_cluster_is_waited_for(proxy, name):
    refusals = ["item", "request"] * 3

    def busy(request):
        if b'"occurrence"' not in (request.body or b"") or "_bulk" not in request.path:
            return request.forward()
        refusal = refusals.pop() if refusals else None
        rejected = {"status": 429, "error": {"type": "rejected_execution_exception"}}
        if refusal == "request":
            return 429, rejected
        if refusal is None:
            return request.forward()
        lines = request.body.splitlines(keepends=True)
        request.body = b"".join(lines[:2])
        items = request.forward()[1]["items"] + [{"index": rejected}] * (len(lines) // 2 - 1)
        return 200, {"errors": True, "items": items}

    index = Index(f"http://{proxy(busy)}/{name}")
    index.add(RECORDS)
    assert not refusals
    assert index.info() == (6, 6, 6, 0)


def test_a_refused_item_fails_the_update(proxy, name):
    def spoil(request):
        request.body = request.body and request.body.replace(b'passage":[0]', b'passage":"x"', 1)
        return request.forward()

    with pytest.raises(Error, match="mapper_parsing_exception"):
        Index(f"http://{proxy(spoil)}/{name}").add(RECORDS)


def test_a_lost_shard_is_an_error(server, name, url, monkeypatch):
    """Each node may hold one shard, and there is one more."""
    monkeypatch.setattr(cluster, "_FIRST_PAUSE", 60)
    settings = {
        "number_of_shards": server.url.count(",") + 2,
        "number_of_replicas": 0,
        "routing.allocation.total_shards_per_node": 1,
    }
    index = {"settings": settings, "mappings": {"_meta": {"mathgrep_format": FORMAT}}}
    server.ask("PUT", f"/{name}?timeout=1s", index)
    server.ask("GET", f"/_cluster/health/{name}?wait_for_active_shards=1")
    assert server.ask("GET", f"/{name}/_search")[0] == 200
    with pytest.raises(Error, match="a shard of"):
        cluster.Cluster(Address.parse(url)).search({"size": 1})
    with pytest.raises(Error, match=name):
        Index(url).search("x^2")


@pytest.mark.parametrize("fault", [{"_shards": {"total": 2, "successful": 1}}, {"timed_out": True}])
def test_a_partial_reply_is_asked_for_again_and_never_used(proxy, remote, name, monkeypatch, fault):
    def lose(request):
        status, reply = request.forward()
        if b"collapse" in (request.body or b"") and faults:
            reply["responses"][0] |= faults.pop() | {"hits": {"hits": []}}
        return status, reply

    remote.add(RECORDS)
    index, faults = Index(f"http://{proxy(lose)}/{name}"), [fault]
    assert len(index.search("x^2")) == len(RECORDS)
    monkeypatch.setattr(cluster, "_FIRST_PAUSE", 60)
    faults.append(fault)
    with pytest.raises(Error, match="did not answer"):
        index.search("x^2")


@pytest.mark.parametrize(
    "location", ["me:s3cret@127.0.0.1:9200/a", "127.0.0.1:9200/a", "HTTP:/me:s3cret@127.0.0.1/a"]
)
def test_half_a_url_is_no_folder(command, write, location):
    outcome = command("index", write("a.md", "$x$"), "--index", location)
    assert outcome.is_error("URL")
    assert "s3cret" not in outcome.err


def test_a_url_in_the_wrong_place_keeps_its_password(command):
    for words in ["info"], ["search", "x"]:
        outcome = command(*words, "http://me:s3cret@127.0.0.1:9200/a")
        assert outcome.is_error("127.0.0.1")
        assert "s3cret" not in outcome.err
